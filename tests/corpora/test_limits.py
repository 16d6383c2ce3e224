import gzip
import json
import zipfile
import zlib

import pytest

from spacy_ds_wsd.corpora import limits
from spacy_ds_wsd.corpora.reading import read_texts
from spacy_ds_wsd.errors import DataError

BODY = "<corpus><instance><context><head>{}</head></context></instance></corpus>"


def refused(path, cause):
    with pytest.raises(DataError, match=cause):
        list(read_texts(path))


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.csv", "a.xml"])
def test_long_documents_are_read_up_to_the_limit(save, monkeypatch, name):
    text = "word " * 1_000_000 + "end"
    content = {
        "a.txt": text,
        "a.jsonl": json.dumps({"text": text}),
        "a.csv": f"text,id\n{text},1",
        "a.xml": BODY.format(text),
    }
    path = save(name, content[name])
    assert [record.text == text for record in read_texts(path)] == [True]
    monkeypatch.setattr(limits, "MAX_RECORD", 100_000)
    refused(path, f"{name}:[12]: .*limit of 100,000")


def test_an_open_quote_does_not_swallow_a_large_file(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD", 1000)
    refused(save("a.csv", 'text,id\n"open,1\n' + "more,2\n" * 1000), ":2: .*quote left open")


@pytest.mark.parametrize("depth", [101, 100_000])
def test_nesting(save, depth):
    refused(save("a.jsonl", '{"text": "", "a": ' + "[" * depth + "]" * depth + "}"), "nested")
    refused(save("a.xml", "<a>" * depth), "nested")
    refused(save("b.xml", BODY.format("<a>" * depth)), "nested")


def test_entities(save):
    other = save("other.txt", "private")
    for declaration in (
        '[<!ENTITY a "ha"><!ENTITY e "&a;&a;&a;">]',
        f'[<!ENTITY e SYSTEM "{other.as_uri()}">]',
        f'[<!ENTITY % e SYSTEM "{other.as_uri()}">%e;]',
        f'SYSTEM "{save("a.dtd", "<!ENTITY e >").as_uri()}"',
    ):
        content = f"<!DOCTYPE corpus {declaration}>" + BODY.format("&e;")
        refused(save("a.xml", content), ":1: XML entities are not expanded")


def test_files_that_unpack_too_far(save, tmp_path, monkeypatch):
    data = b"a" * 30_000_000
    refused(save("a.txt.gz", data), "500 times")
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", data)
    refused(tmp_path / "a.xlsx", "500 times")
    monkeypatch.setattr(limits, "MAX_WHOLE_FILE", 1_000_000)
    refused(save("a.spacy", zlib.compress(data)), "limit of 1,000,000")


def test_a_bomb_is_refused_before_its_first_line_is_handed_on(tmp_path):
    (path := tmp_path / "empty.txt.gz").write_bytes(gzip.compress(b"\n" * 30_000_000))
    with pytest.raises(DataError, match="unpacks to more than"):
        next(read_texts(path))
