import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd.evidence.conformal import cutoff, cutoffs


@given(st.integers(1, 80), st.sampled_from([0.5, 0.8, 0.9, 0.95, 0.99]))
def test_leaving_each_example_out_covers_the_rate_and_no_more(size, coverage):
    probs = np.random.default_rng(size).random(size)
    covered = sum(probs[i] >= cutoff(np.delete(probs, i), coverage) for i in range(size))
    assert coverage * size - 1e-6 <= covered < coverage * size + 1


def test_large_groups_have_their_own_cutoff_and_small_ones_share():
    hard, easy, small = np.linspace(0, 0.5, 999), np.linspace(0.5, 1, 999), np.linspace(0.2, 1, 19)
    groups = np.repeat([0, 1, 2, 3], [999, 999, 10, 9])
    found = cutoffs(np.concatenate([hard, easy, small]), groups, 5, 0.95)
    assert found == pytest.approx([hard[49], easy[49], 0.2, 0.2, 0.2])
