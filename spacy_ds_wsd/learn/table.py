"""Sparse weights of hashed (lemma, feature) keys, which score a whole batch in one pass."""

from typing import NamedTuple

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.ragged import Ragged
from .index import KeyIndex

TABLE_SHAPES = {
    "keys": "keys < any",
    "sizes": "keys < any",
    "slots": "pairs < any",
    "weights": "pairs",
}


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
        self.index = KeyIndex(self.keys)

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

    def find(self, keys: Ints) -> tuple[Ints, Ints]:
        """Which of `keys` are in the table, and their entries."""
        entries = self.index(keys)
        found = (entries < self.index.missing).nonzero()[0]
        return found, entries.take(found)

    def score(self, keys: Ints, targets: Ints, frames: Ragged) -> Lookup:
        """Look up the keys of a batch, where `keys[i]` is a feature of `targets[i]`."""
        found, entries = self.find(keys)
        if not len(found):
            nothing = np.zeros(frames.total, dtype=np.intp)
            return Lookup(np.zeros(frames.total), nothing, nothing[: len(frames)])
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
