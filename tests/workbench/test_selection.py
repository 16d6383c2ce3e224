import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from spacy_ds_wsd.workbench.selection import choose, doubt

# Three rows of one kind, two of another, and an oddity.
KINDS = csr_array(np.eye(3)[[0, 0, 0, 1, 1, 2]])
NONE = np.zeros(6, dtype=bool)


def test_the_common_kind_comes_first_then_another_and_the_oddity_last():
    order = list(choose(KINDS, np.ones(6), NONE, ~NONE))
    assert (order[0], order[1], order[-1]) == (0, 3, 5)


def test_doubt_decides_within_a_kind():
    assert next(choose(KINDS, np.array([0.2, 1, 0.2, 0.2, 0.2, 0.2]), NONE, ~NONE)) == 1


def test_a_label_steers_away_from_its_kind():
    labelled = np.arange(6) == 0
    assert next(choose(KINDS, np.ones(6), labelled, ~labelled)) == 3


def test_a_narrow_margin_ignorance_and_conflict_each_add_doubt():
    sure, *others = doubt(*np.array([[1.0, 0, 0], [0.5, 0, 0], [1, 0.5, 0], [1, 0, 0.5]]).T)
    assert 0 < sure < min(others)


@given(st.integers(0, 10_000), st.integers(1, 20))
def test_each_open_row_comes_exactly_once(seed, size):
    rng = np.random.default_rng(seed)
    features, is_open = csr_array((rng.random((size, 6)) < 0.3) * 1.0), rng.random(size) < 0.7
    order = choose(features, rng.random(size), ~is_open, is_open)
    assert sorted(order) == np.flatnonzero(is_open).tolist()
