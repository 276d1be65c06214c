"""Lets the trashgym program play a PettingZoo AEC environment that has discrete actions.

    trashgym train --game "exec:python -m trashgym.host pettingzoo.classic.connect_four_v3:env"

A seat's rewards are summed over a game, and the mean over the seats is taken off each.
"""

import argparse
import ast
import importlib
import json
import os
import random
import re
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

__all__ = ["main"]

_PROTOCOL_VERSION = 1
_MASK = "action_mask"
_TELLING_GAMES = 100  # so many that pay every seat alike show that the seats are no rivals

_Message = dict[str, Any]


class _UnfitError(Exception):
    """The environment or a name is not one that the host can serve."""


class _Layout:
    """How an environment's agents, observations and actions are numbered."""

    def __init__(self, env: Any) -> None:
        if not all(hasattr(env, name) for name in ("possible_agents", "last", "agent_iter")):
            raise _UnfitError(
                f"the function returns a {type(env).__name__}, which is not an AEC environment; "
                "pettingzoo.utils.parallel_to_aec makes one of a parallel environment"
            )
        self.agents: list[Any] = list(env.possible_agents)
        if len(self.agents) < 2:
            raise _UnfitError(f"a game has two or more agents, and this has {len(self.agents)}")
        self.seats = {agent: seat for seat, agent in enumerate(self.agents)}
        self.actions = [env.action_space(agent) for agent in self.agents]
        self.observations = [self._without_mask(env.observation_space(agent)) for agent in self.agents]
        for agent, actions, observations in zip(self.agents, self.actions, self.observations, strict=True):
            if not isinstance(actions, spaces.Discrete):
                raise _UnfitError(f"the actions of {agent} are {actions}, and must be Discrete")
            if not observations.is_np_flattenable:
                raise _UnfitError(f"the observations of {agent} are {observations}, which has no fixed size")
        self.size = max(spaces.flatdim(space) for space in self.observations)

    @staticmethod
    def _without_mask(space: spaces.Space[Any]) -> spaces.Space[Any]:
        if isinstance(space, spaces.Dict):
            return spaces.Dict([(key, part) for key, part in space.items() if key != _MASK])
        return space

    def encode(self, seat: int, observation: Any) -> _Message:
        """Return the inputs that are not 0: those of the flattened observation, and then the seat."""
        flat: NDArray[Any] = np.asarray(spaces.flatten(self.observations[seat], observation))
        if flat.size != spaces.flatdim(self.observations[seat]):
            raise _UnfitError(f"an observation of {flat.size} numbers does not fit {self.observations[seat]}")
        indices = flat.nonzero()[0]
        values = flat[indices]
        answer = {"indices": [*indices.tolist(), self.size + seat]}
        if (values != 1).any():
            if not np.isfinite(values).all():
                raise _UnfitError(f"an observation of {self.agents[seat]} is not finite")
            answer["values"] = [*values.tolist(), 1]
        return answer

    def legal(self, seat: int, observation: Any, info: _Message) -> list[int]:
        """Return the actions in the mask of the observation or the info, or all if there is none."""
        mask = observation.get(_MASK) if isinstance(observation, dict) else None
        if mask is None:
            mask = info.get(_MASK)
        if mask is None:
            return list(range(self.actions[seat].n))
        legal: list[int] = np.flatnonzero(mask).tolist()
        if not legal:
            raise _UnfitError(f"{self.agents[seat]} has to act, and its {_MASK} allows nothing")
        return legal


class _Table:
    """An environment, and what its game has paid so far."""

    def __init__(self, env: Any, layout: _Layout) -> None:
        self.env, self.layout = env, layout
        self.rewards = np.zeros(len(layout.agents))
        self.truncated = False
        self.moves = 0

    def reset(self, seed: int) -> None:
        self.env.reset(seed=seed)
        self.rewards[:], self.truncated, self.moves = 0, False, 0

    @property
    def seat(self) -> int:
        return self.layout.seats[self.env.agent_selection]

    def step(self, action: int) -> None:
        self.env.step(action + int(self.layout.actions[self.seat].start))
        self.moves += 1

    def decision(self) -> _Message | None:
        """See off the agents that are done, and return the next one's decision, or None at the end."""
        while self.env.agents:
            seat = self.seat
            _, reward, terminated, truncated, info = self.env.last(observe=False)
            self.rewards[seat] += reward
            if not (terminated or truncated):
                observation = self.env.observe(self.env.agent_selection)
                legal = self.layout.legal(seat, observation, info)
                return {"seat": seat, "legal": legal, **self.layout.encode(seat, observation)}
            self.truncated |= not terminated
            self.env.step(None)
        return None

    def observe(self, seat: int) -> _Message:
        agent = self.layout.agents[seat]
        if agent not in self.env.agents:
            return {"indices": []}
        return self.layout.encode(seat, self.env.observe(agent))


