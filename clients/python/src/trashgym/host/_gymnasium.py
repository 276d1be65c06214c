"""A Gymnasium environment as a game for one."""

from typing import Any

import gymnasium


class Solo:
    """Gives an environment the methods of PettingZoo's AEC contract. Other attributes are passed on."""

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        self.env = env
        self.agent_selection = "player"
        self.possible_agents = [self.agent_selection]
        self.agents: list[str] = []
        self.metadata = {"name": env.spec.id if env.spec else env.metadata.get("name")}
        self._last: tuple[Any, ...] = ()

    def __getattr__(self, name: str) -> Any:
        return getattr(self.env, name)

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.env.action_space

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self.env.observation_space

    def reset(self, seed: int) -> None:
        observation, info = self.env.reset(seed=seed)
        self.agents = self.possible_agents[:]
        self._last = observation, 0.0, False, False, info

    def step(self, action: int | None) -> None:
        if action is None:
            self.agents = []
        else:
            self._last = self.env.step(action)

    def observe(self, agent: str) -> Any:
        return self._last[0]

    def last(self, observe: bool = True) -> tuple[Any, ...]:
        """Return the latest step. A mask from action_masks(), as sb3-contrib has it, goes into the info."""
        observation, reward, terminated, truncated, info = self._last
        if not (terminated or truncated) and hasattr(self.env.unwrapped, "action_masks"):
            info = {"action_mask": self.env.unwrapped.action_masks(), **info}
        return observation, reward, terminated, truncated, info
