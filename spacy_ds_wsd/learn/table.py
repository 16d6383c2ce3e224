"""Sparse weights of hashed (lemma, feature) keys, which score a whole batch in one pass."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.ragged import Ragged

# Up to this many queries, one binary search costs less than the rounds of probing.
FEW_QUERIES = 512


class Lookup(NamedTuple):
    scores: Floats  # per sense: the sum of its weights
    hits: Ints  # per sense: how many of the keys have a weight for it
    known: Ints  # per target: how many of its keys are in the table


class WeightTable:
    """Maps each sorted 32-bit key to a few (sense slot, weight) pairs."""

    def __init__(self, arrays: Arrays) -> None:
        self.keys = arrays["keys"]
        self.pairs = Ragged(arrays["sizes"])
        self.slots = arrays["slots"]
        self.weights = arrays["weights"].astype(np.float32, copy=False)
        if (len(self.pairs), self.pairs.total) != (len(self.keys), len(self.weights)):
            raise ValueError("a table's keys and weights differ in number")
        # The last key stops every probe.
        self._stopped = np.append(self.keys, np.uint32(0xFFFFFFFF))

    @staticmethod
    def build(keys: Ints, slots: Ints, weights: Floats, *, ordered: bool = False) -> Arrays:
        """The arrays of a table with one weight for each (key, slot)."""
        if not ordered:
            order = np.argsort(keys, kind="stable")
            keys, slots, weights = keys[order], slots[order], weights[order]
        distinct, sizes = run_lengths(keys)
        return {
            "keys": distinct.astype(np.uint32),
            "sizes": sizes.astype(np.uint16),
            "slots": slots.astype(np.uint16),
            "weights": weights.astype(np.float32),
        }

    @cached_property
    def _buckets(self) -> tuple[int, Ints]:
        """Keys are uniform hashes, so their top bits say where to start looking."""
        bits = min(len(self.keys).bit_length() + 1, 26)
        sizes = np.bincount(self.keys >> (32 - bits), minlength=1 << bits)
        return 32 - bits, (sizes.cumsum() - sizes).astype(np.int32)

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Which of `keys` are in the table, and their entries."""
        if len(keys) <= FEW_QUERIES:
            entries = self.keys.searchsorted(keys)
        else:
            shift, starts = self._buckets
            entries = starts.take(keys >> shift).astype(np.intp)
            behind = (self._stopped.take(entries) < keys).nonzero()[0]
            while len(behind):
                further = entries.take(behind) + 1
                entries[behind] = further
                behind = behind.compress(self._stopped.take(further) < keys.take(behind))
        found = ((self._stopped.take(entries) == keys) & (entries < len(self.keys))).nonzero()[0]
        return found, entries.take(found)

    def score(self, keys: Ints, targets: Ints, frames: Ragged) -> Lookup:
        """Look up the keys of a batch, where `keys[i]` is a feature of `targets[i]`."""
        found, entries = self.find(keys)
        targets = targets.take(found)
        pairs, flat = self.pairs.take(entries)
        senses = pairs.spread(frames.starts.take(targets)) + self.slots.take(flat)
        weights = self.weights.take(flat)
        # A key that collides with another lemma's can name a slot that this frame lacks.
        inside = senses < pairs.spread(frames.offsets.take(targets + 1))
        if not inside.all():
            senses, weights = senses[inside], weights[inside]
        return Lookup(
            np.bincount(senses, weights, frames.total).astype(float, copy=False),
            np.bincount(senses, minlength=frames.total),
            np.bincount(targets, minlength=len(frames)),
        )


def run_lengths(ordered: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    first = np.ones(len(ordered), dtype=bool)
    first[1:] = ordered[1:] != ordered[:-1]
    starts = np.flatnonzero(first)
    return ordered[starts], np.diff(starts, append=len(ordered))
