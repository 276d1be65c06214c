"""The PettingZoo environment, in which the caller decides for every seat."""

from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from numpy.typing import NDArray

from ._client import FINISHED, FORFEITED, TRUNCATED, draw_seed
from ._options import Options, check_render_mode, check_reset_options, command_flags, observation_box
from ._table import Snapshot, Table

try:
    import pettingzoo  # type: ignore[import-untyped, unused-ignore]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "trashgym.aec needs PettingZoo: pip install pettingzoo", name=error.name
    ) from error

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["AECEnv"]

_RENDER_MODES = ("ansi", "human")


class AECEnv(pettingzoo.AECEnv):  # type: ignore[misc, type-arg, unused-ignore]
    """A table of the agents "player_0", "player_1" and so on, by seat.

    As in PettingZoo's own card games, an observation holds "observation" and "action_mask".
    A seat that is out stays in agents until the game ends, when every seat gets its reward.
    """

    def __init__(
        self, game: str | None = None, *, render_mode: str | None = None, **options: "Unpack[Options]"
    ) -> None:
        super().__init__()
        self.render_mode = check_render_mode(render_mode, _RENDER_MODES)
        self._table = Table(options.get("binary"), command_flags(game, None, None, options), [])
        self.game = self._table.client.game
        self.metadata = {
            "name": f"trashgym_{self.game.id}_v{self.game.rules_version}",
            "render_modes": list(_RENDER_MODES),
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        self.agents: list[str] = []
        actions = len(self.game.actions)
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        for agent in self.possible_agents:  # each has spaces of its own, to be seeded apart
            self.action_spaces[agent] = spaces.Discrete(actions)
            self.observation_spaces[agent] = spaces.Dict(
                observation=observation_box(self.game), action_mask=spaces.Box(0, 1, (actions,), np.int8)
            )
        shape = (self.game.players, self.game.observation_size)
        self.state_space = spaces.Box(-np.inf, np.inf, shape, np.float32)
        self.np_random, _ = seeding.np_random()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return the agent's space of observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the agent's space of actions."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game, and play up to its first decision. Or start at options["view"]."""
        check_reset_options(options, "view")
        if seed is not None:
            self.np_random, _ = seeding.np_random(seed)
        self._table.reset(draw_seed(self.np_random), options)
        self._follow_table()

    def step(self, action: SupportsIndex | None) -> None:
        """Take the selected agent's action. Once the game is over, each agent steps with None."""
        if not self.agents:
            raise ResetNeeded("no game is going on: call reset() first")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
        elif action is None:
            raise ValueError(f"{agent} has to decide, so its action cannot be None")
        else:
            self._table.step(action)
            self._follow_table()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Return what any agent sees now. Its mask is empty unless it has to decide."""
        rows, seat = self._table.now, self._seat(agent)
        if seat != rows.seats[0]:
            rows = self._table.look(seat)
        return {"observation": rows.observations[0].copy(), "action_mask": rows.masks[0].copy()}

    def view(self, agent: str) -> dict[str, Any]:
        """Return all that the agent knows, as the game's page describes it."""
        view: dict[str, Any] = self._table.describe(self._seat(agent))["view"]
        return view

    def state(self) -> NDArray[np.float32]:
        """Return the observation of every seat, a row for each."""
        return self._table.client.state(0)[0]  # type: ignore[no-any-return]

    def snapshot(self) -> Snapshot:
        """Keep the position, for restore."""
        return self._table.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a position."""
        self._table.restore(snapshot)
        self._follow_table()

    def render(self) -> Any:
        """Return the view of the seat that decides as text under "ansi", or print it under "human"."""
        return self._table.render(self.render_mode)

    def close(self) -> None:
        """End the process."""
        self._table.client.process.close()

    def _seat(self, agent: str) -> int:
        if agent not in self.possible_agents:
            raise ValueError(f"{agent!r} is not at the table: the agents are {self.possible_agents}")
        return self.possible_agents.index(agent)

    def _follow_table(self) -> None:
        now = self._table.now
        status = int(now.statuses[0])
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[now.seats[0]]
        self.rewards = dict(zip(self.agents, now.rewards[0].tolist(), strict=True))
        self._cumulative_rewards = self.rewards.copy()  # nothing is paid before the end
        self.terminations = dict.fromkeys(self.agents, status in (FINISHED, FORFEITED))
        self.truncations = dict.fromkeys(self.agents, status == TRUNCATED)
        self.infos = {
            agent: {"forfeited": status == FORFEITED and agent == self.agent_selection}
            for agent in self.agents
        }
        if now.events is not None:
            self.infos[self.agent_selection]["events"] = now.events[0]
        self._skip_agent_selection = None
        if self.render_mode == "human":
            self.render()
