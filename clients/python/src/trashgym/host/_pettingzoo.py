"""A PettingZoo environment as a game of the protocol."""

import functools
import random
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ._aec import Episode, Turn
from ._chance import Chance
from ._protocol import Message, UnfitError, Warn
from ._spaces import AgentSpaces, empty_mask, no_mask

_TELLING_GAMES = 100  # so many that pay every seat alike show that the seats are no rivals
_TRIAL_GAMES, _TRIAL_MOVES = 100, 2000  # random play shows how games end, within the first of these limits

# Added to a table's seed, which is below this. A generator that the game starts from the seed itself
# would otherwise give the same numbers as the shared one.
_SEED_OFFSET = 2**31


@dataclass(frozen=True)
class Settings:
    """What the user says of an environment. The host's flags have the same names."""

    environment: str
    bots: Mapping[str, Callable[[Any, Any], Any]]
    teams: list[int] | None
    id: str | None
    layout_version: int
    max_moves: int
    score_truncated: bool | None  # None leaves it to how random games end


class PettingZooGame:
    """What all the tables of an environment have in common: its seats, its spaces and how it is scored."""

    def __init__(self, make: Callable[[], Any], settings: Settings, warn: Warn) -> None:
        self.settings = settings
        self._make = make
        self._warn = warn
        self._warned: set[Callable[..., str]] = set()
        self._paid_alike: int | None = 0  # games in a row, until one has not
        self._unseeded = Chance()
        self._sample = env = self._new_env()
        env.reset(seed=0)  # some make their spaces only now
        self.agents = list(env.possible_agents)
        if len(self.agents) < 2:
            raise UnfitError(f"a game has two or more agents, and this has {len(self.agents)}")
        if settings.teams and len(settings.teams) != len(self.agents):
            raise UnfitError(f"--teams has {len(settings.teams)} entries, for {len(self.agents)} agents")
        self.seats = {agent: seat for seat, agent in enumerate(self.agents)}
        self.spaces = {
            agent: AgentSpaces(agent, env.action_space(agent), env.observation_space(agent))
            for agent in self.agents
        }
        self._size = max(space.size for space in self.spaces.values())

    def describe(self) -> Message:
        settings, players = self.settings, len(self.agents)
        name = getattr(self._sample, "metadata", {}).get("name") or settings.environment
        renders = getattr(self._sample, "render_mode", None) == "ansi"
        return {
            "id": settings.id or re.sub(r"\W+", "_", name, flags=re.ASCII)[-64:],
            "summary": f"the PettingZoo environment {settings.environment}",
            "layout_version": settings.layout_version,
            "players": players,
            "teams": settings.teams,
            "observation": [
                {"name": "observation", "size": self._size, "encoding": "flattened, without the mask"},
                {"name": "seat", "size": players, "encoding": "1 at the agent's place in possible_agents"},
            ],
            "actions": max(space.actions for space in self.spaces.values()),
            "bots": list(settings.bots),
            "extras": ["observe", "text"] if renders else ["observe"],
        }

    def new_table(self) -> "_Table":
        return _Table(self, self._new_env())

    def _new_env(self) -> Any:
        self._unseeded.use()  # a constructor must not draw from a game that is going on
        env = self._make()
        pettingzoo = sys.modules.get("pettingzoo")
        if pettingzoo and isinstance(env, pettingzoo.ParallelEnv):
            return pettingzoo.utils.parallel_to_aec(env)
        if not hasattr(env, "last") or not hasattr(env, "agent_iter"):
            raise UnfitError(
                f"the function returns a {type(env).__name__}, "
                "which is not an AEC environment or a parallel one"
            )
        return env

    def encode(self, agent: Any, observation: Any) -> Message:
        """Return the inputs of an agent: its observation, and then its seat."""
        return self.spaces[agent].encode(observation, self._size + self.seats[agent])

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

    def result(self, episode: Episode) -> Message:
        """Return the position at the end of a game."""
        if episode.truncated and not self._scores_truncated:
            return {"truncated": True}
        rewards = [episode.rewards[agent] for agent in self.agents]
        if self.settings.teams:
            rewards = _shared(rewards, self.settings.teams)
        self._watch_for_cooperation(rewards)
        mean = sum(rewards) / len(rewards)
        return {"rewards": [reward - mean for reward in rewards]}

    @functools.cached_property
    def _scores_truncated(self) -> bool:
        if self.settings.score_truncated is not None:
            return self.settings.score_truncated
        if self._ends_by_truncation():
            return True
        self._warn("a game that the environment truncates is not scored; --score-truncated counts it")
        return False

    def _ends_by_truncation(self) -> bool:
        """Return whether random games are all truncated, and pay something. The seeds are always the same."""
        chance, dice = Chance(), random.Random(0)
        moves, pays = 0, False
        for seed in range(_TRIAL_GAMES):
            chance.start(seed + _SEED_OFFSET)
            episode = Episode(self._sample, seed)
            while (turn := episode.next_turn()) and episode.moves < self.settings.max_moves:
                episode.step(dice.choice(self.legal(turn)) + self.spaces[turn.agent].first_action)
            if turn or not episode.truncated:
                return False
            pays |= any(episode.rewards.values())
            moves += episode.moves
            if moves >= _TRIAL_MOVES:
                break
        return pays

    def _watch_for_cooperation(self, rewards: list[float]) -> None:
        if self._paid_alike is not None:
            self._paid_alike = self._paid_alike + 1 if min(rewards) == max(rewards) else None
        if self._paid_alike == _TELLING_GAMES:
            self._warn(
                f"{_TELLING_GAMES} games have paid every agent alike. "
                "Only what an agent gets over the others counts, so a cooperative game teaches nothing."
            )


def _shared(rewards: list[float], teams: list[int]) -> list[float]:
    """Return for each seat the mean reward of its team."""
    totals = dict.fromkeys(teams, 0.0)
    for team, reward in zip(teams, rewards, strict=True):
        totals[team] += reward
    return [totals[team] / teams.count(team) for team in teams]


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
        return self._game.encode(agent, self._env.observe(agent))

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
        if turn is None:
            return game.result(self._episode)
        if self._episode.moves >= game.settings.max_moves:
            return {"truncated": True}
        self._agent = turn.agent
        inputs = game.encode(turn.agent, turn.observation)
        return {"seat": game.seats[turn.agent], "legal": game.legal(turn), **inputs}
