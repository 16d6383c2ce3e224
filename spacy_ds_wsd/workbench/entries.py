"""The answers in the lines of a labelling file, and the changes that can be made to them."""

import hashlib
import io
import json
from contextlib import suppress
from dataclasses import dataclass, replace

from ..corpora.json_values import parse_json
from ..corpora.options import ReadOptions
from ..corpora.records import Mark, Record
from ..corpora.regions import Task, task_records
from ..corpora.spans import VERDICT_FIELDS, read_document
from ..corpora.writing import write_jsonl
from ..errors import DataError

# Every excerpt of a document has this many characters around its target, where they exist.
_NEAR_CHARS = 30

Given = tuple[str, ...]  # an answer's labels; none for a skip


@dataclass(frozen=True)
class Entry:
    """One answer or skip. `line` counts from 0."""

    record: Record
    mark: Mark
    line: int


@dataclass(frozen=True)
class Edit:
    """A change to one entry. None stands for its absence from the file."""

    id: str
    record: Record
    mark: Mark
    before: Given | None
    after: Given | None

    def reversed(self) -> "Edit":
        return replace(self, before=self.after, after=self.before)


def example_id(text: str, mark: Mark) -> str:
    """Names an occurrence by its content, so that the name outlasts restarts and outside edits."""
    return f"{surroundings_id(text, mark)}-{digest(f'{mark.start} {mark.end} {text}'.encode())}"


def surroundings_id(text: str, mark: Mark) -> str:
    """The first part of `example_id`, which a document shares with its excerpt."""
    return digest(text[max(mark.start - _NEAR_CHARS, 0) : mark.end + _NEAR_CHARS].encode())


def digest(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def read_line(line: bytes) -> Record | DataError:
    try:
        text = line.decode("utf-8-sig")
        if not text.strip():
            return Record("")
        found = read_document(parse_json(text), "", ReadOptions(), labelled=True)
        return next(task_records([found], None)) if isinstance(found, Task) else found
    except UnicodeDecodeError:
        return DataError("the text is not valid UTF-8")
    except DataError as problem:
        return problem


def line_of(record: Record) -> bytes:
    fields = {name: one for name, one in record.fields.items() if name not in VERDICT_FIELDS}
    stream = io.StringIO()
    write_jsonl([replace(record, fields=fields)], stream)
    return stream.getvalue().encode()


def relabelled(line: bytes, mark: Mark, labels: Given) -> bytes:
    """The line with other labels for one mark, and all else that it holds."""
    record = read_line(line)
    assert isinstance(record, Record)
    marks = [
        replace(one, labels=labels) if one.start == mark.start and one.end == mark.end else one
        for one in record.marks
    ]
    document = parse_json(line.decode("utf-8-sig"))
    with suppress(KeyError, TypeError):
        for span in document["spans"]:
            if (span["start"], span["end"]) == (mark.start, mark.end):
                span["label"] = labels[0] if len(labels) == 1 else list(labels) or None
    patched = json.dumps(document, ensure_ascii=False).encode() + b"\n"
    # A line in another tool's shape keeps its labels elsewhere, and is restated in ours.
    check = read_line(patched)
    is_right = isinstance(check, Record) and check.marks == marks
    return patched if is_right else line_of(replace(record, marks=marks))
