import pytest

from spacy_ds_wsd import DataError, train
from spacy_ds_wsd.corpora.options import ReadOptions

ROWS = "{},label\nthe river [bank],river\nthe savings [bank],money\n"


@pytest.mark.parametrize(
    ("header", "name", "raw"),
    [("quote", "raw.txt", "a river bank\n"), ("text", "raw.csv", "id,quote\n1,a river bank\n")],
)
def test_a_column_can_be_named_for_the_labels_or_the_raw_text(tmp_path, header, name, raw):
    (labels := tmp_path / "labels.csv").write_text(ROWS.format(header))
    (tmp_path / name).write_text(raw)
    nlp = train(labels, unlabelled=tmp_path / name, options=ReadOptions(text_column="quote"))
    assert nlp("the river bank")[2]._.sense == "river"


def test_a_column_that_the_only_file_lacks_is_an_error(tmp_path):
    (labels := tmp_path / "labels.csv").write_text(ROWS.format("text"))
    with pytest.raises(DataError, match="quote"):
        train(labels, options=ReadOptions(text_column="quote"))


@pytest.mark.parametrize("option", ["text_column", "group_column", "sheet"])
def test_a_name_that_fits_neither_file_is_refused(tmp_path, option):
    (labels := tmp_path / "labels.csv").write_text(ROWS.format("text"))
    (raw := tmp_path / "raw.csv").write_text("id,text,quote\n1,wrong,a river bank\n")
    with pytest.raises(DataError, match=f"{option.replace('_', '-')} qoute: neither .*raw.csv"):
        train(labels, unlabelled=raw, options=ReadOptions(**{option: "qoute"}))


def test_a_fault_in_the_named_column_is_not_read_from_another(tmp_path):
    (labels := tmp_path / "labels.csv").write_text("quote,text,label\nno target,a [bank],river\n")
    (raw := tmp_path / "raw.txt").write_text("a river bank\n")
    with pytest.raises(DataError, match=r"labels\.csv:2: the row has no target"):
        train(labels, unlabelled=raw, options=ReadOptions(text_column="quote"))
