"""A PettingZoo or Gymnasium environment as a game of the protocol."""

import functools
import itertools
import random
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium

from ._aec import Episode, Turn
from ._chance import Chance
from ._gymnasium import Solo
from ._inputs import Inputs
from ._payoff import Kind, Paid
from ._protocol import Message, UnfitError, Warn
from ._spaces import AgentSpaces, empty_mask, no_mask

_TRIAL_GAMES, _TRIAL_MOVES = 100, 2000  # random play shows how games end, within the first of these limits
_PATIENCE = 5  # times those, while no game has paid anything

# Added to a table's seed, which is below this. A generator that the game starts from the seed itself
# would otherwise give the same numbers as the shared one.
_SEED_OFFSET = 2**31


@dataclass(frozen=True)
class Settings:
    """What the user says of an environment. The host's flags have the same names."""

    environment: str
    bots: Mapping[str, Callable[[Any, Any], Any]]
    teams: list[int] | None
    payoff: str | None  # None leaves it to what random games pay
    max_moves: int
    score_truncated: bool | None  # None leaves it to how random games end


class PettingZooGame:
    """What all the tables of an environment have in common: its seats, its spaces and how it is scored."""

    def __init__(self, make: Callable[[], Any], settings: Settings, warn: Warn) -> None:
        self.settings = settings
        self._make = make
        self._warn = warn
        self._warned: set[Callable[..., str]] = set()
        self._unseeded = Chance()
        self._sample = env = self._new_env()
        env.reset(seed=0)  # some make their spaces only now
        self.agents = list(env.possible_agents)
        if not self.agents:
            raise UnfitError("the environment has no possible_agents")
        if settings.teams and len(settings.teams) != len(self.agents):
            raise UnfitError(f"--teams has {len(settings.teams)} entries, for {len(self.agents)} agents")
        self.seats = {agent: seat for seat, agent in enumerate(self.agents)}
        self.spaces = {
            agent: AgentSpaces(agent, env.action_space(agent), env.observation_space(agent))
            for agent in self.agents
        }
        self.inputs = Inputs(max(space.size for space in self.spaces.values()), len(self.agents))

    def describe(self) -> Message:
        settings, players = self.settings, len(self.agents)
        name = getattr(self._sample, "metadata", {}).get("name") or settings.environment
        library = "Gymnasium" if isinstance(self._sample, Solo) else "PettingZoo"
        extras = ["observe"] if players > 1 else []
        if getattr(self._sample, "render_mode", None) == "ansi":
            extras.append("text")
        return {
            "id": re.sub(r"\W+", "_", name, flags=re.ASCII)[-64:],
            "summary": f"the {library} environment {settings.environment}",
            "players": players,
            **self._kind._asdict(),
            "observation": self.inputs.parts("flattened, without the mask"),
            "actions": max(space.actions for space in self.spaces.values()),
            "bots": list(settings.bots),
            "extras": extras,
        }

    def new_table(self) -> "_Table":
        return _Table(self, self._new_env())

    def _new_env(self) -> Any:
        self._unseeded.use()  # a constructor must not draw from a game that is going on
        env = self._make()
        if isinstance(env, gymnasium.Env):
            return Solo(env)
        pettingzoo = sys.modules.get("pettingzoo")
        if pettingzoo and isinstance(env, pettingzoo.ParallelEnv):
            return pettingzoo.utils.parallel_to_aec(env)
        if not hasattr(env, "last") or not hasattr(env, "agent_iter"):
            raise UnfitError(
                f"the function returns a {type(env).__name__}, "
                "which is not an AEC environment, a parallel one or one of Gymnasium"
            )
        return env

    def legal(self, turn: Turn) -> list[int]:
        """Return the actions that the turn's mask allows, or else those that sample would draw."""
        space = self.spaces[turn.agent]
        legal = space.legal(turn.observation, turn.info)
        if legal is None:
            self._warn_once(no_mask, turn.observation, turn.info)
            return list(range(space.actions))
        if not legal:
            self._warn_once(empty_mask, turn.agent)
            return [0]
        return legal

    def _warn_once(self, warning: Callable[..., str], *facts: Any) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self._warn(warning(*facts))

    def result(self, episode: Episode, *, ended: bool) -> Message:
        """Return the last position of a game that has ended, or that the host cuts off."""
        paid = Paid.of(episode, self.settings.teams)
        if not ended or (episode.truncated and not self._scores_truncated):
            if self._kind.payoff != "scores":
                return {"truncated": True}
            keeps = self.settings.score_truncated is not False and self._kind.misfit(paid) is None
            return {"truncated": True, "rewards": paid.rewards if keeps else [0] * len(paid.rewards)}
        misfit = self._kind.misfit(paid)
        if misfit:
            raise UnfitError(
                f"random games paid {misfit}, and now one has paid {paid.rewards}; "
                "add --payoff scores to the host's command"
            )
        return {"rewards": paid.rewards}

    @functools.cached_property
    def _kind(self) -> Kind:
        teams = self.settings.teams
        if self.settings.payoff or len(self.agents) == 1:
            return Kind(self.settings.payoff or "scores", teams)
        return Kind.of([Paid.of(episode, teams) for episode in self._trials], teams)

    @functools.cached_property
    def _scores_truncated(self) -> bool:
        if self.settings.score_truncated is not None:
            return self.settings.score_truncated
        if len(self.agents) == 1:
            return True
        pays = any(episode.turnover for episode in self._trials)
        if pays and all(episode.truncated for episode in self._trials):
            return True
        if self._kind.payoff != "scores":
            self._warn("a game that the environment truncates is not scored; --score-truncated counts it")
        return False

    @functools.cached_property
    def _trials(self) -> list[Episode]:
        """Return some games of random play. Their seeds are fixed, so all copies of the host agree."""
        chance, dice = Chance(), random.Random(0)
        trials, moves, pays = [], 0, False
        for seed in itertools.count():
            chance.start(seed + _SEED_OFFSET)
            episode = Episode(self._sample, seed)
            while (turn := episode.next_turn()) and episode.moves < self.settings.max_moves:
                episode.step(dice.choice(self.legal(turn)) + self.spaces[turn.agent].first_action)
            trials.append(episode)
            moves += episode.moves
            pays |= episode.turnover > 0
            patience = 1 if pays else _PATIENCE
            if len(trials) >= patience * _TRIAL_GAMES or moves >= patience * _TRIAL_MOVES:
                break
        return trials


