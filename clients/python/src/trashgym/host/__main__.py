"""Lets the trashgym program play a game of OpenSpiel, RLCard, PettingZoo or Gymnasium.

trashgym train --game "exec:python -m trashgym.host openspiel:gin_rummy"
trashgym train --game "exec:python -m trashgym.host rlcard:uno"
trashgym train --game "exec:python -m trashgym.host classic/connect_four_v3"
"""

import argparse
import ast
import functools
import importlib
from collections.abc import Callable
from typing import Any

import gymnasium

from ._chance import redirect_shared_generators
from ._pettingzoo import PettingZooGame, Settings
from ._protocol import Game, UnfitError, Warn, serve

_MAX_MOVES = 10_000

# By the prefix of a game's name: the module and class of its host, and the package that it needs.
_LIBRARIES = {
    "openspiel": ("._openspiel", "OpenSpielGame", "open-spiel"),
    "rlcard": ("._rlcard", "RLCardGame", "rlcard"),
}


def load_game(options: argparse.Namespace, warn: Warn) -> Game:
    """Return the game that the command line names."""
    library, colon, name = options.environment.partition(":")
    if not colon or library not in _LIBRARIES:
        return _environment(options, warn)
    for flag in ("bot", "teams", "payoff", "max_moves", "score_truncated"):
        if getattr(options, flag) not in (None, []):
            raise UnfitError(f"--{flag.replace('_', '-')} is only for PettingZoo and Gymnasium")
    module, host, package = _LIBRARIES[library]
    try:
        make = getattr(importlib.import_module(module, __package__), host)
    except ModuleNotFoundError as error:
        raise UnfitError(f"{error}: pip install {package}") from error
    game: Game = make(name, dict(options.arg))
    return game


def _environment(options: argparse.Namespace, warn: Warn) -> Game:
    redirect_shared_generators()
    name = options.environment
    make = _load(name) if ":" in name else functools.partial(_make_registered, name)
    settings = Settings(
        environment=name,
        bots={bot: _load(path) for bot, path in options.bot},
        teams=options.teams,
        payoff=options.payoff,
        max_moves=_MAX_MOVES if options.max_moves is None else options.max_moves,
        score_truncated=options.score_truncated,
    )
    return PettingZooGame(functools.partial(make, **dict(options.arg)), settings, warn)


def _make_registered(name: str, /, **arguments: Any) -> Any:
    if name in gymnasium.registry:
        return gymnasium.make(name, **arguments)
    unknown = (
        f"{name!r} is not of the form MODULE:FUNCTION or in Gymnasium's registry, "
        "and PettingZoo's cannot make it"
    )
    try:
        from pettingzoo import make  # type: ignore[import-untyped]
        from pettingzoo.env_registry import exceptions  # type: ignore[import-untyped]
    except ImportError as error:
        raise UnfitError(f"{unknown}: that needs pettingzoo 1.27 or later") from error
    try:
        return make("aec", name, **arguments)
    except exceptions.PettingZooRegistryError as error:
        raise UnfitError(f"{unknown}: {error}") from error


def _load(path: str) -> Callable[..., Any]:
    module, _, name = path.partition(":")
    if not module or not name:
        raise UnfitError(f"{path!r} is not of the form MODULE:FUNCTION")
    try:
        function = getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        raise UnfitError(f"cannot import {module}: {error}") from error
    if not callable(function):
        raise UnfitError(f"{module} has no function {name}")
    found: Callable[..., Any] = function
    return found


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} has no name and = before its value")
    return key, value


def _argument(text: str) -> tuple[str, Any]:
    key, value = _pair(text)
    try:
        return key, ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return key, value


def _teams(text: str) -> list[int]:
    return [int(team) for team in text.split(",")]


def parser() -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(
        "python -m trashgym.host", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = flags.add_argument
    add(
        "environment",
        help="openspiel:GAME, rlcard:GAME, an ID in the registry of PettingZoo or Gymnasium, "
        "or a MODULE:FUNCTION that returns an environment of theirs",
    )
    add("--arg", type=_argument, action="append", default=[], metavar="KEY=VALUE", help="for the game")
    add("--id", help="the game's name in a policy (default: from its name in the library)")
    add("--layout-version", type=int, default=1, metavar="N", help="raise it when the inputs change meaning")
    add = flags.add_argument_group("for PettingZoo and Gymnasium").add_argument
    add(
        "--bot",
        type=_pair,
        action="append",
        default=[],
        metavar="NAME=MODULE:FUNCTION",
        help="a baseline, which is called with (env, agent) and returns an action; the weakest first",
    )
    add("--teams", type=_teams, metavar="0,1,0,1", help="each agent's team; partners share their rewards")
    add(
        "--payoff",
        choices=["win", "points", "scores"],
        help="what the rewards are: points sum to 0, and scores need not (default: as random games show)",
    )
    add("--max-moves", type=int, metavar="N", help=f"cut a game off here (default: {_MAX_MOVES})")
    add(
        "--score-truncated",
        action=argparse.BooleanOptionalAction,
        help="count the rewards of a game that is truncated (default: if random games always end so)",
    )
    return flags


def _main() -> None:
    options = parser().parse_args()
    named = {"id": options.id} if options.id else {}
    serve(functools.partial(load_game, options), layout_version=options.layout_version, **named)


if __name__ == "__main__":
    _main()
