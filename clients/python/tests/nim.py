"""An AEC environment that has PettingZoo's methods without its base class, which the host takes too."""

import os
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces

print("nim says hello")  # as pygame does


class Nim:
    """The agents take one to three of the stones in turn. The last stone pays 10, and every move 1."""

    def __init__(
        self, players: int = 2, mask_in: str = "observation", limit: int = 99, render_mode: str | None = None
    ) -> None:
        self.metadata = {"name": "nim v0"}
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.mask_in, self.limit, self.render_mode = mask_in, limit, render_mode

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return spaces.Discrete(3, start=1)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        parts = {"stones": spaces.Discrete(16), "moves": spaces.Box(0, 99, (1,))}
        masks = {"action_mask": spaces.MultiBinary(3)} if self.mask_in == "observation" else {}
        return spaces.Dict(parts | masks)

    def reset(self, seed: int) -> None:
        os.write(1, b"and so does its C library\n")
        self.stones, self.moves = 5 + seed % 11, 0
        self.agents = self.possible_agents[:]
        self.agent_selection = next(iter(self.agents), None)
        self.owed = dict.fromkeys(self.agents, 0)

    def observe(self, agent: str) -> dict[str, Any]:
        masks = self.masks() if self.mask_in == "observation" else {}
        return {"stones": self.stones, "moves": np.array([self.moves / 4], np.float32)} | masks

    def masks(self) -> dict[str, Any]:
        return {"action_mask": np.arange(1, 4) <= self.stones}

    def last(self, observe: bool) -> tuple[Any, int, bool, bool, dict[str, Any]]:
        seen = self.observe(self.agent_selection) if observe else None
        info = self.masks() if self.mask_in == "info" else {}
        return seen, self.owed[self.agent_selection], self.stones == 0, self.moves == self.limit, info

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        self.agent_selection = self.agents[(self.agents.index(agent) + 1) % len(self.agents)]
        if action is None:
            self.agents.remove(agent)
            return
        self.stones, self.moves = self.stones - action, self.moves + 1
        self.owed[agent] = 11 if self.stones == 0 else 1

    def agent_iter(self) -> Iterator[str]:
        while self.agents:
            yield self.agent_selection

    def render(self) -> str:
        return f"{self.stones} stones"


class Continuous(Nim):
    def action_space(self, agent: str) -> spaces.Space[Any]:
        return spaces.Box(0, 1)


def careless(env: Nim, agent: str) -> int:
    return int(np.random.randint(1, min(3, env.stones) + 1))
