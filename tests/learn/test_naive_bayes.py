"""The table of counts, against the formulas written out example by example."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.learn.naive_bayes import fit_naive_bayes
from spacy_ds_wsd.predictors.tables import SparseTable
from tests.learn.test_weight_table import Given, scored

feature_sets = st.sets(st.integers(0, 8), max_size=5)


def posterior(examples, labels, query, smoothing):
    known = [f for f in query if any(f in example for example in examples)]
    scores = []
    for sense in range(3):
        own = [example for example, label in zip(examples, labels) if label == sense]
        chance = len(own) / len(examples)
        for feature in known:
            count = sum(feature in example for example in own)
            if smoothing is None:
                chance *= count / len(own) if count else 1 / len(examples)
            else:
                rate = np.mean([feature in example for example in examples])
                chance *= (count + smoothing * rate) / (len(own) + smoothing)
        scores.append(chance)
    return np.array(scores) / sum(scores)


@pytest.mark.parametrize("smoothing", [None, 0.5, 10.0])
@given(examples=st.lists(feature_sets, min_size=3, max_size=12), query=feature_sets)
def test_posteriors_match_the_formula(smoothing, examples, query):
    labels = np.arange(len(examples)) % 3
    # Another lemma comes first, with two senses and one feature of its own.
    keys = np.array([99, *(key for example in examples for key in example)], dtype=np.uint32)
    layout = Ragged([1, *map(len, examples)])
    arrays = fit_naive_bayes(keys, layout, np.append(1, 2 + labels), Ragged([2, 3]), smoothing)
    (scores,) = scored([SparseTable([Given([sorted(query)], [1])], arrays)], [1]).values
    assert softmax(scores) == pytest.approx(posterior(examples, labels, query, smoothing), abs=1e-5)