class _Table:
    """An environment, with its own chance."""

    _episode: Episode
    _agent: Any  # that decides

    def __init__(self, game: PettingZooGame, env: Any) -> None:
        self._game = game
        self._env = env
        self._chance = Chance()
        self._onlooker = Chance(onlooker=True)
        self._onlooker_seed: int | None = None  # kept until it is needed, since seeding takes time

    def reset(self, seed: int) -> Message:
        self._chance.start(seed + _SEED_OFFSET)
        self._onlooker_seed = seed + 1
        self._episode = Episode(self._env, seed)
        return self._position()

    def step(self, action: int) -> Message:
        self._chance.use()
        self._episode.step(action + self._game.spaces[self._agent].first_action)
        return self._position()

    def bot(self, name: str, seed: int) -> Message:
        self._onlooker.start(seed)
        self._onlooker_seed = None
        action = self._game.settings.bots[name](self._env, self._agent)
        return {"action": int(action) - self._game.spaces[self._agent].first_action}

    def observe(self, seat: int) -> Message:
        agent = self._game.agents[seat]
        if agent not in self._env.agents:
            return {"indices": []}
        self._look_on()
        return self._game.inputs.add({}, self._game.spaces[agent].flattened(self._env.observe(agent)), seat)

    def text(self, seat: int) -> Message:
        self._look_on()
        return {"text": str(self._env.render())}

    def _look_on(self) -> None:
        if self._onlooker_seed is None:
            self._onlooker.use()
        else:
            self._onlooker.start(self._onlooker_seed)
            self._onlooker_seed = None

    def _position(self) -> Message:
        game = self._game
        turn = self._episode.next_turn()
        if turn is None or self._episode.moves >= game.settings.max_moves:
            return game.result(self._episode, ended=turn is None)
        self._agent = turn.agent
        seat, flat = game.seats[turn.agent], game.spaces[turn.agent].flattened(turn.observation)
        return game.inputs.add({"seat": seat, "legal": game.legal(turn)}, flat, seat)
