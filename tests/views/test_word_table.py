import pickle
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd.views import word_table
from spacy_ds_wsd.views.word_table import WordTable

IDS = st.sampled_from([0, 1, 2, 3, 70, 2**63, 2**64 - 1, *range(10**15, 10**15 + 20)])


def rows_of(word):
    return np.full((1 + word % 3 * 100, 2), word, dtype=np.uint64)


@given(st.lists(st.lists(IDS, max_size=20), max_size=6), st.sampled_from([150, 10**6]))
def test_each_word_gets_its_own_rows_though_slots_collide_and_the_table_fills(batches, limit):
    with patch.object(word_table, "SLOT_BITS", 2):
        known = WordTable(2, np.uint64, limit)
        for words in batches:
            ids = np.array(words, dtype=np.uint64)
            table, firsts, sizes = known(ids, lambda at, words=words: rows_of(words[at]))
            found = [table[first : first + size].tolist() for first, size in zip(firsts, sizes)]
            assert found == [rows_of(word).tolist() for word in words]


def test_a_word_is_made_once_and_no_pickle_keeps_it():
    known, made = WordTable(2, np.uint64, 1000), []
    for table in (known, known, pickle.loads(pickle.dumps(known))):
        table(np.array([6, 6], dtype=np.uint64), lambda at: made.append(at) or rows_of(6))
    assert made == [0, 0]
