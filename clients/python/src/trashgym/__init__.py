"""Gymnasium environments for the Trash family of card games, played by the trashgym program.

The PettingZoo environment is trashgym.aec.AECEnv, which needs the extra "pettingzoo".
"""

import gymnasium

from ._env import Env
from ._errors import BinaryError, ChangedError, IllegalActionError, ProcessError, TrashgymError
from ._options import Game, Options
from ._table import Snapshot
from ._vector import VectorEnv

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
]

gymnasium.register("trashgym/Table-v0", entry_point="trashgym:Env", vector_entry_point="trashgym:VectorEnv")
