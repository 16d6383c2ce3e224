import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from spacy_ds_wsd.evidence.ragged import Ragged

tables = st.lists(st.lists(st.integers(-3, 3), min_size=1, max_size=5), min_size=1, max_size=6)


@given(tables)
def test_reductions_match_a_loop_over_rows(rows):
    layout, flat = Ragged([len(row) for row in rows]), np.concatenate(rows)
    for name in ("sum", "max", "min", "argmax"):
        assert getattr(layout, name)(flat).tolist() == [getattr(np, name)(row) for row in rows]
    assert layout.softmax(flat) == pytest.approx(np.concatenate([softmax(row) for row in rows]))


@given(tables, st.data())
def test_taking_rows_keeps_their_order_and_repeats(rows, data):
    chosen = data.draw(st.lists(st.integers(0, len(rows) - 1)))
    taken, flat = Ragged([len(row) for row in rows]).take(np.array(chosen, dtype=int))
    values = np.concatenate(rows)[flat]
    assert [values[taken.row(i)].tolist() for i in range(len(taken))] == [rows[i] for i in chosen]
