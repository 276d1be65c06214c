"""Gives each table its own stream from the generators that a whole process shares.

Those are the functions of random and numpy.random, PyTorch's default generator, and the sample of a
Gymnasium space. Copying their states at each move would take longer than many a game's move does, so
they are redirected instead.
"""

import random
import sys
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces


class Chance:
    """A state of all the shared generators.

    A space that the game has seeded keeps its own generator, unless this is for an onlooker, like a bot.
    An onlooker must leave the game's chance as it was, or the game would not replay without it.
    """

    current: ClassVar["Chance"]

    def __init__(self, *, onlooker: bool = False) -> None:
        self.onlooker = onlooker
        self.python = random.Random()
        self.numpy = np.random.Generator(np.random.MT19937())
        self._seed = 0
        self._uses = 0

    def start(self, seed: int) -> None:
        """Begin the stream of a seed below 2**32, and use it."""
        self._seed, self._uses = seed, 0
        self.use()
        self.python.seed(seed)
        np.random.seed(seed)

    def use(self) -> None:
        """Make the shared generators go on with this stream."""
        Chance.current = self
        np.random.set_bit_generator(self.numpy.bit_generator)  # type: ignore[no-untyped-call, unused-ignore]
        if "torch" in sys.modules:  # whose generator cannot be redirected, but is quick to seed
            self._uses += 1
            sys.modules["torch"].default_generator.manual_seed(hash((self._seed, self._uses)))


def redirect_shared_generators() -> None:
    """Make them draw from the Chance in use. Call it before importing a game, which may keep a function."""
    Chance.current = Chance()
    for name in random.__all__:
        if hasattr(random.Random, name):
            setattr(random, name, _redirected(name))
    spaces.Space.np_random = property(_generator_of)  # type: ignore[assignment, method-assign]


def _redirected(name: str) -> Callable[..., Any]:
    method = getattr(random.Random, name)
    return lambda *args, **kwargs: method(Chance.current.python, *args, **kwargs)


def _generator_of(space: spaces.Space[Any]) -> np.random.Generator:
    if space._np_random is None or Chance.current.onlooker:
        return Chance.current.numpy
    return space._np_random
