"""Sparse weights of hashed keys, as a model stores them."""

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints

TABLE_SHAPES = {
    "keys": "keys < any",
    "sizes": "keys < any",
    "slots": "pairs < any",
    "weights": "pairs",
}


def weight_table(keys: Ints, slots: Ints, weights: Floats, *, ordered: bool = False) -> Arrays:
    """From one weight for each (key, sense slot): sorted 32-bit keys, each with `sizes` pairs."""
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


def run_lengths(ordered: Ints) -> tuple[Ints, Ints]:
    """The distinct values of a sorted array, and how often each occurs."""
    first = np.ones(len(ordered), dtype=bool)
    first[1:] = ordered[1:] != ordered[:-1]
    starts = np.flatnonzero(first)
    return ordered[starts], np.diff(starts, append=len(ordered))
