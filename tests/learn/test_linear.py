import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.svm import LinearSVC

from spacy_ds_wsd.learn.linear import UNSEEN_MARGIN, fit_ridge, fit_svm, unit


@pytest.mark.parametrize("shape", [(8, 20), (40, 5)])
def test_ridge_matches_scikit_learn(shape):
    rows = np.random.default_rng(0).normal(size=shape)
    rows -= rows.mean(axis=0)
    targets = np.eye(3)[np.arange(len(rows)) % 3]
    weights, biases = fit_ridge(rows, targets, 2.0)
    peer = Ridge(alpha=2.0).fit(rows, targets)
    assert weights == pytest.approx(peer.coef_)
    assert biases == pytest.approx(peer.intercept_)


@pytest.mark.parametrize("seen", [[0, 3], [0, 1, 3]])
def test_each_sense_gets_its_margin_against_the_rest(seen):
    random = np.random.default_rng(0)
    labels = random.choice(seen, 60)
    rows = ((random.random((60, 8)) < 0.3) | (np.arange(8) == labels[:, None])).astype(float)
    weights, biases = fit_svm(csr_array(rows), labels, 4, 0.1, 0)
    margins = rows @ weights.T + biases
    for sense in seen:
        peer = LinearSVC(C=0.1, tol=1e-8).fit(rows, labels == sense)
        assert margins[:, sense] == pytest.approx(peer.decision_function(rows), abs=0.02)
    assert (margins[:, 2] == UNSEEN_MARGIN).all()


def test_a_lone_sense_wins_without_a_classifier():
    weights, biases = fit_svm(csr_array(np.eye(2)), np.array([1, 1]), 3, 0.1, 0)
    assert not weights.any()
    assert biases.argmax() == 1


def test_unit_leaves_zero_rows():
    assert unit(np.array([[3.0, 4.0], [0.0, 0.0]])).tolist() == [[0.6, 0.8], [0, 0]]
