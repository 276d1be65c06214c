"""The host's side of the protocol in docs/engines.md, for a game of any library."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any, BinaryIO, Protocol

_VERSION = 1

Message = dict[str, Any]
Warn = Callable[[str], None]


class UnfitError(Exception):
    """The host cannot serve this game. The program ends with these words, and no traceback."""


class Table(Protocol):
    """A place for one game after another. Each method answers the order of its name."""

    def reset(self, seed: int) -> Message: ...
    def step(self, action: int) -> Message: ...
    def bot(self, name: str, seed: int) -> Message: ...
    def observe(self, seat: int) -> Message: ...
    def text(self, seat: int) -> Message: ...


class Game(Protocol):
    """A library's game, as the protocol needs it."""

    def describe(self) -> Message:
        """Return the description, but for the protocol's version."""

    def new_table(self) -> Table: ...


class _Host:
    """Passes each order to the game or to its table."""

    def __init__(self, load: Callable[[Warn], Game]) -> None:
        self.described = False
        self.tables: dict[int, Table] = {}
        self.game = load(self.warn)

    def warn(self, text: str) -> None:
        """Print a warning. Of the host's many copies only one does so, the one that describes the game."""
        if self.described:
            print(f"trashgym.host: {text}", file=sys.stderr)

    def answer(self, order: Message) -> Message:
        match order["op"]:
            case "step":
                return self.tables[order["table"]].step(order["action"])
            case "observe":
                return self.tables[order["table"]].observe(order["seat"])
            case "reset":
                if order["table"] not in self.tables:
                    self.tables[order["table"]] = self.game.new_table()
                return self.tables[order["table"]].reset(order["seed"])
            case "bot":
                return self.tables[order["table"]].bot(order["name"], order["seed"])
            case "text":
                return self.tables[order["table"]].text(order["seat"])
            case "describe":
                self.described = True
                return {"version": _VERSION, **self.game.describe()}
        raise UnfitError(f"the order {order['op']} is not known")


def serve(load: Callable[[Warn], Game]) -> None:
    """Answer the requests on standard input until it ends. The game is loaded for the first of them."""
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    requests, answers = _take_streams()
    with requests, answers:
        host = None
        for line in requests:
            orders = json.loads(line)
            try:
                host = host or _Host(load)
                answered = [host.answer(order) for order in orders]
            except UnfitError as error:
                answered = [{"error": str(error)}] * len(orders)
            answers.write(encode(answered).encode() + b"\n")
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
