"""Writes the observations of a whole request in one go, which takes less time than one by one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._protocol import Message, UnfitError

_MOST_NUMBERS = 80_000  # that wait to be written, so that they stay in the processor's cache


class Inputs:
    """A policy's inputs: a seat's observation, filled up with 0 to the longest, and then a 1 at the seat."""

    def __init__(self, size: int, players: int) -> None:
        self._size = size
        self._players = players
        self._rows = np.zeros((min(256, 1 + _MOST_NUMBERS // (size + players)), size + players), np.float32)
        self._places = [(row[:size], row[size:].data) for row in self._rows]  # quicker than indexing
        self._answers: list[Message] = []

    def parts(self, encoding: str) -> list[Message]:
        """Return the observation's entry in a description."""
        return [
            {"name": "observation", "size": self._size, "encoding": encoding},
            {"name": "seat", "size": self._players, "encoding": "1 at the seat's number"},
        ]

    def add(self, answer: Message, observation: NDArray[Any], seat: int) -> Message:
        """Copy a flat observation, for write to put into the answer. Return that."""
        if len(self._answers) == len(self._places):
            self.write()
        numbers, seats = self._places[len(self._answers)]
        if len(observation) == self._size:
            numbers[...] = observation
        else:
            numbers.fill(0)
            numbers[: len(observation)] = observation
        seats[seat] = 1
        self._answers.append(answer)
        return answer

    def write(self) -> None:
        """Complete the answers that have been added since the last call."""
        answers, self._answers = self._answers, []
        if not answers:
            return
        rows = self._rows[: len(answers)]
        nonzero = rows != 0
        bits = np.packbits(nonzero, axis=1).tobytes().hex()
        width = len(bits) // len(answers)
        for answer, start in zip(answers, range(0, len(bits), width), strict=True):
            answer["bits"] = bits[start : start + width]
        if np.count_nonzero(rows == 1) != np.count_nonzero(nonzero):
            _write_values(answers, rows, nonzero)
        rows[:, self._size :] = 0


def _write_values(answers: list[Message], rows: NDArray[np.float32], nonzero: NDArray[np.bool_]) -> None:
    """Add the values to each answer that has any but 0 and 1."""
    values = rows[nonzero]
    if not np.isfinite(values).all():
        raise UnfitError("an observation is not finite")
    whole = (values == values.round()).all() and abs(values).max() < 2**31
    numbers = (values.astype(np.int32) if whole else values).tolist()  # which are much quicker to write
    start = 0
    for answer, end in zip(answers, nonzero.sum(axis=1).cumsum().tolist(), strict=True):
        own = numbers[start:end]
        if own.count(1) != len(own):
            answer["values"] = own
        start = end
