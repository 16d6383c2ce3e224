"""Keeping an output from replacing a file of labels. Our own earlier output may be replaced."""

import os
import warnings
from pathlib import Path
from typing import Any

from ..corpora.all_words import OPENING
from ..corpora.header import Column
from ..corpora.json_values import json_lines
from ..corpora.reading import read_labelled
from ..corpora.streams import open_input
from ..corpora.tables import TableRow, read_table
from ..errors import ConfigError, DataError

# The columns of `tag --format csv`. They are here so that this module knows such a file.
COLUMNS = (
    *("place", "start", "end", "word", "lemma", "sense", "confidence", "ignorance", "context"),
    *("definition", "synonyms"),
)
# Such a file may hold labels even if it cannot be read, as with other headings or encodings.
_DATA_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx", ".spacy", ".xml", ".ann")
_HEAD_BYTES = 1 << 16


def check_holds_no_labels(path: Path | None) -> None:
    if path is None or not path.is_file() or os.path.abspath(path).startswith("/dev/"):
        return
    with path.open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about a file that is only being looked at
        at_risk = head.strip() and not _is_our_output(path, head) and _may_hold_labels(path, head)
    if at_risk:
        raise ConfigError(f"{path} holds labels or other data, which would be lost. Name another.")


def _is_our_output(path: Path, head: bytes) -> bool:
    if head.startswith((b"<!doctype html>", OPENING.encode())):
        return True
    if head.split()[:3] == [b"place", b"word", b"sense"]:
        return True
    try:
        if head.startswith(b"{"):
            return _is_tagged_jsonl(path)
        return _is_tagged_docbin(path) if path.suffix == ".spacy" else _is_tagged_table(path)
    except DataError:
        return False


def _is_tagged_jsonl(path: Path) -> bool:
    """Whether each label is still the model's, which heads `set`, and none was corrected."""
    with open_input(path) as source:
        try:
            return all(
                "bpa" in span and span["label"] in (None, *span["set"][:1])
                for _, document in json_lines(source)
                for span in document["spans"]
            )
        except (KeyError, TypeError):
            return False


def _is_tagged_docbin(path: Path) -> bool:
    """Whether each span's label is the sense that the component left on its first token."""
    for record in read_labelled(path):
        values: dict[Any, Any] = record.doc.user_data if record.doc else {}
        if any((values.get(("._.", "sense", m.start, None)),) != m.labels for m in record.marks):
            return False
    return True


def _is_tagged_table(path: Path) -> bool:
    """A column that someone has added may hold their labels."""
    columns = {name: Column((name,), required=True) for name in ("confidence", "ignorance")}
    with open_input(path) as source:
        first = next(read_table(source, columns), None)
    return first is None or (isinstance(first, TableRow) and first.fields.keys() <= set(COLUMNS))


def _may_hold_labels(path: Path, head: bytes) -> bool:
    name = path.name.lower()
    if name.endswith((".key", ".key.txt")):
        # Ours have one sense an instance, and no lexelt.
        lines = head.splitlines()[:-1] or head.splitlines()
        return ".gold." in name or any(len(line.split()) > 2 for line in lines)
    if name.endswith((".yml", ".yaml")):
        return b":" in head  # an inventory
    problems: list[DataError] = []
    try:
        for record in read_labelled(path, on_problem=problems.append):
            if any(mark.labels for mark in record.marks):
                return True
    except DataError as problem:
        problems.append(problem)
    return bool(problems) and name.endswith(_DATA_SUFFIXES) and _has_structure(head)


def _has_structure(head: bytes) -> bool:
    """A few words on one line are a placeholder, and no data."""
    return len(head) > 40 or len(head.strip().splitlines()) > 1
