import io
import json
import sys

import pytest
import spacy
from spacy.tokens import DocBin, Span

from spacy_ds_wsd.corpora.reading import ReadOptions, read_labelled, read_texts
from spacy_ds_wsd.corpora.records import Mark
from spacy_ds_wsd.errors import DataError, WsdWarning

BANK = {"text": "By the bank.", "spans": [{"start": 7, "end": 11, "label": "river"}]}
LINE = json.dumps(BANK) + "\n"


def with_spans(*spans, **fields):
    spans = [{"start": 7, "end": 11, **span} for span in spans]
    return json.dumps({"text": BANK["text"], "spans": spans, **fields}) + "\n"


def test_jsonl(save):
    path = save("a.jsonl", "\n" + with_spans({"label": "x", "lemma": "b", "pos": "NOUN"}, doc=0))
    (record,) = read_labelled(path)
    assert record.marks == [Mark(7, 11, ("x",), "b", "NOUN")]
    assert (record.place, record.group, record.fields) == (f"{path}:2", "0", {"doc": 0})


@pytest.mark.parametrize(
    ("spans", "labels"),
    [
        ([{}], ()),
        ([{"label": None}], ()),
        ([{"label": ""}], ()),
        ([{"label": []}], ()),
        ([{"label": 0}], ("0",)),
        ([{"label": ["a", "b"]}], ("a", "b")),
        ([{"label": "a"}, {"label": "b"}, {"label": "a"}], ("a", "b")),
        ([{"label": "a", "start": 6}], ("a",)),
        ([{"label": "a", "answer": "reject"}, {"label": "b", "answer": "accept"}], ("b",)),
    ],
)
def test_labels(save, spans, labels):
    (record,) = read_labelled(save("a.jsonl", with_spans(*spans)))
    assert record.marks == [Mark(7, 11, labels)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops\n", "not valid JSON"),
        ("[1]\n", "expected a JSON object"),
        ('{"text": 3}\n', "--text-column"),
        (with_spans({"end": 99}), "7-99"),
        (with_spans({"start": True}), "whole number"),
        (with_spans({"label": {}}), "must be a string"),
        (with_spans({"text": "river"}), "cover 'bank', not 'river'"),
        ('{"text": "café"}\n', "--encoding"),
    ],
)
def test_a_bad_record_is_raised_or_set_aside(save, line, cause):
    path = save("a.jsonl", LINE + line + LINE, "cp1252")
    with pytest.raises(DataError, match=f"a.jsonl:2: .*{cause}"):
        list(read_labelled(path))
    problems = []
    assert len(list(read_labelled(path, on_problem=problems.append))) == 2
    assert len(problems) == 1


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.jsonl.gz", LINE, "utf-8"),
        ("A.JSONL", "\ufeff" + LINE.replace("\n", "\r\n"), "utf-8"),
        ("a.jsonl", LINE, "utf-16"),
        ("a.json", json.dumps([BANK], indent=2), "utf-8"),
        ("a.json", json.dumps(BANK, indent=2), "utf-8"),
        ("a.json", LINE, "utf-8"),
        ("data", LINE, "utf-8"),
    ],
)
def test_ways_to_save_json(save, targets, name, content, encoding):
    records = read_labelled(save(name, content, encoding), ReadOptions(encoding))
    assert targets(records) == [("bank", "river")]


def test_prodigy(save, targets):
    lines = [with_spans({"label": "a"}, answer=answer) for answer in ("accept", "reject", "ignore")]
    lines.append(with_spans({}, answer="accept", accept=["b"]))
    found = targets(read_labelled(save("a.jsonl", "".join(lines))))
    assert found == [("bank", "a"), ("bank",), ("bank",), ("bank", "b")]


