"""Lets the trashgym program play a PettingZoo or Gymnasium environment that has discrete actions.

    trashgym train --game "exec:python -m trashgym.host classic/connect_four_v3"

A seat's rewards are summed over a game. Random games show whether the seats are rivals or partners.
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


def _game(options: argparse.Namespace, warn: Warn) -> Game:
    redirect_shared_generators()
    name = options.environment
    make = _load(name) if ":" in name else functools.partial(_make_registered, name)
    settings = Settings(
        environment=name,
        bots={bot: _load(path) for bot, path in options.bot},
        teams=options.teams,
        payoff=options.payoff,
        id=options.id,
        layout_version=options.layout_version,
        max_moves=options.max_moves,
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m trashgym.host", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("environment", help="an ID in either library's registry, or a MODULE:FUNCTION that returns one")
    add("--arg", type=_argument, action="append", default=[], metavar="KEY=VALUE", help="for the environment")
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
    add("--id", help="the game's name in a policy (default: the name in the environment's metadata)")
    add("--layout-version", type=int, default=1, metavar="N", help="raise it when the inputs change meaning")
    add("--max-moves", type=int, default=10_000, metavar="N", help="cut a game off here (default: 10000)")
    add(
        "--score-truncated",
        action=argparse.BooleanOptionalAction,
        help="count the rewards of a game that is truncated (default: if random games always end so)",
    )
    return parser


if __name__ == "__main__":
    serve(functools.partial(_game, _parser().parse_args()))
