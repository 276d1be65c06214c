"""Turns what an agent sees, in Gymnasium's spaces, into a policy's inputs and legal actions."""

import reprlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ._protocol import UnfitError

_MASK = "action_mask"
_OBSERVATION = "observation"


class AgentSpaces:
    """The actions and observations of one agent."""

    def __init__(self, agent: Any, actions: spaces.Space[Any], observations: spaces.Space[Any]) -> None:
        if not isinstance(actions, spaces.Discrete):
            raise UnfitError(f"the actions of {agent} are {actions}, and must be Discrete")
        if isinstance(observations, spaces.Dict):
            parts = [(key, part) for key, part in observations.items() if key != _MASK]
            observations = spaces.Dict(parts)
            if list(observations) == [_OBSERVATION]:
                observations = observations[_OBSERVATION]
        if not observations.is_np_flattenable:
            raise UnfitError(f"the observations of {agent} are {observations}, which has no fixed size")
        self.agent = agent
        self.actions = int(actions.n)
        self.first_action = int(actions.start)
        self.size = spaces.flatdim(observations)
        self._space = observations
        self._flatten = spaces.flatten.dispatch(type(observations))
        self._keys = set(observations) if isinstance(observations, spaces.Dict) else set()

    def flattened(self, observation: Any) -> NDArray[Any]:
        """Return the numbers of an observation."""
        # The numbers may come in a dictionary with the mask, whether or not the space says so.
        if isinstance(observation, dict) and _OBSERVATION in observation and self._is_packed(observation):
            observation = observation[_OBSERVATION]
        try:
            flat = np.asarray(self._flatten(self._space, observation))
        except (ValueError, TypeError, LookupError) as error:
            raise UnfitError(
                f"{self.agent} observes {reprlib.repr(observation)}, which does not fit {self._space}"
            ) from error
        if flat.size != self.size:
            raise UnfitError(f"an observation of {flat.size} numbers does not fit {self._space}")
        return flat

    def _is_packed(self, observation: Mapping[str, Any]) -> bool:
        return not self._keys or not self._keys <= observation.keys()

    def legal(self, observation: Any, info: Any) -> list[int] | None:
        """Return the actions in the mask of the observation or the info, or None if neither has one."""
        mask = observation.get(_MASK) if isinstance(observation, dict) else None
        if mask is None and info:
            mask = info.get(_MASK)
        if mask is None:
            return None
        mask = np.asarray(mask).ravel()
        if mask.size != self.actions:
            raise UnfitError(
                f"the {_MASK} of {self.agent} has the length {mask.size}; "
                f"it needs a 0 or a 1 for each of the {self.actions} actions"
            )
        if mask.dtype.kind == "f" and not mask.min() >= 0:  # as in one that is added to logits
            raise UnfitError(f"the {_MASK} of {self.agent} holds {mask.min()}; it needs a 0 or a 1")
        legal: list[int] = mask.nonzero()[0].tolist()
        return legal


def empty_mask(agent: Any) -> str:
    """Return the warning for a decision whose mask allows nothing."""
    return f"{agent} has to act, and its {_MASK} allows nothing, so it takes the first action, as sample does"


def no_mask(observation: Any, info: Any) -> str:
    """Return the warning for a decision that came without a mask."""
    return (
        f"found no {_MASK!r} in the observation ({_contents(observation)}) "
        f"or in the info ({_contents(info)}), so every action counts as legal"
    )


def _contents(value: Any) -> str:
    if not isinstance(value, Mapping):
        return f"of the type {type(value).__name__}"
    return f"with the keys {', '.join(map(repr, value))}" if value else "empty"
