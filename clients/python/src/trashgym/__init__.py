"""Gymnasium environments for the Trash family of card games, played by the trashgym program.

The PettingZoo environment is trashgym.aec.AECEnv, which needs the extra "pettingzoo".
Network, load_policy and save_policy need "torch", and trashgym.sb3.VecEnv needs "sb3".
"""

from typing import TYPE_CHECKING, Any

import gymnasium

from ._env import Env
from ._errors import BinaryError, ChangedError, IllegalActionError, ProcessError, TrashgymError
from ._evaluate import evaluate
from ._options import Game, Options
from ._table import Snapshot
from ._vector import VectorEnv

if TYPE_CHECKING:
    from .policy import Network as Network
    from .policy import load_policy as load_policy
    from .policy import save_policy as save_policy

__all__ = [
    "BinaryError",
    "ChangedError",
    "Env",
    "Game",
    "IllegalActionError",
    "Options",
    "ProcessError",
    "Snapshot",
    "TrashgymError",
    "VectorEnv",
    "evaluate",
]


def __getattr__(name: str) -> Any:
    """Import PyTorch only for those who use it."""
    if name not in ("Network", "load_policy", "save_policy"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import policy

    return getattr(policy, name)


gymnasium.register("trashgym/Table-v0", entry_point="trashgym:Env", vector_entry_point="trashgym:VectorEnv")
