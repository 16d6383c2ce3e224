import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd.training.folds import assign_folds, link

examples = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=1, max_size=60)


@given(examples, st.integers(2, 10))
def test_a_group_stays_in_one_fold_and_no_fold_is_needlessly_empty(pairs, n_folds):
    senses, groups = np.array(pairs).T
    folds = assign_folds(senses, groups, n_folds, 0)
    assert len(set(zip(groups, folds))) == len(set(groups))
    assert len(set(folds)) == min(n_folds, len(set(groups)))


@given(st.lists(st.integers(0, 3), min_size=1, max_size=60), st.integers(2, 10))
def test_each_sense_is_spread_evenly(senses, n_folds):
    senses = np.array(senses)
    folds = assign_folds(senses, np.arange(len(senses)), n_folds, 0)
    for sense in set(senses):
        assert np.ptp(np.bincount(folds[senses == sense], minlength=n_folds)) <= 1


def test_the_seed_decides_the_folds():
    first, same, other = (assign_folds(np.zeros(50), np.arange(50), 5, s) for s in (1, 1, 2))
    assert (first == same).all()
    assert (first != other).any()


def test_links_are_transitive_and_none_links_nothing():
    groups = link(["a", "a", "b", "c", "d"], [None, "x", "x", None, None])
    assert groups.tolist() == [0, 0, 0, 1, 2]
