import json
import os
from contextlib import closing

import pytest

from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.corpora.records import Mark, Record
from spacy_ds_wsd.errors import ConfigError, DataError
from spacy_ds_wsd.workbench.entries import Edit, example_id
from spacy_ds_wsd.workbench.journal import Journal

LINE = '{"text": "a bank", "spans": [{"start": 2, "end": 6, "label": "x"}]}'
MARK = Mark(2, 6)
ANSWER = Edit(example_id("é\nbank", MARK), Record("é\nbank"), MARK, None, ("y",))


@pytest.fixture
def path(flask, tmp_path):
    return tmp_path / "labels.jsonl"


def labels(path):
    return [record.marks[0].labels[0] for record in read_labelled(path)]


def test_each_change_is_on_disk_at_once(path):
    path.write_text(LINE)  # with no line end, as an editor may leave it
    with closing(Journal(path)) as journal:
        assert len(journal.records) == 1
        journal.apply([ANSWER])
        assert labels(path) == ["x", "y"]
        journal.apply([ANSWER.reversed()])
        assert path.read_text() == f"{LINE}\n"


def relabel(journal, index):
    name, entry = list(journal.entries.items())[index]
    journal.apply([Edit(name, entry.record, entry.mark, entry.mark.labels, ("z",))])


def test_a_change_keeps_all_else(path):
    spans = [{"start": 0, "end": 1, "label": "x", "by": "me"}, {"start": 2, "end": 6, "label": "x"}]
    document, odd = {"spans": spans, "text": "b bank"}, f"\ufeff  {LINE}\r\n\r\n".encode()
    path.write_bytes(odd + json.dumps(document).encode())
    with closing(Journal(path)) as journal:
        relabel(journal, 2)
    spans[1]["label"] = "z"
    assert json.loads(path.read_bytes().removeprefix(odd)) == document


@pytest.mark.parametrize(
    "more", [{"label": [[2, 6, "x"]]}, {"spans": [{"start": 2, "end": 6}], "answer": "reject"}]
)
def test_a_line_of_another_tool_can_be_changed(path, more):
    path.write_text(json.dumps({"text": "a bank", **more}))
    with closing(Journal(path)) as journal:
        relabel(journal, 0)
    assert labels(path) == ["z"]


def test_a_line_broken_meanwhile_is_reported_and_kept(path):
    path.write_text(f"{LINE}\n")
    with closing(Journal(path)) as journal:
        path.write_text(f"{LINE}\n{{oops")
        journal.refresh()
        journal.apply([ANSWER])
        assert "labels.jsonl:2: not valid JSON" in journal.problems[0]
        assert len(path.read_text().splitlines()) == 3
        path.write_text(LINE, "utf-16")
        journal.refresh()
        with pytest.raises(DataError, match="not saved"):
            journal.apply([ANSWER])


@pytest.mark.parametrize("length", [1, 12, len(LINE) - 1])
def test_an_unfinished_last_line_is_reported_and_kept(path, length):
    path.write_text(f"{LINE}\n{LINE[:length]}")
    with closing(Journal(path)) as journal:
        journal.apply([ANSWER])
        assert "labels.jsonl:2: not valid JSON" in journal.problems[0]
        assert [one.mark.labels for one in journal.entries.values()] == [("x",), ("y",)]
    assert path.read_text("utf-8").splitlines()[:2] == [LINE, LINE[:length]]


def test_an_answer_on_a_broken_line_is_not_saved_twice(path):
    path.write_text(f"{LINE}\n")
    with closing(Journal(path)) as journal:
        journal.apply([ANSWER])
        path.write_bytes(path.read_bytes().replace(b'"y"', b'"y'))
        journal.refresh()
        with pytest.raises(DataError, match="Mend the file"):
            journal.apply([ANSWER])


def test_the_log_outlasts_a_crash_and_is_as_private_as_the_file(path):
    path.touch(0o600)
    with closing(Journal(path)) as journal:
        journal.rescue.write_text('{"text": "cut sh')
        journal.apply([ANSWER])
    path.write_text("")
    with closing(Journal(path)) as journal:
        assert [(one.id, one.after) for one in journal.missing] == [(ANSWER.id, ("y",))]
        journal.rescue.unlink()
        journal.apply(journal.missing)
        assert journal.rescue.stat().st_mode == path.stat().st_mode


def test_a_document_is_logged_once_and_its_answers_come_back(path):
    spans = [{"start": 0, "end": 1, "label": "x"}, {"start": 2, "end": 6, "label": "y"}]
    path.write_text(json.dumps({"text": "b bank", "spans": spans, "doc": "d"}))
    Journal(path).close()
    path.unlink()
    with closing(Journal(path)) as journal:
        assert len(journal.rescue.read_text().splitlines()) == 1
        journal.apply(journal.missing)
    assert labels(path) == ["x", "y"]
    assert [record.fields for record in read_labelled(path)] == [{"doc": "d"}] * 2


def test_removing_a_repeated_line_loses_nothing(path):
    path.write_text(f"{LINE}\n" * 2)
    Journal(path).close()
    path.write_text(LINE)
    with closing(Journal(path)) as journal:
        assert journal.missing == []


def test_some_other_file_is_left_as_it_is(path):
    path.write_text("my notes")
    with pytest.raises(DataError, match=r"labels\.jsonl:1"):
        Journal(path)
    assert path.read_text() == "my notes"
    with pytest.raises(ConfigError, match="JSONL"):
        Journal(path.with_suffix(".csv"))


def test_a_full_disk_leaves_no_trace(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path.write_text(f"{LINE}\n")
    with closing(Journal(path)) as journal:
        monkeypatch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            journal.apply([ANSWER])
    assert labels(path) == labels(journal.rescue) == ["x"]


def test_two_servers_cannot_share_a_file(path):
    with closing(Journal(path)):
        path.unlink()  # as an editor does that replaces it
        with pytest.raises(ConfigError, match="in use"):
            Journal(path)


def test_only_a_new_file_that_stayed_empty_is_removed(path):
    Journal(path).close()
    assert not list(path.parent.iterdir())
    path.touch()
    Journal(path).close()
    assert path.exists()