class _Host:
    """Answers the orders of the protocol, which docs/engines.md gives."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        function, arguments = _load(options.environment), dict(options.arg)
        self.make: Callable[[], Any] = lambda: function(**arguments)
        self.bots = {name: _load(path) for name, path in options.bot}
        self.sample = self.make()
        self.layout = _Layout(self.sample)
        self.tables = {0: _Table(self.sample, self.layout)}
        self.paid_alike: int | None = 0  # games in a row, until one has not

    def answer(self, order: _Message) -> _Message:
        op = order["op"]
        if op == "describe":
            return self.describe()
        if order["table"] not in self.tables:
            self.tables[order["table"]] = _Table(self.make(), self.layout)
        table = self.tables[order["table"]]
        match op:
            case "reset":
                table.reset(order["seed"])
                return self.position(table)
            case "step":
                table.step(order["action"])
                return self.position(table)
            case "bot":
                random.seed(order["seed"])
                np.random.seed(order["seed"])
                action = self.bots[order["name"]](table.env, table.env.agent_selection)
                return {"action": int(action) - int(self.layout.actions[table.seat].start)}
            case "observe":
                return table.observe(order["seat"])
            case "text":
                return {"text": str(table.env.render())}
        raise _UnfitError(f"the order {op} is not known")

    def describe(self) -> _Message:
        name = getattr(self.sample, "metadata", {}).get("name") or self.options.environment
        players, draws = len(self.layout.agents), getattr(self.sample, "render_mode", None) == "ansi"
        return {
            "version": _PROTOCOL_VERSION,
            "id": self.options.id or re.sub(r"\W+", "_", name, flags=re.ASCII)[-64:],
            "summary": f"the PettingZoo environment {self.options.environment}",
            "layout_version": self.options.layout_version,
            "players": players,
            "teams": self.options.teams,
            "observation": [
                {"name": "observation", "size": self.layout.size, "encoding": "flattened, without the mask"},
                {"name": "seat", "size": players, "encoding": "1 at the agent's place in possible_agents"},
            ],
            "actions": int(max(space.n for space in self.layout.actions)),
            "bots": list(self.bots),
            "extras": ["observe", "text"] if draws else ["observe"],
        }

    def position(self, table: _Table) -> _Message:
        decision = table.decision()
        if decision is not None:
            return decision if table.moves < self.options.max_moves else {"truncated": True}
        if table.truncated and not self.options.score_truncated:
            return {"truncated": True}
        rewards = table.rewards
        if not np.isfinite(rewards).all():
            raise _UnfitError(f"a game has paid {rewards.tolist()}, which is not finite")
        if self.options.teams:
            teams = np.array(self.options.teams)
            rewards = np.array([rewards[teams == team].mean() for team in teams])
        self.watch_for_cooperation(rewards)
        return {"rewards": (rewards - rewards.mean()).tolist()}

    def watch_for_cooperation(self, rewards: NDArray[np.float64]) -> None:
        if self.paid_alike is not None:
            self.paid_alike = self.paid_alike + 1 if np.ptp(rewards) == 0 else None
        if self.paid_alike == _TELLING_GAMES:
            print(
                f"trashgym.host: {_TELLING_GAMES} games have paid every agent alike. "
                "Only what an agent gets over the others counts, so a cooperative game teaches nothing.",
                file=sys.stderr,
            )


def _load(path: str) -> Callable[..., Any]:
    module, _, name = path.partition(":")
    if not module or not name:
        raise _UnfitError(f"{path!r} is not of the form MODULE:FUNCTION")
    try:
        function = getattr(importlib.import_module(module), name, None)
    except ModuleNotFoundError as error:
        raise _UnfitError(f"cannot import {module}: {error}") from error
    if not callable(function):
        raise _UnfitError(f"{module} has no function {name}")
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
    add("environment", metavar="MODULE:FUNCTION", help="returns a new AEC environment at each call")
    add("--arg", type=_argument, action="append", default=[], metavar="KEY=VALUE", help="for that function")
    add(
        "--bot",
        type=_pair,
        action="append",
        default=[],
        metavar="NAME=MODULE:FUNCTION",
        help="a baseline, which is called with (env, agent) and returns an action; the weakest first",
    )
    add("--teams", type=_teams, metavar="0,1,0,1", help="each agent's team; partners share their rewards")
    add("--id", help="the game's name in a policy (default: the name in the environment's metadata)")
    add("--layout-version", type=int, default=1, metavar="N", help="raise it when the inputs change meaning")
    add("--max-moves", type=int, default=10_000, metavar="N", help="cut a game off here (default: 10000)")
    add("--score-truncated", action="store_true", help="count the rewards of a game that is truncated")
    return parser


def main() -> None:
    """Answer the requests on standard input until it ends."""
    options = _parser().parse_args()
    # The protocol keeps the real streams. Whatever else prints, in Python or in C, goes to standard error.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers, open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        host = None
        for line in requests:
            orders = json.loads(line)
            try:
                host = host or _Host(options)
                answered = [host.answer(order) for order in orders]
            except _UnfitError as error:
                answered = [{"error": str(error)}] * len(orders)
            answers.write(json.dumps(answered, separators=(",", ":")).encode() + b"\n")
            answers.flush()


if __name__ == "__main__":
    main()
