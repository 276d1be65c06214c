"""Environments whose rewards do not sum to 0."""

import random

import gymnasium
from gymnasium import spaces
from pettingzoo import ParallelEnv


class Chores(ParallelEnv):
    """Each agent rests (0) or works (1), twice. Work pays the worker `own` and the other `other`.

    In the deal of the seed `lucky`, the first agent also finds a coin.
    """

    metadata = {"name": "chores"}  # noqa: RUF012
    possible_agents = ("ann", "bob")
    render_mode = None

    def __init__(self, own=0.9, other=1.0, lucky=None):
        self.own, self.other, self.lucky = own, other, lucky

    def action_space(self, agent):
        return spaces.Discrete(2)

    def observation_space(self, agent):
        return spaces.Discrete(3)

    def reset(self, seed=None, options=None):
        self.agents, self.day, self.coin = list(self.possible_agents), 0, float(seed == self.lucky)
        return dict.fromkeys(self.agents, 0), {agent: {} for agent in self.agents}

    def step(self, actions):
        agents, (ann, bob) = self.agents, actions.values()
        rewards = {
            "ann": self.own * ann + self.other * bob + self.coin,
            "bob": self.own * bob + self.other * ann,
        }
        self.day += 1
        self.agents = agents if self.day < 2 else []
        ended, cut = dict.fromkeys(agents, self.day == 2), dict.fromkeys(agents, False)
        return dict.fromkeys(agents, self.day), rewards, ended, cut, {agent: {} for agent in agents}


class Echo(gymnasium.Env):
    """Pays 5 for naming the number that it shows, and is truncated after two. Action 3 is never legal."""

    action_space = spaces.Discrete(4)
    observation_space = spaces.Discrete(3)

    def reset(self, seed=None, options=None):
        self.number, self.moves = seed % 3, 0
        return self.number, {}

    def step(self, action):
        reward = 5 * (action == self.number)
        self.number, self.moves = random.randrange(3), self.moves + 1
        return self.number, reward, False, self.moves == 2, {}

    def action_masks(self):
        return [True, True, True, False]
