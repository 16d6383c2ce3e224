import numpy as np
import pytest
from scipy.special import softmax

from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.learn.pooling import fit_weights

DEFAULTS = np.array([0.5, 0.5])


def fitted(true_weights, sizes):
    """Weights fitted to labels drawn from softmax(Σ β · score), with each group's own β."""
    random = np.random.default_rng(0)
    groups = np.repeat(np.arange(len(sizes)), sizes)
    scores = random.normal(0, 2, (2, len(groups), 3))
    probs = softmax(np.einsum("ns,snc->nc", np.array(true_weights)[groups], scores), axis=1)
    labels = (probs.cumsum(axis=1) < random.random((len(groups), 1))).sum(axis=1)
    frames = Ragged(np.full(len(groups), 3))
    return fit_weights(scores.reshape(2, -1), frames, labels, groups, len(sizes), DEFAULTS)


def test_each_large_group_recovers_its_weights():
    truth = np.array([[1.0, 0.2], [0.1, 0.8]])
    assert fitted(truth, [4000, 4000]) == pytest.approx(truth, abs=0.07)


def test_a_misleading_source_gets_no_negative_weight():
    assert 0 < fitted([[1.0, -1.0]], [1000])[0, 1] < 0.01


def test_small_and_empty_groups_follow_the_pooled_weights():
    large, small, empty = fitted([[1.0, 0.2], [0.0, 2.0], [0, 0]], [3000, 2, 0])
    assert empty == pytest.approx(large, abs=0.02)
    assert small == pytest.approx(large, abs=0.25)


def test_no_data_gives_the_defaults():
    nothing = np.zeros(0, dtype=int)
    weights = fit_weights(np.zeros((2, 0)), Ragged(nothing), nothing, nothing, 2, DEFAULTS)
    assert weights.tolist() == [[0.5, 0.5]] * 2
