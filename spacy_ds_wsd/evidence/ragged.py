"""Rows of different lengths, laid end to end in flat arrays."""

from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

Scalar = TypeVar("Scalar", bound=np.generic)


class Ragged:
    """The layout of flat arrays whose row `i` is `flat[..., offsets[i]:offsets[i + 1]]`.

    Reductions run along the last axis, and need every row to be non-empty.
    """

    def __init__(self, sizes: Ints) -> None:
        self.sizes = np.asarray(sizes, dtype=np.intp)
        self.offsets = np.zeros(len(self.sizes) + 1, dtype=np.intp)
        np.add.accumulate(self.sizes, out=self.offsets[1:])  # cumsum's wrapper costs as much
        self.starts = self.offsets[:-1]
        self.total: int = self.offsets.item(-1)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def rows(self) -> Ints:
        """Each element's row."""
        return self.spread(np.arange(len(self)))

    @cached_property
    def slots(self) -> Ints:
        """Each element's place within its row."""
        return np.arange(self.total) - self.spread(self.starts)

    def row(self, index: int) -> slice:
        return slice(int(self.offsets[index]), int(self.offsets[index + 1]))

    def spread(self, by_row: NDArray[Scalar]) -> NDArray[Scalar]:
        """Repeat each row's value for all of its elements."""
        return by_row.repeat(self.sizes, axis=-1)

    def ranges(self, firsts: Ints) -> Ints:
        """Fill each row by counting up from its value in `firsts`."""
        return np.arange(self.total) + self.spread(firsts - self.starts)

    def take(self, rows: Ints) -> tuple["Ragged", Ints]:
        """The layout of some rows, and the flat indices of their elements."""
        taken = Ragged(self.sizes[rows])
        return taken, taken.ranges(self.starts[rows])

    def sum(self, flat: NDArray[Scalar]) -> NDArray[Scalar]:
        return np.add.reduceat(flat, self.starts, axis=-1)

    def max(self, flat: NDArray[Scalar]) -> NDArray[Scalar]:
        return np.maximum.reduceat(flat, self.starts, axis=-1)

    def min(self, flat: NDArray[Scalar]) -> NDArray[Scalar]:
        return np.minimum.reduceat(flat, self.starts, axis=-1)

    def argmax(self, flat: Floats | Ints) -> Ints:
        """The slot of each row's first largest element."""
        return self.min(np.where(flat == self.spread(self.max(flat)), self.slots, self.total))

    def normalise(self, flat: Floats | Ints) -> Floats:
        return flat / self.spread(self.sum(flat))

    def softmax(self, flat: Floats) -> Floats:
        return self.normalise(np.exp(flat - self.spread(self.max(flat))))
