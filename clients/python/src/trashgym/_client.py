"""The requests of the protocol, which docs/python.md gives."""

import enum
import json
import warnings
from collections import deque
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from ._errors import IllegalActionError
from ._options import Path, read_game
from ._process import HEADER, Process

_REFUSAL = 3  # the kind of reply
_REFUSALS: dict[str, type[Exception]] = {"illegal_action": IllegalActionError, "needs_reset": ResetNeeded}

RUNNING, FINISHED, TRUNCATED, FORFEITED = range(4)


class Operation(enum.IntEnum):
    """What a request does at each of its tables."""

    RESET = 1
    STEP = 2
    COPY = 3
    LOOK = 4
    DESCRIBE = 5


class Rows(NamedTuple):
    """A reply: arrays with a row for each table of the request."""

    rewards: NDArray[np.float64]
    observations: NDArray[np.float32]
    seats: NDArray[np.int32]
    statuses: NDArray[np.uint8]
    masks: NDArray[np.int8]


class ForfeitWatch:
    """Warns once, when more than four in five of the latest games were forfeited."""

    def __init__(self, tables: int) -> None:
        # False for a game begun, and True for one forfeited. Many tables add those in bursts.
        self._length = max(20, 10 * tables)
        self._latest: deque[bool] = deque(maxlen=self._length)
        self._warned = False

    def see(self, operation: Operation, statuses: bytes) -> None:
        if operation in (Operation.RESET, Operation.COPY):
            self._latest.extend([False] * len(statuses))
        if operation is not Operation.STEP or FORFEITED not in statuses or self._warned:
            return
        self._latest.extend([True] * statuses.count(FORFEITED))
        forfeits = sum(self._latest)
        if forfeits > 0.8 * (self._length - forfeits):
            self._warned = True
            warnings.warn(
                "most games are being forfeited by illegal actions, so the rewards say little about the "
                'play: give the agent the mask, which is info["action_mask"] or action_masks()',
                stacklevel=1,
            )


class Client:
    """One process and its numbered tables."""

    def __init__(
        self,
        binary: Path | None,
        flags: list[str],
        tables: int,
        *,
        folder: str | None = None,
        variables: dict[str, str] | None = None,
    ) -> None:
        """Start the program. The first tables are for play, and the rest for snapshots."""
        self.process = Process(binary, flags, folder, variables)
        greeting = self.process.greeting
        self.game = read_game(greeting["game"])
        if not 1 <= tables <= greeting["max_entries"]:
            self.process.close()
            raise ValueError(f"num_envs is {tables}; it takes 1 to {greeting['max_entries']}")
        self._unused = range(tables, greeting["max_tables"])
        self._freed: list[int] = []
        self._forfeits = ForfeitWatch(tables)
        self._fields: list[tuple[np.dtype[Any], tuple[int, ...], int]] = [
            (np.dtype(kind), shape, int(np.prod(shape)))
            for kind, shape in (
                ("<f8", (self.game.players,)),
                ("<f4", (self.game.observation_size,)),
                ("<i4", ()),
                ("u1", ()),
                ("i1", (len(self.game.actions),)),
            )
        ]

    def call(self, operation: Operation, tables: ArrayLike, arguments: ArrayLike) -> Rows:
        """Make a request whose reply is rows. Each reply has memory of its own."""
        count, body = self._exchange(operation, tables, arguments)
        arrays: list[Any] = []
        offset = 0
        for kind, shape, size in self._fields:
            arrays.append(np.ndarray((count, *shape), kind, body, offset))
            offset += count * size * kind.itemsize
        rows = Rows(*arrays)
        self._forfeits.see(operation, rows.statuses.tobytes())
        return rows

    def describe(self, tables: ArrayLike, seats: ArrayLike) -> list[dict[str, Any]]:
        """Return the "view" and the "text" of a seat at each table."""
        _, body = self._exchange(Operation.DESCRIBE, tables, seats)
        descriptions: list[dict[str, Any]] = json.loads(body.tobytes())
        return descriptions

    def take_spare(self) -> int:
        """Return the number of a table that nothing uses."""
        if self._freed:
            return self._freed.pop()
        if not self._unused:
            limit = self.process.greeting["max_tables"]
            raise ValueError(f"all {limit} tables are in use; drop some snapshots first")
        table, self._unused = self._unused[0], self._unused[1:]
        return table

    def free_spare(self, table: int) -> None:
        """Give back what take_spare returned."""
        self._freed.append(table)

    def _exchange(
        self, operation: Operation, tables: ArrayLike, arguments: ArrayLike
    ) -> tuple[int, NDArray[np.uint8]]:
        numbers = np.asarray(tables)
        entries = np.empty((numbers.size, 2), "<i8")
        entries[:, 0], entries[:, 1] = numbers, arguments
        kind, body = self.process.exchange(HEADER.pack(operation, numbers.size) + entries.tobytes())
        if kind == _REFUSAL:
            refusal = json.loads(body.tobytes())
            raise _REFUSALS.get(refusal["code"], ValueError)(refusal["message"])
        return numbers.size, body


def draw_seed(generator: np.random.Generator) -> int:
    """Return the seed of the next game."""
    return int(generator.bit_generator.random_raw()) >> 1
