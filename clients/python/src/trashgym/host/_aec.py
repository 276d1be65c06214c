"""Plays an environment by PettingZoo's AEC contract, and names the rule that one breaks."""

import math
from typing import Any, NamedTuple

from ._protocol import UnfitError

_PLAIN_WRAPPERS = ("order_enforcing", "assert_out_of_bounds", "terminate_illegal")  # which have no fields


class Turn(NamedTuple):
    """The agent that has to decide, and what last() gave it."""

    agent: Any
    observation: Any
    info: Any


class Episode:
    """One game of an environment, from its reset."""

    def __init__(self, env: Any, seed: int) -> None:
        env.reset(seed=seed)
        self.env = env
        self._fields = fields = _behind_wrappers(env)
        self.moves = 0
        self.truncated = False
        self.rewards = dict.fromkeys(fields.possible_agents, 0.0)  # the sums of what last() gave
        self.turnover = 0.0  # the sum of the sizes of those
        self._playing = set(fields.agents)  # until their step(None)
        # The sums of env.rewards. They say nothing of an environment that has a last() of its own.
        self._paid: dict[Any, float] = {}
        self._audited = env.last.__module__ == "pettingzoo.utils.env"
        self._last_from_fields = fields is not env and fields.last.__module__ == "pettingzoo.utils.env"

    def step(self, action: int) -> None:
        """Make the move of the agent whose turn it is."""
        self.env.step(action)
        self.moves += 1
        if self._audited:
            for agent, reward in self._fields.rewards.items():
                if reward:
                    self._paid[agent] = self._paid.get(agent, 0.0) + float(reward)

    def next_turn(self) -> Turn | None:
        """Step the agents that are done, and return the next decision, or None at the end."""
        fields = self._fields
        while fields.agents:
            agent = fields.agent_selection
            if agent not in self.rewards:
                raise _broken(f"agent_selection is {agent!r}, which must be among possible_agents")
            if self._last_from_fields:
                observation = self.env.observe(agent)
                _, reward, terminated, truncated, info = fields.last(observe=False)
            else:
                observation, reward, terminated, truncated, info = self.env.last(observe=True)
            self.rewards[agent] += float(reward)
            self.turnover += abs(float(reward))
            if not (terminated or truncated):
                self._playing.add(agent)
                return Turn(agent, observation, info)
            self.truncated |= not terminated
            self._retire(agent)
        self._check_end()
        return None

    def _retire(self, agent: Any) -> None:
        self.env.step(None)
        self._playing.discard(agent)
        agents = self._fields.agents
        if agent in agents:
            raise _broken(
                f"{agent} is done, so its step(None) must remove it from agents, as _was_dead_step does"
            )
        if agents and self._fields.agent_selection not in agents:
            raise _broken(f"after the step(None) of {agent}, agent_selection must be one of the agents left")

    def _check_end(self) -> None:
        for agent, reward in self.rewards.items():
            if agent in self._playing:
                raise _broken(
                    f"{agent} left agents before last() gave its final reward; "
                    "an agent that is done must stay there until its own step(None)"
                )
            if not math.isfinite(reward):
                raise UnfitError(f"a game has paid {agent} {reward}, which is not finite")
            paid = self._paid.get(agent, 0.0)
            if self._paid and not math.isclose(reward, paid, rel_tol=1e-3, abs_tol=1e-3):
                raise _broken(
                    f"last() gave {agent} {reward:g} in all, and rewards gave it {paid:g}; each step must "
                    "set rewards anew, zero the mover's _cumulative_rewards, and call _accumulate_rewards"
                )


def _behind_wrappers(env: Any) -> Any:
    """Return what PettingZoo's usual wrappers get their fields from. Reading through them is slow."""
    while type(env).__module__.removeprefix("pettingzoo.utils.wrappers.") in _PLAIN_WRAPPERS:
        env = env.env
    return env


def _broken(rule: str) -> UnfitError:
    return UnfitError(f"the environment breaks a rule of AEC: {rule} (see pettingzoo.test.api_test)")
