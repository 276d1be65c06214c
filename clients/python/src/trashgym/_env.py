"""The Gymnasium environment."""

from typing import TYPE_CHECKING, Any, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._client import FINISHED, FORFEITED, TRUNCATED, draw_seed
from ._options import (
    Opponents,
    Options,
    check_render_mode,
    check_reset_options,
    command_flags,
    functions_among,
    observation_box,
)
from ._table import Snapshot, Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

Observation = NDArray[np.float32]


class Env(gymnasium.Env[Observation, SupportsIndex]):
    """One seat at a table of opponents, which are named as on the command line or are functions.

    The info holds "action_mask", "seat" and "forfeited". Without a seat, each game draws one.
    In a game with teams the caller plays all the seats of that seat's team, and "seat" says which.
    With None for the opponents it plays every seat, and info["rewards"] has those of all.
    So it does in a game for one, or one that all seats play together.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012 (as the base declares it)

    def __init__(
        self,
        game: str | None = None,
        opponents: Opponents | None = "random",
        *,
        seat: int | None = None,
        render_mode: str | None = None,
        **options: "Unpack[Options]",
    ) -> None:
        self.render_mode = check_render_mode(render_mode, self.metadata["render_modes"])
        flags = command_flags(game, opponents, seat, options)
        self._table = Table(options.get("binary"), flags, [None, *functions_among(opponents)])
        self._every_seat = opponents is None
        self.game = self._table.client.game
        self.observation_space = observation_box(self.game)
        self.action_space = gymnasium.spaces.Discrete(len(self.game.actions))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a game, and play up to the seat's first decision. Or start at options["view"]."""
        check_reset_options(options, "view")
        super().reset(seed=seed)
        self._table.reset(draw_seed(self.np_random), options)
        return self._observe()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take an action, and play on to the seat's next decision or to the end."""
        self._table.step(action)
        now = self._table.now
        observation, info = self._observe()
        reward, status = float(now.rewards[0, info["seat"]]), int(now.statuses[0])
        return observation, reward, status in (FINISHED, FORFEITED), status == TRUNCATED, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each action is legal now."""
        return self._table.now.masks.ravel().astype(np.bool_)

    def view(self) -> dict[str, Any]:
        """Return all that the seat knows, as the game's page describes it."""
        view: dict[str, Any] = self._table.describe()["view"]
        return view

    def state(self) -> Observation:
        """Return the observation of every seat, a row for each. It gives their secrets away."""
        return self._table.client.state(0)[0]  # type: ignore[no-any-return]

    def snapshot(self) -> Snapshot:
        """Keep the position, for restore."""
        return self._table.snapshot()

    def restore(self, snapshot: Snapshot) -> tuple[Observation, dict[str, Any]]:
        """Go back to a position, and return its observation and info."""
        self._table.restore(snapshot)
        return self._observe()

    def render(self) -> Any:
        """Return the seat's view as text under "ansi", or print it under "human"."""
        return self._table.render(self.render_mode)

    def close(self) -> None:
        """End the process."""
        self._table.client.process.close()

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        now = self._table.now
        info = {
            "action_mask": now.masks[0].copy(),
            "seat": int(now.seats[0]),
            "forfeited": int(now.statuses[0]) == FORFEITED,
        }
        if self._every_seat:
            info["rewards"] = now.rewards[0].copy()
        if now.events is not None:
            info["events"] = now.events[0]
        return now.observations[0].copy(), info
