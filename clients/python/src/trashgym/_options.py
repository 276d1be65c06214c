"""What an environment is made from, and what the program then says of the game."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from ._rules import spell_rules

Path = str | os.PathLike[str]
Act = Callable[..., ArrayLike]
"""An agent in Python: act(observations, masks) returns an action or probabilities for each row."""
Opponents = Path | Act | Sequence[Path | Act]

_ASKED = "-"  # the name of an opponent whose moves the program asks for


class Options(TypedDict, total=False):
    """The keyword arguments that every environment takes."""

    rules: Mapping[str, object] | Path | None
    """Rule options, like {"players": 3, "wilds": ["J", "Q"]}, or a config file that has them."""
    illegal: Literal["forfeit", "raise"]
    """What an illegal action leads to. The default is "forfeit"."""
    forfeit_cost: float
    """The reward that a forfeit costs, shared by the other seats. By default, the largest loss."""
    events: bool
    """Whether info["events"], and a third argument of every function, tell what has happened."""
    binary: Path | None
    """The trashgym program. The default is $TRASHGYM_BINARY, or else trashgym on PATH."""


def command_flags(
    game: str | None,
    opponents: Opponents | None,
    seat: int | None,
    options: Options,
    partner: Path | None = None,
) -> list[str]:
    """Return the flags of "trashgym env". The program checks their values."""
    if unknown := sorted(options.keys() - Options.__optional_keys__):
        known = ", ".join(sorted(Options.__optional_keys__))
        raise TypeError(f"{unknown[0]!r} is not an option; the options are {known}")
    illegal = options.get("illegal", "forfeit")
    if illegal not in ("forfeit", "raise"):
        raise ValueError(f"illegal is {illegal!r}; it takes 'forfeit' or 'raise'")

    if callable(partner):
        raise TypeError("partner is a function; it takes an agent's name, or the path of a policy")

    flags: list[tuple[str, object]] = [
        ("game", game),
        ("seat", seat),
        ("partner", partner),
        ("illegal", "refuse" if illegal == "raise" else illegal),
        ("forfeit-cost", options.get("forfeit_cost")),
    ]
    if opponents is not None:
        if not (listed := _listed(opponents)):
            raise ValueError("opponents is empty; to decide for every seat, give None")
        flags += [("opponent", _name(opponent)) for opponent in listed]
    if options.get("events"):
        flags.append(("events", "true"))
    rules = options.get("rules")
    if isinstance(rules, Mapping):
        flags += [("rule", f"{key}={text}") for key, text in spell_rules(rules).items()]
    else:
        flags.append(("rules", rules))
    for name, value in flags:
        if isinstance(value, str) and not value.strip():
            raise ValueError(f"{name.replace('-', '_')} is blank; give it a value, or leave it out")
    return [f"--{name}={_spell(value)}" for name, value in flags if value is not None]


def functions_among(opponents: Opponents | None) -> list[Act | None]:
    """Return each opponent that is a function, and None for each of the others."""
    return [
        opponent if callable(opponent) else None
        for opponent in _listed([] if opponents is None else opponents)
    ]


def _listed(opponents: Opponents) -> Sequence[Path | Act]:
    return [opponents] if isinstance(opponents, str | os.PathLike) or callable(opponents) else opponents


def _name(opponent: Path | Act) -> Path:
    if callable(opponent):
        return _ASKED
    return os.path.abspath(_ASKED) if opponent == _ASKED else opponent


def _spell(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.path.abspath(os.fsdecode(value))  # so that Path("expert") is not the bot
    return str(value)


def check_render_mode(mode: str | None, modes: Sequence[str]) -> str | None:
    """Return the mode if it is None or one of the modes."""
    if mode is not None and mode not in modes:
        # Stable-Baselines3 asks for "rgb_array", and does without only after a TypeError.
        raise TypeError(f"render_mode is {mode!r}; it takes None or one of {list(modes)}")
    return mode


def check_reset_options(options: Mapping[str, object] | None, *known: str) -> None:
    """Warn of an option that reset passes over. The interfaces' own checkers forbid an error."""
    if unknown := sorted((options or {}).keys() - set(known)):
        warnings.warn(
            f"reset's option {unknown[0]!r} has no effect; rules, seats and opponents are fixed when the "
            "environment is made",
            stacklevel=3,
        )


@dataclass(frozen=True)
class Game:
    """A game under one set of rules."""

    id: str
    players: int
    rules: dict[str, str]
    """Every option with its value in force."""
    rules_version: int
    layout_version: int
    observation_size: int
    segments: dict[str, slice]
    """Where each named part of an observation lies."""
    actions: tuple[str, ...]
    """The name of each action."""
    teams: tuple[int, ...] | None = None
    """Each seat's team, or None if every seat is alone."""
    payoff: str | None = None
    """What the game says that it pays: "win", "points" or "scores"."""


def read_game(spec: dict[str, Any]) -> Game:
    """Read the field "game" of the greeting."""
    segments, size = {}, 0
    for segment in spec["segments"]:
        segments[segment["name"]] = slice(size, size + segment["size"])
        size += segment["size"]
    return Game(
        id=spec["id"],
        players=spec["players"],
        rules=spec["rules"],
        rules_version=spec["rules_version"],
        layout_version=spec["layout_version"],
        observation_size=size,
        segments=segments,
        actions=tuple(spec["actions"]),
        teams=tuple(spec["teams"]) if "teams" in spec else None,
        payoff=spec.get("payoff"),
    )


def observation_box(game: Game) -> spaces.Box:
    """Return the space of observations. It is unbounded, since a game promises no range."""
    return spaces.Box(-np.inf, np.inf, (game.observation_size,), np.float32)
