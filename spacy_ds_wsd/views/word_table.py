"""A cache of array rows for each word, in which a batch is looked up with no Python loop."""

import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..evidence.arrays import Ints
from .features import GOLDEN_64

SLOT_BITS = 17


class Found(NamedTuple):
    """Word `i` has the rows `table[firsts[i] : firsts[i] + sizes[i]]`."""

    table: NDArray[Any]
    firsts: Ints
    sizes: Ints


class WordTable:
    """A direct-mapped cache in front of a dict, which has the words that lost their slot.

    It starts afresh once it has more than `limit` rows.
    """

    def __init__(self, width: int, dtype: type, limit: int) -> None:
        self._settings, self._limit = (width, dtype, limit), limit
        self._lock = threading.Lock()
        self.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return WordTable, self._settings

    def clear(self) -> None:
        self._table: NDArray[Any] = np.empty((256, self._settings[0]), self._settings[1])
        self._places: dict[int, tuple[int, int]] = {}
        self._used = 0
        # Each slot's word, first row and size. An empty one has no rows.
        self._slots = np.zeros((1 << SLOT_BITS, 3), dtype=np.int64)

    def __call__(self, ids: Ints, make: Callable[[int], NDArray[Any]]) -> Found:
        """make: from an index into `ids` to that word's rows, of which there is at least one."""
        slots = (ids * GOLDEN_64 >> 64 - SLOT_BITS).view(np.int64)
        ids = ids.view(np.int64)
        with self._lock:
            if self._used > self._limit:
                self.clear()
            found = self._slots.take(slots, axis=0)
            missed = ((found[:, 0] != ids) | (found[:, 2] == 0)).nonzero()[0]
            if len(missed):
                self._slots[slots[missed]] = found[missed] = [
                    (word, *(self._places.get(word) or self._add(word, make(at))))
                    for at, word in zip(missed.tolist(), ids[missed].tolist())
                ]
            return Found(self._table, found[:, 1], found[:, 2])

    def _add(self, word: int, rows: NDArray[Any]) -> tuple[int, int]:
        first, self._used = self._used, self._used + len(rows)
        if self._used > len(self._table):
            self._table = np.resize(self._table, (2 * self._used, self._table.shape[1]))
        self._table[first : self._used] = rows
        return self._places.setdefault(word, (first, len(rows)))