@pytest.mark.parametrize("start", [2, 3])  # in characters, and as a browser counts
def test_label_studio(save, targets, start):
    region = {"start": start, "end": start + 4, "text": "bank", "labels": ["river"]}
    annotations = [
        {"result": [{"value": region}, {"type": "relation"}]},
        {"was_cancelled": True, "result": [{"value": {**region, "labels": ["no"]}}]},
    ]
    tasks = [
        {"id": 1, "data": {"text": "😀 bank"}, "annotations": annotations},
        {"id": 2, "text": "😀 bank", "label": [region]},
    ]
    assert targets(read_labelled(save("a.json", json.dumps(tasks)))) == [("bank", "river")] * 2
    cell = json.dumps([region]).replace('"', '""')
    table = f'annotation_id,label,text\n1,"{cell}",😀 bank\n2,,none\n'
    assert targets(read_labelled(save("a.csv", table))) == [("bank", "river")]


def test_docbin(tmp_path):
    doc = spacy.blank("en")("By the banks.")
    doc[2].tag_ = "NNS"
    doc.spans["senses"] = [Span(doc, 2, 3, label, span_id="bank") for label in ("a", "b")]
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    (record,) = read_labelled(tmp_path / "a.spacy")
    assert record.marks == [Mark(7, 12, ("a", "b"), "bank")]
    assert record.doc[2].tag_ == "NNS"


def test_plain_text_keeps_blank_lines(save):
    records = read_texts(save("a.txt", "\ufeffone\r\n\r\nt\u2028wo\x0c\nthree"))
    assert [record.text for record in records] == ["one", "", "t\u2028wo\x0c", "three"]


@pytest.mark.parametrize(
    ("data", "texts"),
    [
        ('\n{"text": "a"}\n{"text": "b"}\n', ["a", "b"]),
        ('\n{"other": 1}\nb\n', ["", '{"other": 1}', "b"]),
        ("{braces} first\n", ["{braces} first"]),
        ("<b>markup</b>\n", ["<b>markup</b>"]),
        ("", []),
    ],
)
def test_standard_input(monkeypatch, data, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data.encode())))
    assert [record.text for record in read_texts("-")] == texts


def test_standard_input_streams(monkeypatch):
    data = io.BytesIO(b"a line\n" * 100_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(data))
    assert next(read_texts("-")).place == "<stdin>:1"
    assert data.tell() < 100_000


def test_a_folder_of_notes_has_one_document_a_file(save, tmp_path):
    save("b/two.txt", "two\nlines")
    save("a.txt", "one")
    save("c.jsonl", LINE)
    for name in (".DS_Store", "README.md", "scan.pdf"):
        save(name, b"\xff")
    with pytest.warns(WsdWarning, match=r"skipped 1 .*scan\.pdf"):
        records = list(read_texts(tmp_path))
    assert [record.text for record in records] == ["one", "two\nlines", "By the bank."]
    assert (records[1].group, records[1].fields) == ("b/two.txt", {"file": "b/two.txt"})


def test_a_folder_of_labelled_files(save, targets, tmp_path):
    with pytest.raises(DataError, match="no file to read"):
        list(read_labelled(tmp_path))
    save("a.jsonl", LINE)
    save("b.csv", "text,label\na [bank],money\n")
    assert targets(read_labelled(tmp_path)) == [("bank", "river"), ("bank", "money")]


def test_surrogates_and_nuls_reach_spacy_safely(save):
    line = r'{"text": "\ud800\u0000 \ud83d\ude00", "note": ["\uDFFF"]}'
    (record,) = read_texts(save("a.jsonl", line))
    assert (record.text, record.fields) == ("\ufffd\0 😀", {"note": ["\ufffd"]})
    assert spacy.blank("en")(record.text).text == record.text


def test_files_that_cannot_be_read(save, tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(b"not gzip")
    for path, options, cause in [
        (tmp_path / "none.txt", ReadOptions(), "No such file"),
        (tmp_path / "a.txt.gz", ReadOptions(), "damaged"),
        (save("a.txt", "a\nb", "utf-16"), ReadOptions(), "a.txt:1: .*--encoding"),
        (save("b.txt", "a"), ReadOptions("klingon"), "not a known encoding"),
        (save("a.xls", "a"), ReadOptions(), "Save it as xlsx"),
        (save("a.spacy", "a"), ReadOptions(), "not a readable"),
    ]:
        with pytest.raises(DataError, match=cause):
            list(read_texts(path, options, on_problem=print))
