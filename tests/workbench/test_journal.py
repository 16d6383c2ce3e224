import os
import sys
from contextlib import closing

import pytest

from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.corpora.records import Mark, Record
from spacy_ds_wsd.errors import ConfigError, DataError, WsdWarning
from spacy_ds_wsd.workbench.journal import Journal

LINE = '{"text": "a bank", "spans": [{"start": 2, "end": 6, "label": "x"}]}'
RECORD = Record("é\nbank", [Mark(2, 6, ("y",))])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "labels.jsonl"


def labels(path):
    return [record.marks[0].labels[0] for record in read_labelled(path)]


def test_each_change_is_on_disk_at_once(path):
    path.write_text(LINE)  # with no line end, as an editor may leave it
    with closing(Journal(path)) as journal:
        assert len(journal.records) == 1
        journal.append(RECORD)
        assert labels(path) == ["x", "y"]
        journal.pop()
        assert labels(path) == ["x"]
        journal.pop()
        assert path.read_text() == ""


@pytest.mark.parametrize("length", [1, 12, len(LINE) - 1])
def test_a_line_cut_short_by_a_crash_is_dropped(path, length):
    path.write_text(f"{LINE}\n{LINE[:length]}")
    with pytest.warns(WsdWarning, match="unfinished"), closing(Journal(path)) as journal:
        journal.append(RECORD)
    assert labels(path) == ["x", "y"]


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
            journal.append(RECORD)
    assert labels(path) == ["x"]


@pytest.mark.skipif(sys.platform == "win32", reason="the lock needs fcntl")
def test_two_servers_cannot_share_a_file(path):
    with closing(Journal(path)), pytest.raises(ConfigError, match="in use"):
        Journal(path)


def test_only_a_new_file_that_stayed_empty_is_removed(path):
    Journal(path).close()
    assert not path.exists()
    path.touch()
    Journal(path).close()
    assert path.exists()
