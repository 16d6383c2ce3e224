"""An append-only log of every answer that a labelling file has held.

Its lines have the labelling file's format, with one more field that describes each span.
A line with no text holds a note, by which a later run goes on exactly where this one stopped.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from ..corpora.records import Mark, Record
from .durable import appending
from .entries import Given, line_of, read_line

_FIELD, _NOTE = "ds_wsd_log", "ds_wsd_note"


@dataclass(frozen=True)
class Logged:
    """labels: None once the answer is taken out.

    corrected: the page replaced an earlier answer, which an old copy of the file may still hold.
    """

    record: Record
    mark: Mark
    labels: Given | None
    corrected: bool = False


class AnswerLog:
    """latest: the last thing logged about each example, by its id. notes: of earlier runs."""

    def __init__(self, answers: Path) -> None:
        self._answers = answers.resolve()
        self.path = self._answers.with_name(f".{self._answers.stem}.log.jsonl")
        lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        # A line that a crash cut short was never called saved.
        records = [one for one in map(read_line, lines) if isinstance(one, Record)]
        self.latest = dict(pair for record in records for pair in _read(record))
        self.notes = [one.fields[_NOTE] for one in records if _NOTE in one.fields]

    @contextmanager
    def adding(self, answers: Mapping[str, Logged]) -> Iterator[None]:
        """They are on disk before the block runs, and stay unless it fails."""
        # As private as the file whose text it repeats.
        mode = self._answers.stat().st_mode & 0o666 if self._answers.exists() else 0o666
        self.path.touch(mode | 0o600)
        with appending(self.path, b"".join(_lines(answers))):
            yield
        self.latest.update(answers)

    def add(self, answers: Mapping[str, Logged]) -> None:
        if answers:
            with self.adding(answers):
                pass

    def note(self, **values: Any) -> None:
        """No answer depends on it, so it is not flushed, and a failure is no error."""
        if self.path.exists():
            with suppress(OSError), self.path.open("ab") as file:
                file.write(line_of(Record("", fields={_NOTE: values})))


def _lines(answers: Mapping[str, Logged]) -> Iterator[bytes]:
    """A document with several answers is written once."""
    for _, group in groupby(answers.items(), lambda pair: id(pair[1].record)):
        marks, notes = [], []
        for name, one in group:
            mark = one.mark if one.labels is None else replace(one.mark, labels=one.labels)
            marks.append(mark)
            flags = {"removed": one.labels is None, "corrected": one.corrected}
            notes.append({"id": name, "at": [mark.start, mark.end], **flags})
        yield line_of(replace(one.record, marks=marks, fields=one.record.fields | {_FIELD: notes}))


def _read(record: Record) -> Iterator[tuple[str, Logged]]:
    marks = {(mark.start, mark.end): mark for mark in record.marks}
    for note in record.fields.pop(_FIELD, ()):
        if mark := marks.get(tuple(note["at"])):
            labels = None if note["removed"] else mark.labels
            yield note["id"], Logged(record, mark, labels, note["corrected"])
