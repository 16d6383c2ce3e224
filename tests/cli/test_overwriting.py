"""No output replaces a file of labels, and any replaces an earlier output."""

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_ds_wsd.corpora.writing import write_table

SPAN = '{"text": "a bank", "spans": [{"start": 2, "end": 6, "label": "x"}]}\n'
LABELS = {
    "a.csv": b"text,label\na [bank],x\n",
    "other headings.csv": b"Satz;Bedeutung\na [bank];x\n",
    "cp1252.csv": "text,label\né [bank],x\n".encode("cp1252"),
    "a.txt": b"text\tlabel\na [bank]\tx\n",
    "a.jsonl": SPAN.encode(),
    "no suffix": SPAN.encode(),
    "a.xml": b'<lexelt item="a"><instance><answer senseid="x"/><context><head>a</head></context>'
    b"</instance></lexelt>",
    "a.gold.key.txt": b"d0.t0 bank%1:14:00::\n",
    "terms.yml": b"PT: [therapy, time]\n",
    "a.key": b"bank.n bank.1 x\n",
}


@pytest.fixture
def tag(cli, sample_model, tmp_path):
    (tmp_path / "notes").write_text("The muddy river bank.\n")
    return lambda *more: cli("tag", tmp_path / "notes", "--model", sample_model, "-o", *more)


def assert_kept(run, path):
    before = path.read_bytes()
    done = run(path)
    assert (done.code, path.read_bytes()) == (1, before)
    assert f"{path} holds labels" in done.err


@pytest.mark.parametrize("name", LABELS)
def test_labels_are_kept(tag, tmp_path, name):
    (tmp_path / name).write_bytes(LABELS[name])
    assert_kept(tag, tmp_path / name)


def test_labels_in_binary_files_are_kept(tag, gold_docs, tmp_path):
    write_table([{"text": "a [bank]", "label": "x"}], ["text", "label"], tmp_path / "a.xlsx")
    DocBin(docs=gold_docs(spacy.blank("en"))).to_disk(tmp_path / "a.spacy")
    assert_kept(tag, tmp_path / "a.xlsx")
    assert_kept(tag, tmp_path / "a.spacy")


def test_a_report_and_a_second_file_replace_no_labels(cli, tag, root, tmp_path):
    for name in ("a.csv", "a.key"):
        (tmp_path / name).write_bytes(LABELS[name])
    data = root / "assets" / "sample.jsonl"
    assert_kept(lambda path: cli("cv", data, "--report", path), tmp_path / "a.csv")
    assert_kept(lambda path: tag(path.with_suffix(".xml")), tmp_path / "a.key")


@pytest.mark.parametrize("suffix", ["txt", "jsonl", "csv", "tsv", "xlsx", "html", "spacy", "xml"])
def test_earlier_output_and_placeholders_are_replaced(tag, tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    path.write_text("old")
    assert [tag(path).code, tag(path).code, tag(path, "--format", "table").code] == [0, 0, 0]
    assert tag(path).code == 0


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("a.jsonl", '"label": "river"', '"label": "finance"'), ("a.csv", "place,", "label,place,")],
)
def test_output_that_someone_has_corrected_is_kept(tag, tmp_path, name, old, new):
    tag(path := tmp_path / name)
    path.write_text(path.read_text().replace(old, new))
    assert_kept(tag, path)
