"""The requests of the protocol, which docs/env-protocol.md gives."""

import enum
import json
import warnings
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike, NDArray

from ._ask import Layout, answer, split
from ._errors import IllegalActionError
from ._options import Act, Path, read_game
from ._process import HEADER, Process

_REFUSAL, _QUESTION = 3, 4  # kinds of reply
_MAX_VIEW = 256 << 10
_REFUSALS: dict[str, type[Exception]] = {"illegal_action": IllegalActionError, "needs_reset": ResetNeeded}

RUNNING, FINISHED, TRUNCATED, FORFEITED = range(4)


class Operation(enum.IntEnum):
    """What a request does at each of its tables."""

    RESET = 1
    STEP = 2
    COPY = 3
    LOOK = 4
    DESCRIBE = 5
    RESET_TO = 6
    ANSWER = 7


class Rows(NamedTuple):
    """A reply: arrays with a row for each table of the request."""

    rewards: NDArray[np.float64]
    observations: NDArray[np.float32]
    seats: NDArray[np.int32]
    statuses: NDArray[np.uint8]
    masks: NDArray[np.int8]
    events: NDArray[np.object_] | None = None


class ForfeitWatch:
    """Warns once, when more than four in five of the latest games were forfeited."""

    def __init__(self, tables: int) -> None:
        # False for a game begun, and True for one forfeited. Many tables add those in bursts.
        self._length = max(20, 10 * tables)
        self._latest: deque[bool] = deque(maxlen=self._length)
        self._warned = False

    def see(self, operation: Operation, statuses: bytes) -> None:
        if operation in (Operation.RESET, Operation.RESET_TO, Operation.COPY):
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
        agents: Sequence[Act | None],
        *,
        folder: str | None = None,
        variables: dict[str, str] | None = None,
    ) -> None:
        """Start the program. The first tables are for play, and the rest for snapshots.

        The agents are the caller and then the opponents, with None for each that is not a function.
        """
        self._agents = agents
        self.process = Process(binary, flags, folder, variables)
        greeting = self.process.greeting
        self.game = read_game(greeting["game"])
        if not 1 <= tables <= greeting["max_entries"]:
            self.process.close()
            raise ValueError(f"num_envs is {tables}; it takes 1 to {greeting['max_entries']}")
        self._unused = range(tables, greeting["max_tables"])
        self._freed: list[int] = []
        self._forfeits = ForfeitWatch(tables)
        self._layout: Layout = [
            (np.dtype("<f8"), (self.game.players,)),
            (np.dtype("<f4"), (self.game.observation_size,)),
            (np.dtype("<i4"), ()),
            (np.dtype("u1"), ()),
            (np.dtype("i1"), (len(self.game.actions),)),
        ]

    def call(self, operation: Operation, tables: ArrayLike, arguments: ArrayLike, view: bytes = b"") -> Rows:
        """Make a request whose reply is rows. Each reply has memory of its own."""
        count, body = self._exchange(operation, tables, arguments, view)
        arrays, events = split(body, count, self._layout)
        if events is not None:
            arrays.append(np.fromiter(events, object, count))
        rows = Rows(*arrays)
        self._forfeits.see(operation, rows.statuses.tobytes())
        return rows

    def state(self, tables: ArrayLike) -> NDArray[np.float32]:
        """Return what every seat sees at each table."""
        seats = [self.call(Operation.LOOK, tables, seat).observations for seat in range(self.game.players)]
        return np.stack(seats, axis=1)

    def play_match(self) -> dict[str, Any]:
        """Return the result of the match that the flags ask for."""
        result: dict[str, Any] = json.loads(self._exchange(Operation.ANSWER, [], [])[1].tobytes())
        return result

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
        self, operation: Operation, tables: ArrayLike, arguments: ArrayLike, view: bytes = b""
    ) -> tuple[int, NDArray[np.uint8]]:
        numbers = np.asarray(tables)
        kind, body = self.process.exchange(_request(operation, numbers, arguments) + view)
        while kind == _QUESTION:
            try:
                actions = answer(body, self.game, self._agents)
            except BaseException:
                self.process.close("an opponent's function failed in mid-game; make a new environment")
                raise
            kind, body = self.process.exchange(_request(Operation.ANSWER, np.arange(len(actions)), actions))
        if kind == _REFUSAL:
            refusal = json.loads(body.tobytes())
            raise _REFUSALS.get(refusal["code"], ValueError)(refusal["message"])
        return numbers.size, body


def _request(operation: Operation, tables: NDArray[Any], arguments: ArrayLike) -> bytes:
    entries = np.empty((tables.size, 2), "<i8")
    entries[:, 0], entries[:, 1] = tables, arguments
    return HEADER.pack(operation, tables.size) + entries.tobytes()


def start_of(options: dict[str, Any] | None) -> tuple[Operation, bytes]:
    """Return the operation that reset's options ask for, and what follows its entries."""
    if (view := (options or {}).get("view")) is None:
        return Operation.RESET, b""
    text = json.dumps(view).encode()
    if len(text) > _MAX_VIEW:
        raise ValueError(f"the view has {len(text)} bytes; the limit is {_MAX_VIEW}")
    return Operation.RESET_TO, len(text).to_bytes(4, "little") + text


def draw_seed(generator: np.random.Generator) -> int:
    """Return the seed of the next game."""
    return int(generator.bit_generator.random_raw()) >> 1
