"""The Gymnasium vector environment."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._client import FINISHED, FORFEITED, RUNNING, TRUNCATED, Client, Operation, Rows, draw_seed, start_of
from ._options import (
    Opponents,
    Options,
    check_render_mode,
    check_reset_options,
    command_flags,
    functions_among,
    observation_box,
)
from ._table import Snapshot

if TYPE_CHECKING:
    from typing_extensions import Unpack

Observations = NDArray[np.float32]
Flags = NDArray[np.bool_]

_NO_LIMIT = -1  # as gymnasium.make spells it


class VectorEnv(gymnasium.vector.VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Many tables in one process. It gives just what a SyncVectorEnv of as many Envs would.

    An opponent that is a function is called once for all the tables that wait for it.
    """

    closed = True  # until there is a process, since the base closes what it collects

    def __init__(
        self,
        game: str | None = None,
        opponents: Opponents | None = "random",
        *,
        num_envs: int,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        seat: int | None = None,
        render_mode: str | None = None,
        **options: "Unpack[Options]",
    ) -> None:
        if max_episode_steps is not None and max_episode_steps < 1 and max_episode_steps != _NO_LIMIT:
            raise ValueError(f"max_episode_steps is {max_episode_steps}; it takes 1 or more, or None")
        self._limit = (
            np.inf if max_episode_steps is None or max_episode_steps == _NO_LIMIT else max_episode_steps
        )
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {"render_modes": ["ansi"], "autoreset_mode": self.autoreset_mode}
        self.render_mode = check_render_mode(render_mode, self.metadata["render_modes"])
        flags = command_flags(game, opponents, seat, options)
        self._client = Client(options.get("binary"), flags, num_envs, [None, *functions_among(opponents)])
        self._every_seat = opponents is None
        self.closed, self.num_envs, self.game = False, num_envs, self._client.game
        self.single_observation_space = observation_box(self.game)
        self.single_action_space = gymnasium.spaces.Discrete(len(self.game.actions))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._tables = np.arange(num_envs)
        self._steps = np.zeros(num_envs, np.int64)  # of the game at each table
        self._generators = [np.random.default_rng() for _ in range(num_envs)]
        self._latest: Rows | None = None

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Deal at every table, or at those of options["reset_mask"]. Table i gets seed + i.

        With options["view"] they all start there, each with hidden cards of its own.
        """
        check_reset_options(options, "reset_mask", "view")
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.dtype != np.bool_ or chosen.shape != (self.num_envs,):
            raise ValueError(f"reset_mask is {chosen.dtype} {chosen.shape}; it takes {self.num_envs} bools")
        if isinstance(seed, int):
            super().reset(seed=seed)
            seed = range(seed, seed + self.num_envs)
        if seed is not None:
            if len(seed) != self.num_envs:
                raise ValueError(f"there are {len(seed)} seeds for {self.num_envs} tables")
            for table in np.flatnonzero(chosen).tolist():
                if seed[table] is not None:
                    self._generators[table], _ = seeding.np_random(seed[table])
        dealt = self._deal(chosen, options)
        self._latest = dealt if chosen.all() else self._look_with(chosen, dealt)
        return self._latest.observations, self._info(self._latest, chosen)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """Take an action at each table. If one is refused, no table moves."""
        actions = np.asarray(actions)
        if actions.dtype.kind not in "iu" or actions.shape != (self.num_envs,):
            raise ValueError(f"actions is {actions.dtype} {actions.shape}; it takes {self.num_envs} integers")
        over = (self._now.statuses != RUNNING) | (self._steps >= self._limit)
        if not over.any():
            rows = self._client.call(Operation.STEP, self._tables, actions)
        elif self.autoreset_mode is AutoresetMode.NEXT_STEP:
            stepped = self._client.call(Operation.STEP, self._tables[~over], actions[~over])
            blank: list[Any] = [np.empty_like(array) for array in self._now if array is not None]
            rows = _overlay(_overlay(Rows(*blank), ~over, stepped), over, self._deal(over))
        else:
            raise ResetNeeded(f"the game at table {over.argmax()} is over: reset it first")
        self._steps += ~over

        rewards = rows.rewards[self._tables, rows.seats]
        terminated = (rows.statuses == FINISHED) | (rows.statuses == FORFEITED)
        truncated = (rows.statuses == TRUNCATED) | (self._steps >= self._limit)
        final: dict[str, Any] = {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (over := terminated | truncated).any():
            final = self._final_info(rows, over)
            if self._every_seat:
                final["rewards"] = rows.rewards.copy()  # they go with the step, and not with the next deal
            _overlay(rows, over, self._deal(over))
        self._latest = rows
        return rows.observations, rewards, terminated, truncated, self._info(rows) | final

    def action_masks(self) -> Flags:
        """Return whether each action is legal now, a row for each table."""
        return self._now.masks.astype(np.bool_)

    def state(self) -> Observations:
        """Return the observation of every seat, as tables x seats x features. It gives their secrets away."""
        return self._client.state(self._tables)

    def snapshot(self, table: int) -> Snapshot:
        """Keep the position of one table, for restore."""
        return Snapshot(self._client, int(self._tables[table]), steps=int(self._steps[table]))

    def restore(
        self, snapshot: Snapshot, tables: int | Sequence[int] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Put these tables, or all, in a position. Return the observations and info of all."""
        chosen = np.zeros(self.num_envs, np.bool_)
        chosen[self._tables if tables is None else np.asarray(tables, np.intp)] = True
        rows = self._client.call(Operation.COPY, self._tables[chosen], snapshot._number_in(self._client))
        self._latest, self._steps[chosen] = self._look_with(chosen, rows), snapshot._steps
        return self._latest.observations, self._info(self._latest)

    def render(self) -> tuple[Any, ...] | None:
        """Return each table as text, if render_mode is "ansi"."""
        if self.render_mode is None:
            return None
        return tuple(table["text"] for table in self._client.describe(self._tables, self._now.seats))

    def close_extras(self, **kwargs: Any) -> None:
        """End the process."""
        self._client.process.close()

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _now(self) -> Rows:
        """Every table as it stands. The observations are the caller's, who may have changed them."""
        if self._latest is None:
            raise ResetNeeded("there are no games yet: call reset() for all tables first")
        return self._latest

    def _look_with(self, chosen: Flags, fresh: Rows) -> Rows:
        """Return new rows for all tables, given those of the chosen ones."""
        return _overlay(self._client.call(Operation.LOOK, self._tables, self._now.seats), chosen, fresh)

    def _deal(self, chosen: Flags, options: dict[str, Any] | None = None) -> Rows:
        tables = self._tables[chosen]
        operation, view = start_of(options)
        seeds = [draw_seed(self._generators[table]) for table in tables.tolist()]
        rows = self._client.call(operation, tables, seeds, view)
        self._steps[tables] = 0
        return rows

    def _info(self, rows: Rows, chosen: Flags | None = None) -> dict[str, Any]:
        """Return Gymnasium's batched info: zeros at tables not chosen, and "_key" to tell which are."""
        info: dict[str, Any] = {
            "action_mask": rows.masks.copy(),
            "seat": rows.seats.astype(np.int64),
            "forfeited": rows.statuses == FORFEITED,
        }
        if self._every_seat:
            info["rewards"] = rows.rewards.copy()
        if rows.events is not None:
            info["events"] = rows.events.copy()
        if chosen is None:
            chosen = np.ones(len(rows.seats), np.bool_)
        else:
            for key, array in info.items():
                array[~chosen] = None if key == "events" else 0
        return info | {f"_{key}": chosen.copy() for key in info}

    def _final_info(self, rows: Rows, over: Flags) -> dict[str, Any]:
        observations = np.full(len(over), None, object)
        for table in np.flatnonzero(over).tolist():
            observations[table] = rows.observations[table].copy()
        return {
            "final_obs": observations,
            "_final_obs": over,
            "final_info": self._info(rows, over),
            "_final_info": over.copy(),
        }


def _overlay(rows: Rows, chosen: Flags, fresh: Rows) -> Rows:
    tables = np.flatnonzero(chosen)
    for array, part in zip(rows, fresh, strict=True):
        if part is not None:
            np.asarray(array)[tables] = part
    return rows
