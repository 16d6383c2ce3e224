"""Whatever the bytes, a reader gives sound records or raises DataError."""

import gzip
import json
from contextlib import suppress

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.corpora.reading import read_labelled, read_texts
from spacy_ds_wsd.corpora.writing import write_table
from spacy_ds_wsd.errors import DataError
from spacy_ds_wsd.outputs import OutputFile

JSONL = b'{"text": "a bank", "spans": [{"start": 2, "end": 6, "label": "x"}]}\n'
SEEDS = {
    "a.jsonl": JSONL * 2,
    "a.json": b"[" + JSONL + b"," + JSONL + b"]",
    "a.jsonl.gz": gzip.compress(JSONL, mtime=0),
    "a.csv": b'text,label,word,start,end\n"a, bank",x,bank,3,7\na [bank],y,,,\n',
    "a.tsv": b'text\tlabel\tword\n"a bank\tx\tbank\na [bank]"\ty\t\n',
    "a.txt": b"one\ntwo\n",
    "a.pos": b'<?xml version="1.0" encoding="utf-8"?><lexelt item="a-n"><instance><context>'
    b'<wf pos="X">a</wf> b <head><wf>c</wf></head></context></instance></lexelt>',
    "a.xml": b'<corpus><text><sentence><wf pos=".">a</wf><instance id="t">b</instance>'
    b"</sentence></text></corpus>",
}
INVENTORIES = {
    "a.yml": b'a:\n  forms: [b]\n  senses:\n    x: {definition: "d", cues: [c]}\n    y:\n',
    "a.json": b'{"terms": [{"term": "a", "senses": [{"label": "x", "cues": ["c"]}]}]}',
    "a.csv": b"term,sense,cues\na,x,c\n,y,\n",
}
PIECES = [bytes([byte]) for byte in b"\"',\t\r\n\0[]{}<>&:-*!%9 \xff"] + [b"\\ud800", b"\\U9", b""]
edits = st.lists(
    st.tuples(
        st.integers(0, 9999), st.integers(0, 6), st.sampled_from(PIECES) | st.binary(max_size=3)
    ),
    min_size=1,
    max_size=4,
)
names = st.sampled_from(
    [
        *("text", "spans", "start", "end", "label", "labels", "data", "annotations", "result"),
        *("value", "choices", "taxonomy", "sense", "id", "start_offset", "answer", "accept"),
    ]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 7) | st.floats() | st.just("a bank") | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=5),
    max_leaves=12,
)


def edited(data, changes):
    for at, size, piece in changes:
        at %= len(data) + 1
        data = data[:at] + piece + data[at + size :]
    return data


def check(path):
    for read in (read_labelled, read_texts):
        with suppress(DataError):
            for record in read(path, on_problem=lambda _: None):
                record.text.encode()
                for mark in record.marks:
                    assert 0 <= mark.start < mark.end <= len(record.text)
                    assert all(label and isinstance(label, str) for label in mark.labels)


@pytest.fixture(scope="module")
def seeds(tmp_path_factory):
    workbook = tmp_path_factory.mktemp("seeds") / "a.xlsx"
    write_table([{"text": "a [bank]", "label": "x"}], ["text", "label"], OutputFile(workbook))
    doc = spacy.blank("en")("a bank")
    doc.spans["senses"] = [Span(doc, 1, 2, "x")]
    return SEEDS | {"a.xlsx": workbook.read_bytes(), "a.spacy": DocBin(docs=[doc]).to_bytes()}


@pytest.mark.parametrize("name", [*SEEDS, "a.xlsx", "a.spacy"])
@given(edits)
def test_damaged_files(tmp_path, seeds, name, changes):
    (tmp_path / name).write_bytes(edited(seeds[name], changes))
    check(tmp_path / name)


@given(st.dictionaries(names, values), values)
def test_json_of_any_shape(save, fields, value):
    span = {"start": 2, "end": 6, "labels": value} | fields
    documents = [fields, {"text": "a bank", "spans": [span]}, {"text": "a bank", "label": [span]}]
    documents.append({"data": {"text": "a bank"}, "annotations": value})
    documents.append({"data": {"text": "a bank"}, "annotations": [{"result": [{"value": span}]}]})
    documents += [{"text": "a bank", "label": [[2, 6, "x"], value]}, {"text": "a bank"} | fields]
    check(save("a.jsonl", "\n".join(map(json.dumps, documents))))


@given(edits)
def test_damaged_brat(save, changes):
    save("a.txt", "a\r\nbank")
    check(save("a.ann", edited(b"T1\tx 0 1;2 6\ta bank\nA1\tSense T1 y\n", changes)))


@pytest.mark.parametrize("name", INVENTORIES)
@given(edits)
def test_damaged_inventories(save, name, changes):
    with suppress(DataError):
        terms = read_inventory(save(name, edited(INVENTORIES[name], changes)))
        assert all(term.lemma and term.senses for term in terms)
