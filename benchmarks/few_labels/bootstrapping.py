"""Monolingual bootstrapping (Yarowsky 1995): baselines of Niu, Ji and Tan (2005).

`seeds` holds a sense for each labelled example, and `UNKNOWN` for the others.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from spacy_ds_wsd.evidence.arrays import Floats, Ints
from spacy_ds_wsd.learn.bootstrapping import UNKNOWN

# An example joins the labelled ones only if its sense has at least these odds.
MIN_ODDS = 1.5
SMOOTHING = 0.1

# From the labels so far, as a 0/1 matrix (examples, senses), to each example's probabilities.
Classifier = Callable[[Floats], Floats]


def bootstrap(classify: Classifier, seeds: Ints, per_round: int) -> Ints:
    """Add each sense's `per_round` surest examples and refit, until none is sure enough."""
    labels, senses = seeds.copy(), np.arange(seeds.max() + 1)
    while True:
        probs = classify((labels[:, None] == senses).astype(np.float32))
        best, sureness = probs.argmax(axis=1), probs.max(axis=1)
        ready = np.flatnonzero((labels == UNKNOWN) & (sureness > MIN_ODDS / (1 + MIN_ODDS)))
        if not len(ready):
            return np.where(labels == UNKNOWN, best, labels)
        ready = ready[np.argsort(-sureness[ready], kind="stable")]
        for sense in senses:
            labels[ready[best[ready] == sense][:per_round]] = sense


def decision_list(sets: Any) -> Classifier:
    """The one feature that best predicts a sense decides. `sets` is a sparse 0/1 matrix."""
    filled = np.flatnonzero(np.diff(sets.indptr))

    def classify(labels: Floats) -> Floats:
        rules = _rows_to_one(sets.T @ labels + SMOOTHING)
        order = np.argsort(-rules.max(axis=1), kind="stable")
        firsts = np.minimum.reduceat(order.argsort()[sets.indices], sets.indptr[filled])
        probs = np.full(labels.shape, 1 / labels.shape[1])
        probs[filled] = rules[order[firsts]]
        return probs

    return classify


def naive_bayes_ensemble(windows: Sequence[Any]) -> Classifier:
    """The mean posterior of one multinomial Naive Bayes classifier per sparse matrix."""
    from scipy.special import softmax

    def posterior(sets: Any, labels: Floats) -> Floats:
        counts = sets.T @ labels
        rates = _rows_to_one((counts + SMOOTHING).T).T
        # A word that no labelled example has would only favour the sense with the fewest.
        evidence = sets @ (np.log(rates) * counts.any(axis=1, keepdims=True))
        return softmax(evidence + np.log(labels.sum(axis=0) + SMOOTHING), axis=1)

    return lambda labels: np.mean([posterior(sets, labels) for sets in windows], axis=0)


def _rows_to_one(values: Floats) -> Floats:
    return values / values.sum(axis=1, keepdims=True)
