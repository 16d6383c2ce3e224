import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.naive_bayes import MultinomialNB

from benchmarks.few_labels.bootstrapping import (
    SMOOTHING,
    bootstrap,
    decision_list,
    naive_bayes_ensemble,
)
from spacy_ds_wsd.learn.bootstrapping import UNKNOWN, bootstrap_neighbours


@pytest.mark.parametrize("make", [decision_list, lambda sets: naive_bayes_ensemble([sets])])
def test_labels_reach_examples_that_share_no_feature_with_a_seed(make):
    chain = np.eye(4, 5) + np.eye(4, 5, k=1)
    seeds = np.array([0, UNKNOWN, UNKNOWN, UNKNOWN, 1, UNKNOWN, UNKNOWN, UNKNOWN])
    labels = bootstrap(make(csr_array(np.kron(np.eye(2), chain))), seeds, 1)
    assert labels.tolist() == [0] * 4 + [1] * 4


def test_each_round_adds_the_surest_of_each_sense():
    probs = np.array([1, 0, 0.7, 0.9, 0.2, 0.1, 0.55])
    rounds = []

    def classify(labels):
        rounds.append(np.flatnonzero(labels.any(axis=1)).tolist())
        return np.stack([probs, 1 - probs], axis=1)

    labels = bootstrap(classify, np.array([0, 1, *[UNKNOWN] * 5]), 1)
    assert rounds == [[0, 1], [0, 1, 3, 5], [0, 1, 2, 3, 4, 5]]
    assert labels.tolist() == [0, 1, 0, 0, 1, 1, 0]


def test_one_strong_rule_outranks_two_weaker_ones():
    sets = np.array([[1, 0, 0], [1, 0, 0], [0, 1, 1], [0, 0, 0], [1, 1, 1]])
    labels = np.array([[1, 0], [1, 0], [0, 1], [0, 0], [0, 0]])
    probs = decision_list(csr_array(sets))(labels)
    assert probs[3:, 0] == pytest.approx([0.5, (2 + SMOOTHING) / (2 + 2 * SMOOTHING)])


def test_the_ensemble_averages_scikit_learns_posteriors():
    rng = np.random.default_rng(0)
    windows, labels = [rng.integers(2, size=(30, n)) for n in (4, 9)], np.arange(30) % 3
    models = [MultinomialNB(alpha=SMOOTHING).fit(sets, labels) for sets in windows]
    expected = np.mean([m.predict_proba(sets) for m, sets in zip(models, windows)], axis=0)
    classify = naive_bayes_ensemble([csr_array(sets) for sets in windows])
    np.testing.assert_allclose(classify(np.eye(3)[labels]), expected)


@given(st.integers(0, 1000))
def test_neighbours_follow_the_papers_description(seed):
    points = np.random.default_rng(seed).random((15, 2))
    distances, known = cdist(points, points), {0: 0, 1: 1, 2: 1}
    seeds = np.array([known.get(at, UNKNOWN) for at in range(15)])
    while pairs := [(distances[a, b], a, b) for a in known for b in range(15) if b not in known]:
        gap, source, added = min(pairs)
        if gap >= distances[0, 1:3].min():
            break
        known[added] = known[source]
    expected = [known[min(known, key=lambda other: distances[at, other])] for at in range(15)]
    assert bootstrap_neighbours(distances, seeds).tolist() == expected
