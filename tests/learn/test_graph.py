"""Distances, the graph and the solver, against the paper's dense formulas."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, jensenshannon
from sklearn.feature_extraction.text import TfidfTransformer

from spacy_ds_wsd.learn import graph
from spacy_ds_wsd.learn.distances import Metric
from spacy_ds_wsd.learn.entropy import class_entropy, entropy
from spacy_ds_wsd.learn.latent import latent_vectors
from spacy_ds_wsd.learn.linear import unit
from spacy_ds_wsd.learn.propagation import propagate

seeds = st.integers(0, 1000)


def random_sets(seed, size=40):
    """Some features are common and some rare, since the two are multiplied differently."""
    rng = np.random.default_rng(seed)
    sets = rng.random((size, 60)) < np.geomspace(0.6, 0.01, 60)
    sets[np.arange(size), rng.integers(60, size=size)] = True
    return sets[:, sets.any(axis=0)].astype(np.float32)


@given(seeds)
def test_distances_match_scipy(seed):
    sets, rows = random_sets(seed, 24), np.arange(24)
    expected = {
        "cosine": cdist(sets, sets, "cosine"),
        "js": jensenshannon(sets[:, None], sets[None], base=2, axis=2) ** 2,
    }
    for name, distances in expected.items():
        metric = Metric(csr_array(sets), name)
        np.testing.assert_allclose(metric(rows), distances, atol=1e-5)
        np.testing.assert_allclose(metric(rows[:3], rows[5:9]), distances[:3, 5:9], atol=1e-5)


def test_idf_and_vectors_take_their_shares():
    sets = random_sets(0)
    tfidf = TfidfTransformer(smooth_idf=False).fit(sets)
    weighted = sets * (tfidf.idf_ - 1)
    vectors = unit(np.random.default_rng(0).random((len(sets), 4)))
    metric = Metric(csr_array(sets), "cosine", idf=True, vectors=vectors * 0.3**0.5, share=0.3)
    expected = 0.7 * cdist(weighted, weighted, "cosine") + 0.3 * cdist(vectors, vectors, "cosine")
    np.testing.assert_allclose(metric(np.arange(len(sets))), expected, atol=1e-5)


@pytest.mark.parametrize("cells", [1, 300, 10_000])
def test_blocks_of_any_size_give_the_graph_of_either_neighbour(monkeypatch, cells):
    monkeypatch.setattr(graph, "BLOCK_CELLS", cells)
    vectors = unit(np.random.default_rng(0).random((40, 5)))
    metric = Metric(csr_array((40, 0)), "cosine", vectors=vectors, share=1)
    distances = cdist(vectors, vectors, "cosine")
    near = (distances + 9 * np.eye(40)).argsort(axis=1).argsort(axis=1) < 3
    edges = graph.nearest_neighbours(metric, 3).toarray()
    np.testing.assert_allclose(edges, distances * (near | near.T), atol=1e-5)


def test_examples_with_nothing_in_common_are_not_joined():
    sets = csr_array(np.array([[1, 0], [1, 0], [0, 1], [0, 0]], dtype=np.float32))
    edges = graph.nearest_neighbours(Metric(sets, "cosine"), 10)
    assert sorted(zip(*edges.nonzero())) == [(0, 1), (1, 0)]


def test_sigma_is_the_mean_distance_across_senses():
    distances = np.array([[0, 0.1, 0.4], [0.1, 0, 0.8], [0.4, 0.8, 0]])
    assert graph.bandwidth(distances, np.array([0, 0, 1])) == pytest.approx(0.6)
    assert graph.bandwidth(distances, np.zeros(3, int)) == 1


@given(seeds, st.integers(1, 6), st.floats(0.3, 1))
def test_the_solver_matches_the_closed_form(seed, k, sigma):
    edges = graph.nearest_neighbours(Metric(csr_array(random_sets(seed)), "js"), k)
    labels = np.zeros((40, 4))
    labels[range(5), [0, 1, 2, 0, 1]] = 1
    result = propagate(graph.affinities(edges, sigma), labels)

    _, islands = connected_components(edges)
    reached = np.isin(islands, islands[:5])
    free = np.flatnonzero(reached)[5:]
    weights = np.exp(-((edges.toarray() / sigma) ** 2)) * (edges.toarray() > 0)
    moves = weights / weights.sum(axis=0).clip(1e-30)
    moves /= moves.sum(axis=1, keepdims=True).clip(1e-30)
    expected = np.linalg.solve(np.eye(len(free)) - moves[np.ix_(free, free)], moves[free] @ labels)
    np.testing.assert_allclose(result[free], expected, atol=1e-3)
    assert (result[:5] == labels[:5]).all()
    assert not result[~reached].any()


def test_labels_cross_a_long_chain():
    chain = csr_array(np.eye(500, k=1) + np.eye(500, k=-1))
    ends = np.zeros((500, 2))
    ends[0, 0] = ends[-1, 1] = 1
    np.testing.assert_allclose(propagate(chain, ends)[:, 1], np.linspace(0, 1, 500), atol=1e-4)


def test_entropy_follows_dash_and_liu():
    matrix = np.random.default_rng(0).random((5, 7))
    similar = np.exp(np.log(0.5) / matrix.mean() * matrix)
    expected = -(similar * np.log(similar) + (1 - similar) * np.log(1 - similar)).sum()
    assert entropy(matrix) == pytest.approx(expected)
    assert entropy(np.zeros((2, 2))) == 0


def test_class_entropy_is_that_of_the_mean_distances():
    distances = np.array([[0, 0.2, 0.4], [0.2, 0, 0.8], [0.4, 0.8, 0]])
    means = np.array([[0.1, 0.6], [0.6, 0]])
    assert class_entropy(distances, np.array([0, 0, 3])) == pytest.approx(entropy(means))


def test_latent_vectors_join_examples_that_share_no_feature():
    topic = np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0], [1, 0, 1], [1, 1, 1]], dtype=np.float32)
    vectors = latent_vectors(csr_array(np.kron(np.eye(2), topic)), 2)
    assert vectors[0] @ vectors[1] > 0.5 > -0.5 > vectors[0] @ vectors[5]
