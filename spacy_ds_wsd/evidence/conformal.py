"""Sets of senses that hold the true one at a chosen rate."""

import math

import numpy as np

from .arrays import Floats, Ints

# Below this many expected misses, a group's own quantile is too noisy to use.
MIN_MISSES = 10


def cutoff(true_probs: Floats, coverage: float) -> float:
    """The largest probability that a sense may need, for sets that keep their coverage.

    `true_probs` are those of the true senses of held-out examples. With too few of them to
    rule anything out, the cutoff is 0.
    """
    misses = len(true_probs) + 1 - math.ceil((len(true_probs) + 1) * coverage - 1e-9)
    return float(np.sort(true_probs)[min(misses, len(true_probs)) - 1]) if misses > 0 else 0.0


def cutoffs(true_probs: Floats, groups: Ints, n_groups: int, coverage: float) -> Floats:
    """One cutoff per group. Groups with few examples share one."""
    large = np.bincount(groups, minlength=n_groups) * (1 - coverage) >= MIN_MISSES
    shared = true_probs[~large[groups]]
    result = np.full(n_groups, cutoff(shared, coverage))
    for group in np.flatnonzero(large):
        result[group] = cutoff(true_probs[groups == group], coverage)
    return result
