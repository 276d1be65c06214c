"""Answers to the program's questions, which are decisions for agents that are Python functions."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import IllegalActionError
from ._options import Act, Game

Layout = Sequence[tuple[np.dtype[Any], tuple[int, ...]]]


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
    layout: Layout = [
        (np.dtype("<f8"), ()),
        (np.dtype("<f4"), (game.observation_size,)),
        (np.dtype("<i4"), ()),
        (np.dtype(np.bool_), (len(game.actions),)),
    ]
    (dice, observations, numbers, masks), heard = split(body[8:], int(body[:8].view("<u8")[0]), layout)
    numbers = np.minimum(numbers, len(agents) - 1)
    actions = np.empty(len(numbers), np.int64)
    for number, act in enumerate(agents):
        rows = np.flatnonzero(numbers == number)
        if act is None or not len(rows):
            continue
        seen = observations if len(rows) == len(numbers) else observations[rows]
        events = () if heard is None else ([heard[row] for row in rows],)
        actions[rows] = _choose(act(seen, masks[rows], *events), masks[rows], dice[rows], name_of(act))
    return actions


def _choose(said: Any, masks: NDArray[np.bool_], dice: NDArray[np.float64], name: str) -> NDArray[Any]:
    """Return the legal actions that a function chose, or gave the probabilities of."""
    said = np.asarray(said.detach().cpu() if hasattr(said, "detach") else said)  # as from PyTorch
    if said.shape == masks.shape and said.dtype.kind == "f":
        sums = np.where(masks, said, 0).cumsum(axis=1, dtype=np.float64)
        if not (np.all(said >= 0) and np.all(np.isfinite(sums[:, -1]) & (sums[:, -1] > 0))):
            raise ValueError(f"{name} must give probabilities: none negative, and some for a legal action")
        drawn: NDArray[Any] = (sums > dice[:, None] * sums[:, -1:]).argmax(axis=1)
        return drawn
    if said.shape != dice.shape or said.dtype.kind not in "iu":
        raise ValueError(
            f"{name} returned {said.dtype} {said.shape}; it must return {len(dice)} integers, "
            f"or probabilities of the shape {masks.shape}"
        )
    known = (said >= 0) & (said < masks.shape[1])
    if not (legal := known & masks[np.arange(len(said)), said * known]).all():
        raise IllegalActionError(f"{name} chose action {said[legal.argmin()]}, which its mask does not allow")
    return said  # type: ignore[no-any-return]
