"""Finding many hashed keys at once."""

from functools import cached_property

import numpy as np

from ..evidence.arrays import Ints

# Up to this many queries, one binary search costs less than the rounds of probing.
FEW_QUERIES = 400


class KeyIndex:
    """Over sorted, evenly spread, unsigned keys."""

    def __init__(self, keys: Ints) -> None:
        self.missing = len(keys)
        # The last key stops every probe.
        self._keys = np.append(keys, np.array(np.iinfo(keys.dtype).max, keys.dtype))

    @cached_property
    def _buckets(self) -> tuple[int, Ints]:
        """A key's top bits say where to start looking."""
        bits = min(self.missing.bit_length() + 1, 26)
        shift = 8 * self._keys.itemsize - bits
        sizes = np.bincount((self._keys[:-1] >> shift).astype(np.intp), minlength=1 << bits)
        return shift, (sizes.cumsum() - sizes).astype(np.int32)

    def __call__(self, queries: Ints) -> Ints:
        """Each query's place among the keys, or `missing`, which is one past the last."""
        if len(queries) <= FEW_QUERIES:
            places = self._keys.searchsorted(queries)
        else:
            shift, starts = self._buckets
            places = starts.take((queries >> shift).astype(np.intp)).astype(np.intp)
            behind = (self._keys.take(places) < queries).nonzero()[0]
            while len(behind):
                further = places.take(behind) + 1
                places[behind] = further
                behind = behind.compress(self._keys.take(further) < queries.take(behind))
        return np.where(self._keys.take(places) == queries, places, self.missing)
