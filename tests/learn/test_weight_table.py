import numpy as np
import pytest

from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.learn.index import FEW_QUERIES, KeyIndex
from spacy_ds_wsd.learn.table import WeightTable


@pytest.mark.parametrize("n_keys", [0, 1, 3000])
@pytest.mark.parametrize("n_queries", [10, 2 * FEW_QUERIES])
def test_the_index_agrees_with_a_dict(n_keys, n_queries):
    random = np.random.default_rng(0)
    keys = np.unique(random.integers(0, 2**32, n_keys, dtype=np.uint32))
    others = random.integers(0, 2**32, n_queries, dtype=np.uint32)
    queries = np.concatenate([keys[:n_queries], others, np.array([0, 2**32 - 1], np.uint32)])
    places = {key: place for place, key in enumerate(keys.tolist())}
    assert KeyIndex(keys)(queries).tolist() == [places.get(q, len(keys)) for q in queries.tolist()]


def test_a_weight_never_lands_in_another_targets_frame():
    arrays = WeightTable.build(np.array([7, 5, 7]), np.array([0, 1, 2]), np.array([1.0, 2.0, 4.0]))
    keys = np.array([7, 5, 6, 7], dtype=np.uint32)
    scores, hits, known = WeightTable(arrays).score(keys, np.array([0, 0, 0, 1]), Ragged([2, 3]))
    assert scores.tolist() == [1, 2, 1, 0, 4]
    assert hits.tolist() == [1, 1, 1, 0, 1]
    assert known.tolist() == [2, 1]
