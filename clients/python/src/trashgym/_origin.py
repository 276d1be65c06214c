"""What an environment began with, so that a copy of it is the same game wherever and whenever it is made."""

import os
import warnings
from dataclasses import dataclass
from typing import Any

from ._client import Client
from ._errors import ChangedError
from ._options import Act, Path

_TABLE_FLAGS = ("--game=", "--rule=", "--rules=")
_TABLE_VARIABLES = ("TRASHGYM_GAME", "TRASHGYM_RULES_")


@dataclass(frozen=True)
class Origin:
    """The program, the working folder and the greeting of an environment's first process."""

    program: str
    folder: str
    greeting: dict[str, Any]

    @classmethod
    def of(cls, client: Client) -> "Origin":
        return cls(client.process.path, os.getcwd(), client.process.greeting)

    def start_again(self, binary: Path | None, flags: list[str], agents: list[Act | None]) -> Client:
        """Start a process under the rules that were in force, whatever files and variables say now.

        On another machine, which lacks the program or the folder, its own stand in.
        """
        game = self.greeting["game"]
        client = Client(
            self.program if os.path.isfile(self.program) else binary,
            [
                *(flag for flag in flags if not flag.startswith(_TABLE_FLAGS)),
                f"--game={game['id']}",
                *(f"--rule={key}={value}" for key, value in game["rules"].items()),
            ],
            1,
            agents,
            folder=self.folder if os.path.isdir(self.folder) else None,
            variables={k: v for k, v in os.environ.items() if not k.startswith(_TABLE_VARIABLES)},
        )
        if change := self._change(client.process.greeting):
            client.process.close()
            raise ChangedError(f"{change} has changed since the environment was made; make a new one")
        return client

    def _change(self, greeting: dict[str, Any]) -> str | None:
        for field in ("rules_version", "layout_version"):
            if greeting["game"][field] != self.greeting["game"][field]:
                return f"the {field} of {greeting['game']['id']}"
        for name, checksum in self.greeting.get("checksums", {}).items():
            if greeting.get("checksums", {}).get(name) == checksum:
                continue
            if not name.lower().startswith("exec:"):
                return f"the opponent {name!r}"
            # The file may be no more than the program's log.
            warnings.warn(
                f"a file of the opponent {name!r} has changed since the original was made", stacklevel=1
            )
        return None
