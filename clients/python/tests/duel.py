"""A small game on PettingZoo's own classes, in the forms that people write it in, and with their mistakes."""

import random
from random import randrange

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils import wrappers

SHARED_DIE = spaces.Discrete(1000)


def torch_die():
    import torch

    return int(torch.randint(1000, ()))


DICE = {
    "random": lambda: random.randrange(1000),
    "imported": lambda: randrange(1000),
    "numpy": lambda: np.random.randint(1000),
    "normal": lambda: int(1000 * np.random.normal()),
    "space": SHARED_DIE.sample,
    "new_space": lambda: spaces.Discrete(1000).sample(),
    "torch": torch_die,
}


class Duel(AECEnv):
    """The agents take turns to spend their tokens 0, 1 and 2. Each pays its number, times 3 for blue.

    An agent observes how many moves are made, and the last roll of a die, which is 0 without one.
    """

    def __init__(self, die=None):
        self.metadata = {"name": "duel"}
        self.possible_agents = ["red", "blue"]
        self.roll = DICE.get(die, int)
        self.actions = spaces.Discrete(3)
        self.numbers = spaces.Box(-np.inf, np.inf, (2,))
        self.with_mask = spaces.Dict(observation=self.numbers, action_mask=spaces.Box(0, 1, (3,), np.int8))
        if die == "torch":
            self.roll()  # which imports it

    def action_space(self, agent):
        return self.actions

    def observation_space(self, agent):
        return self.with_mask

    def reset(self, seed=None, options=None):
        self.agents = list(self.possible_agents)
        self.agent_selection = "red"
        self.tokens = {agent: np.ones(3, np.int8) for agent in self.agents}
        self.moves, self.rolled = 0, self.roll()
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}

    def seen(self):
        return np.array([self.moves, self.rolled], np.float32)

    def observe(self, agent):
        return {"observation": self.seen(), "action_mask": self.tokens[agent].copy()}

    def step(self, action):
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self._cumulative_rewards[agent] = 0
        self.tokens[agent][action] = 0
        self.moves, self.rolled = self.moves + 1, self.roll()
        self._clear_rewards()
        self.rewards[agent] = action * (3 if agent == "blue" else 1)
        self._accumulate_rewards()
        self.agent_selection = "blue" if agent == "red" else "red"
        if self.moves == 6:
            self.end(action)

    def end(self, action):
        self.terminations = dict.fromkeys(self.agents, True)


class BareSpace(Duel):
    def observation_space(self, agent):
        return self.numbers


class MaskInNewInfo(BareSpace):
    def observe(self, agent):
        self.infos[agent] = {"action_mask": self.tokens[agent].copy()}
        return self.seen()


class SpacesFromReset(Duel):
    def __init__(self):
        super().__init__()
        del self.actions, self.with_mask

    def reset(self, seed=None, options=None):
        super().reset()
        self.actions = spaces.Discrete(3, seed=seed)
        self.with_mask = spaces.Dict(observation=self.numbers, action_mask=spaces.MultiBinary(3))


class SeedsTheSharedGenerators(Duel):
    def reset(self, seed=None, options=None):
        random.seed(seed)
        np.random.seed(seed)
        super().reset()


class RollsItsActionSpace(SpacesFromReset):
    def step(self, action):
        super().step(action)
        self.rolled = self.actions.sample()


class RollsToObserve(Duel):
    def seen(self):
        return super().seen() + self.roll()


class AlwaysTruncated(Duel):
    def end(self, action):
        self.truncations = dict.fromkeys(self.agents, True)


class SometimesTruncated(Duel):
    def end(self, action):
        flags = self.truncations if action == 2 else self.terminations
        flags.update(red=True, blue=True)


class MaskMisnamed(BareSpace):
    def observe(self, agent):
        self.infos[agent] = {"legal_moves": self.tokens[agent]}
        return {"observation": self.seen(), "mask": self.tokens[agent]}


class GivenMask(Duel):
    def __init__(self, mask):
        super().__init__()
        self.mask = mask

    def observe(self, agent):
        return {"observation": self.seen(), "action_mask": self.mask}


class ObservesText(Duel):
    def seen(self):
        return "no numbers"


class DropsItsAgents(Duel):
    def end(self, action):
        super().end(action)
        self.agents.clear()


class KeepsItsAgents(Duel):
    def _was_dead_step(self, action):
        pass


class KeepsItsSelection(Duel):
    def _was_dead_step(self, action):
        self.agents.remove(self.agent_selection)


class NeverAccumulates(Duel):
    def _accumulate_rewards(self):
        pass


class NeverZeroes(Duel):
    def step(self, action):
        agent = self.agent_selection
        owed = self._cumulative_rewards[agent]
        super().step(action)
        if action is not None:
            self._cumulative_rewards[agent] += owed


class AtOnce(ParallelEnv):
    """Both agents name a number, which pays them that much."""

    def __init__(self):
        self.metadata = {"name": "at_once"}
        self.possible_agents = ["red", "blue"]
        self.render_mode = None

    def action_space(self, agent):
        return spaces.Discrete(3)

    def observation_space(self, agent):
        return spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.agents = list(self.possible_agents)
        seen = {"observation": 1, "action_mask": np.array([1, 0, 1], np.int8)}
        return dict.fromkeys(self.agents, seen), {agent: {} for agent in self.agents}

    def step(self, actions):
        observations, infos = self.reset()
        self.agents = []
        return observations, actions, dict.fromkeys(actions, True), dict.fromkeys(actions, False), infos


def wrapped():
    """Return a duel in PettingZoo's usual wrappers."""
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(Duel()))


def sampler(env, agent):
    return env.action_space(agent).sample(env.observe(agent)["action_mask"])


def roller(env, agent):
    return env.roll() % 3
