import numpy as np
import pytest

from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.learn.index import FEW_QUERIES, KeyIndex
from spacy_ds_wsd.learn.table import weight_table
from spacy_ds_wsd.lexicon.inventory import Inventory
from spacy_ds_wsd.predictors.tables import SparseTable, SparseTables
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.features import Features, View, lemma_salts
from spacy_ds_wsd.views.tokens import Tokens


class Given(View):
    """Each target's keys, as a table holds them."""

    def __init__(self, keys, lemmas):
        layout = Ragged([len(row) for row in keys])
        flat = np.array([key for row in keys for key in row], dtype=np.uint32)
        self.features = Features(layout, flat - layout.spread(lemma_salts(np.array(lemmas))))

    def __call__(self, contexts):
        return self.features


def scored(tables, lemmas):
    """Lemma 0 has two senses, and lemma 1 has three."""
    places, inventory = np.arange(len(lemmas)), Inventory.from_senses({"a": "12", "b": "123"})
    contexts = Contexts(Tokens([]), places, places + 1, np.array(lemmas), inventory)
    return SparseTables(tables).score(contexts)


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
    arrays = weight_table(np.array([7, 5, 7]), np.array([0, 1, 2]), np.array([1.0, 2.0, 4.0]))
    said = scored([SparseTable([Given([[7, 5, 6], [7]], [0, 1])], arrays)], [0, 1])
    assert said.values.tolist() == [[1, 2, 1, 0, 4]]
    assert said.support[0] == pytest.approx([1 / 3, 1 / 3, 1, 0, 1])


def test_tables_score_together_as_they_do_alone():
    random, lemmas = np.random.default_rng(0), [1, 0, 1, 1]
    # Few keys, so that views and tables share them.
    views = [Given([random.permutation(9)[:4] for _ in lemmas], lemmas) for _ in range(2)]
    tables = []
    for chosen in (views[:1], views[1:], views):
        keys, slots = np.divmod(random.permutation(27)[:12], 3)
        tables.append(SparseTable(chosen, weight_table(keys, slots, random.normal(size=12))))
    together = scored(tables, lemmas)
    for row, table in enumerate(tables):
        for stacked, alone in zip(together, scored([table], lemmas)):
            assert stacked[row].tolist() == pytest.approx(alone[0].tolist())
