"""Answers to the program's questions, which are decisions for agents that are Python functions."""

import itertools
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import IllegalActionError
from ._options import Act, Game

Layout = Sequence[tuple[np.dtype[Any], tuple[int, ...]]]

_TOLERANCE = 0.01  # of a sum of probabilities, as for an exec: agent


def split(body: NDArray[np.uint8], rows: int, layout: Layout) -> tuple[list[Any], Any]:
    """Return the arrays that lie one after another in a reply, and the JSON after them, or None."""
    arrays: list[Any] = []
    offset = 0
    for kind, shape in layout:
        arrays.append(array := np.ndarray((rows, *shape), kind, body, offset))
        offset += array.nbytes
    return arrays, json.loads(body[offset:].tobytes()) if offset < len(body) else None


def name_of(act: Act) -> str:
    """Return what a result or an error calls a function."""
    return str(getattr(act, "__name__", type(act).__name__))


def answer(body: NDArray[np.uint8], game: Game, agents: Sequence[Act | None]) -> NDArray[np.int64]:
    """Return the actions for a question. The last agent also stands for any that are numbered after it."""
    count, filled = body[:16].view("<u8").tolist()
    (places, values), _ = split(
        body[16 : 16 + 8 * filled], filled, [(np.dtype("<u4"), ()), (np.dtype("<f4"), ())]
    )
    observations = np.zeros((count, game.observation_size), np.float32)
    observations.ravel()[places.astype(np.intp)] = values
    layout: Layout = [
        (np.dtype("<f8"), ()),
        (np.dtype("<i4"), ()),
        (np.dtype(np.bool_), (len(game.actions),)),
    ]
    (dice, numbers, masks), heard = split(body[16 + 8 * filled :], count, layout)
    numbers = np.minimum(numbers, len(agents) - 1)
    actions = np.empty(len(numbers), np.int64)
    for number, act in enumerate(agents):
        if act is None or not (own := numbers == number).any():
            continue
        rows = slice(None) if own.all() else own  # which copies nothing
        events = () if heard is None else (list(itertools.compress(heard, own)),)
        said = act(observations[rows], masks[rows].copy(), *events)
        actions[rows] = _choose(said, masks[rows], dice[rows], name_of(act))
    return actions


def _choose(said: Any, masks: NDArray[np.bool_], dice: NDArray[np.float64], name: str) -> NDArray[Any]:
    """Return the legal actions that a function chose, or gave the probabilities of."""
    if hasattr(said, "detach"):  # as from PyTorch, whose bfloat16 NumPy lacks
        said = said.detach().cpu()
        said = said.float() if said.is_floating_point() else said
    said = np.asarray(said)
    if said.shape == masks.shape and said.dtype.kind == "f":
        return _draw(said, masks, dice, name)
    if said.shape != dice.shape or said.dtype.kind not in "iu":
        raise ValueError(
            f"{name} returned {said.dtype} {said.shape}; it must return {len(dice)} integers, "
            f"or probabilities of the shape {masks.shape}"
        )
    known = (said >= 0) & (said < masks.shape[1])
    if not (legal := known & masks[np.arange(len(said)), said * known]).all():
        raise IllegalActionError(f"{name} chose action {said[legal.argmin()]}, which its mask does not allow")
    return said  # type: ignore[no-any-return]


def _check_sums(rows: NDArray[Any], name: str) -> None:
    """Refuse rows that do not sum to 1 even with their illegal actions, as scores do not."""
    totals = rows.sum(axis=1, dtype=np.float64)
    wrong = totals[~(abs(totals - 1) <= _TOLERANCE)]
    if wrong.size:
        raise ValueError(
            f"{name} returned a row that sums to {wrong[0]:.4g}, and probabilities must sum to 1; "
            "of scores, return the softmax or the best legal action"
        )


def _draw(
    weights: NDArray[Any], masks: NDArray[np.bool_], dice: NDArray[np.float64], name: str
) -> NDArray[Any]:
    """Draw an action in each row. Few are legal, so those of all rows are laid end to end."""
    legal = np.flatnonzero(masks)
    bounds = legal.searchsorted(np.arange(len(masks) + 1) * masks.shape[1])
    chances = weights.ravel()[legal].astype(np.float64)
    sums = np.add.reduceat(chances, bounds[:-1])
    if not (chances.min() >= 0 and sums.min() > 0 and sums.max() < np.inf):
        raise ValueError(f"{name} must give probabilities: none negative, and some for a legal action")
    _check_sums(weights[abs(sums - 1) > _TOLERANCE], name)
    running = (chances / sums.repeat(np.diff(bounds))).cumsum()  # so row i runs from i to i + 1
    picks = running.searchsorted(np.arange(len(masks)) + dice, "right").clip(bounds[:-1], bounds[1:] - 1)
    return legal[picks] % masks.shape[1]  # type: ignore[no-any-return]
