"""Many tables in one process, for Stable-Baselines3."""

from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._options import Opponents
from ._vector import VectorEnv

try:
    from stable_baselines3.common import vec_env
    from stable_baselines3.common.monitor import Monitor
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "trashgym.sb3 needs Stable-Baselines3: pip install stable-baselines3", name=error.name
    ) from error

__all__ = ["VecEnv"]

Indices = None | int | Iterable[int]


class VecEnv(vec_env.VecEnv):
    """A trashgym.VectorEnv, whose arguments it takes, with the masks that MaskablePPO asks for.

    The info of a game's last step has its "episode", so no Monitor is needed.
    """

    def __init__(
        self, game: str | None = None, opponents: Opponents = "random", *, num_envs: int, **options: Any
    ) -> None:
        if opponents is None:
            raise ValueError("Stable-Baselines3 learns for one side, so it needs opponents")
        self.tables = VectorEnv(game, opponents, num_envs=num_envs, autoreset_mode="SameStep", **options)
        self.game = self.tables.game
        self._actions = np.zeros(num_envs, np.int64)
        self._lengths = np.zeros(num_envs, np.int64)
        super().__init__(num_envs, self.tables.single_observation_space, self.tables.single_action_space)

    def reset(self) -> NDArray[np.float32]:
        """Deal at every table."""
        if any(options != self._options[0] for options in self._options):
            raise ValueError("all tables take the same options")
        observations, info = self.tables.reset(seed=self._seeds, options=self._options[0])
        self.reset_infos = _events(info)
        self._reset_seeds()
        self._reset_options()
        self._lengths[:] = 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        """Note the actions of the next step_wait."""
        self._actions = actions

    def step_wait(
        self,
    ) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        """Step every table, and deal again where the game has ended."""
        observations, rewards, terminated, truncated, info = self.tables.step(self._actions)
        over = terminated | truncated
        self._lengths += 1
        infos, last = _events(info), _events(info.get("final_info", info))
        for table in np.flatnonzero(over).tolist():
            self.reset_infos[table] = infos[table]
            infos[table] = last[table] | {
                "terminal_observation": info["final_obs"][table],
                "TimeLimit.truncated": not terminated[table],
                "forfeited": bool(info["final_info"]["forfeited"][table]),
                "episode": {"r": float(rewards[table]), "l": int(self._lengths[table])},
            }
        self._lengths[over] = 0
        return observations, rewards.astype(np.float32), over, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each action is legal now, a row for each table."""
        return self.tables.action_masks()

    def close(self) -> None:
        """End the process."""
        self.tables.close()

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        """Return an attribute, which all tables have in common."""
        return [getattr(self.tables, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        """Refuse, since the tables are fixed when they are made."""
        raise AttributeError(f"{attr_name!r} cannot be set: give it when the environment is made")

    def env_method(self, method_name: str, *args: Any, indices: Indices = None, **kwargs: Any) -> list[Any]:
        """Return each table's part of what "action_masks", "state" or "render" gives."""
        if method_name not in ("action_masks", "state", "render"):
            raise AttributeError(
                f"{method_name!r} is no method of one table; action_masks, state and render are"
            )
        rows = getattr(self.tables, method_name)(*args, **kwargs)
        return [rows[table] for table in self._get_indices(indices)]

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: Indices = None
    ) -> list[bool]:
        """Report a Monitor, whose work it does, and no other wrapper."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]


def _events(info: dict[str, Any]) -> list[dict[str, Any]]:
    if "events" not in info:
        return [{} for _ in info["seat"]]
    return [{"events": events} for events in info["events"]]
