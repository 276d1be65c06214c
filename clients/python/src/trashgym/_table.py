"""One table, as the Gymnasium and the PettingZoo environment share it, and snapshots."""

import contextlib
import operator
import weakref
from typing import Any, NoReturn, SupportsIndex

from gymnasium.error import ResetNeeded

from ._client import Client, Operation, Rows, start_of
from ._errors import ChangedError, IllegalActionError
from ._options import Act, Path
from ._origin import Origin

Request = tuple[Operation, int, bytes]
History = tuple[Request, ...]


class Snapshot:
    """A position, with the chance still to come. The process keeps it for as long as this lives."""

    def __init__(self, client: Client, table: int, history: History = (), steps: int = 0) -> None:
        self._client, self._history, self._steps = client, history, steps
        self._table = client.take_spare()
        weakref.finalize(self, client.free_spare, self._table)
        client.call(Operation.COPY, self._table, table)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a snapshot cannot be pickled or copied: it lives in the trashgym process")

    def _number_in(self, client: Client) -> int:
        if client is not self._client:
            raise ValueError("the snapshot was taken from another environment")
        return self._table


class Table:
    """A process with one table for play. A pickled or deep copy replays the game in a new process."""

    def __init__(
        self,
        binary: Path | None,
        flags: list[str],
        agents: list[Act | None],
        origin: Origin | None = None,
        position: bytes | None = None,
    ) -> None:
        """Start a process. A copy is given its origin, and the position that its replay must reach."""
        self.client = (
            origin.start_again(binary, flags, agents) if origin else Client(binary, flags, 1, agents)
        )
        self._made_from = binary, flags, agents, origin or Origin.of(self.client)
        self._promised = position
        self._history: list[Request] = []
        self._now: Rows | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (*self._made_from, self._position()), self._history

    def __setstate__(self, history: list[Request]) -> None:
        with contextlib.suppress(IllegalActionError, ResetNeeded):  # the replay has gone another way
            for request in history:
                self._play(*request)
        if self._history != history or self._promised not in (None, self._position()):
            self.client.process.close()
            raise ChangedError("the game cannot be copied: an opponent did not make the same moves again")

    @property
    def now(self) -> Rows:
        """The one row of the latest reset, step or restore."""
        if self._now is None:
            raise ResetNeeded("there is no game yet: call reset() first")
        return self._now

    def reset(self, seed: int, options: dict[str, Any] | None) -> None:
        operation, view = start_of(options)
        self._play(operation, seed, view)
        del self._history[:-1]

    def step(self, action: SupportsIndex) -> None:
        self._play(Operation.STEP, operator.index(action))

    def look(self, seat: int) -> Rows:
        return self.client.call(Operation.LOOK, 0, seat)

    def describe(self, seat: int | None = None) -> dict[str, Any]:
        """Describe the table for a seat: by default, the one that decides now or did last."""
        return self.client.describe(0, self.now.seats if seat is None else seat)[0]

    def render(self, mode: str | None) -> str | None:
        if mode == "human":
            print(self.describe()["text"])
        return self.describe()["text"] if mode == "ansi" else None

    def snapshot(self) -> Snapshot:
        return Snapshot(self.client, 0, tuple(self._history))

    def restore(self, snapshot: Snapshot) -> None:
        self._now = self.client.call(Operation.COPY, 0, snapshot._number_in(self.client))
        self._history = list(snapshot._history)

    def _play(self, operation: Operation, argument: int, view: bytes = b"") -> None:
        self._now = self.client.call(operation, 0, argument, view)
        self._history.append((operation, argument, view))

    def _position(self) -> bytes | None:
        if (now := self._now) is None:
            return None
        return b"".join(
            a.tobytes() for a in (now.rewards, now.observations, now.seats, now.statuses, now.masks)
        )
