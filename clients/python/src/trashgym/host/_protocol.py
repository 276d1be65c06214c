"""The host's side of the protocol in docs/engines.md, for a game of any library."""

import collections
import functools
import os
import sys
from collections.abc import Callable
from typing import Any, BinaryIO, Protocol

import orjson  # the standard library's json would take longer than a move of many a game

_VERSION = 1

Message = dict[str, Any]
Warn = Callable[[str], None]


class UnfitError(Exception):
    """The host cannot serve this game. The program ends with these words, and no traceback."""


class Table(Protocol):
    """A place for one game after another. Each method answers the order of its name.

    It also has bot(name, seed), observe(seat) and text(seat), if its game is described with them.
    """

    def reset(self, seed: int) -> Message: ...
    def step(self, action: int) -> Message: ...


class Batch(Protocol):
    """The parts of answers that are left to the end of a request."""

    def write(self) -> None: ...


class Game(Protocol):
    """A library's game, as the protocol needs it."""

    @property
    def inputs(self) -> Batch | None: ...

    def describe(self) -> Message:
        """Return the description, but for the protocol's version."""

    def new_table(self) -> Table: ...


class Host:
    """Passes each order to the game or to its table."""

    def __init__(self, load: Callable[[Warn], Game], overrides: Message) -> None:
        self.described = False
        self.overrides = overrides
        self.load = load
        self.tables: dict[int, Any] = collections.defaultdict(lambda: self.game.new_table())

    @functools.cached_property
    def game(self) -> Game:
        return self.load(self.warn)

    def warn(self, text: str) -> None:
        """Print a warning. Of the host's many copies only one does so, the one that describes the game."""
        if self.described:
            print(f"trashgym.host: {text}", file=sys.stderr)

    def respond(self, request: bytes) -> bytes:
        """Return the line that answers a request."""
        orders = orjson.loads(request)
        try:
            answers = self.answer(orders)
        except UnfitError as error:
            answers = [{"error": str(error)}] * len(orders)
        return orjson.dumps(answers, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE)

    def answer(self, orders: list[Message]) -> list[Message]:
        tables, answers = self.tables, []
        for order in orders:
            match order["op"]:
                case "step":
                    answer = tables[order["table"]].step(order["action"])
                case "observe":
                    answer = tables[order["table"]].observe(order["seat"])
                case "reset":
                    answer = tables[order["table"]].reset(order["seed"])
                case "bot":
                    answer = tables[order["table"]].bot(order["name"], order["seed"])
                case "text":
                    answer = tables[order["table"]].text(order["seat"])
                case "describe":
                    self.described = True
                    answer = {"version": _VERSION, **self.game.describe(), **self.overrides}
                case unknown:
                    raise UnfitError(f"the order {unknown} is not known")
            answers.append(answer)
        if self.game.inputs:
            self.game.inputs.write()
        return answers


def serve(load: Callable[[Warn], Game], **overrides: Any) -> None:
    """Answer the requests on standard input until it ends. The game is loaded for the first of them.

    The overrides replace fields of its description.
    """
    requests, answers = _take_streams()
    host = Host(load, overrides)
    with requests, answers:
        for line in requests:
            answers.write(host.respond(line))
            answers.flush()


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return standard input and output. Whatever else prints, in Python or in C, goes to standard error."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    sys.stdout = sys.stderr
    return streams
