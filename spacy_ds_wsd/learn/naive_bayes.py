"""Naive Bayes over sets of features, for many lemmas at once."""

import numpy as np

from ..evidence.arrays import Arrays, Ints
from ..evidence.ragged import Ragged
from .table import run_lengths, weight_table

# Stands in for the count of a sense that has no example.
UNSEEN_COUNT = 0.1


def fit_naive_bayes(
    keys: Ints, examples: Ragged, senses: Ints, frames: Ragged, smoothing: float | None
) -> Arrays:
    """Fit log P(c | features) = bias[c] + known features · per_feature[c] + Σ table[f, c].

    keys: each example's (lemma, feature) keys, laid out by `examples`.
    senses: each example's sense id, in an inventory laid out by `frames`.
    smoothing: with None, as Le, Huynh and Shimazu have it: P(f | c) = count(f, c) / count(c),
        or 1 / N for a zero count. With μ, each sense gets μ more examples at the lemma's
        overall rate: P(f | c) = (count(f, c) + μ P(f)) / (count(c) + μ).
    """
    sense_counts = np.bincount(senses, minlength=frames.total)
    lemma_counts = frames.spread(frames.sum(sense_counts))
    packed = keys.astype(np.uint64) << 32 | examples.spread(senses).astype(np.uint64)
    packed.sort()
    pairs, counts = run_lengths(packed)
    pair_keys, pair_senses = pairs >> 32, (pairs & 0xFFFFFFFF).astype(np.intp)
    if smoothing is None:
        weights = np.log(counts * (lemma_counts / np.maximum(sense_counts, 1))[pair_senses])
        per_feature = np.zeros(frames.total)
    else:
        by_key = Ragged(run_lengths(pair_keys)[1])
        rates = by_key.spread(by_key.sum(counts)) / lemma_counts[pair_senses]
        weights = np.log1p(counts / (smoothing * rates))
        per_feature = np.log(smoothing / (sense_counts + smoothing))
    return {
        **weight_table(pair_keys, frames.slots[pair_senses], weights, ordered=True),
        "bias": np.log(np.maximum(sense_counts, UNSEEN_COUNT)).astype(np.float32),
        "per_feature": per_feature.astype(np.float32),
    }
