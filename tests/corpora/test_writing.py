import io

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_ds_wsd.corpora.reading import read_labelled, read_texts
from spacy_ds_wsd.corpora.records import Mark, Record
from spacy_ds_wsd.corpora.writing import write_jsonl, write_table
from spacy_ds_wsd.errors import DataError
from spacy_ds_wsd.outputs import OutputFile

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " =1"]
AWKWARD = [*FORMULAS, "'=1", "'tis", "01", "#N/A", "_x000D_", "a\r\nb", "a\tb\nc", " ", '"', "\x01"]


def test_jsonl_round_trips(save):
    marks = [Mark(0, 1, ("a",), "é", "NOUN", "t0"), Mark(2, 3, ("a", "b")), Mark(4, 5)]
    stream = io.StringIO()
    write_jsonl([Record("é\nb\u2028c", marks, group="d1", fields={"n": [1]})], stream)
    (record,) = read_labelled(save("a.jsonl", stream.getvalue()))
    assert (record.text, record.marks, record.group) == ("é\nb\u2028c", marks, "d1")
    assert record.fields == {"n": [1], "doc": "d1"}


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), max_size=4))
@example(AWKWARD)
def test_cells_read_back_unchanged(tmp_path, suffix, texts):
    rows = [{"text": text, "copy": text, "n": -1.5} for text in texts]
    write_table(rows, ["text", "copy", "n"], OutputFile(tmp_path / f"a{suffix}"))
    found = [(record.text, record.fields) for record in read_texts(tmp_path / f"a{suffix}")]
    assert found == [(text, {"copy": text, "n": "-1.5"}) for text in texts]


def test_cells_are_never_formulas(tmp_path, capsys):
    write_table([{"=a": "=1+1", "b": -2}, {"b": "@x"}], ["=a", "b"], None)
    assert capsys.readouterr().out == "'=a,b\r\n'=1+1,-2\r\n,'@x\r\n"
    write_table([{"=a": text} for text in FORMULAS], ["=a"], OutputFile(tmp_path / "a.xlsx"))
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}


def test_xlsx_refuses_to_cut_a_cell_short(tmp_path):
    with pytest.raises(DataError, match="Write CSV"):
        write_table([{"text": "a" * 40_000}], ["text"], OutputFile(tmp_path / "a.xlsx"))
    assert not list(tmp_path.iterdir())
