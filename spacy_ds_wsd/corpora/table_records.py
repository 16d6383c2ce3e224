"""Tables in which a row is a text, with or without one labelled target."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ..errors import DataError
from . import label_studio
from .header import Column
from .json_values import parse_json
from .locate import could_be_form, fold, locate
from .marks import check_offsets
from .offsets import from_bytes
from .options import ReadOptions
from .records import Mark, Record
from .regions import Task
from .spans import GROUP_FIELDS, read_document
from .streams import Input
from .tables import TableRow, read_table

_NAMES = {
    "text": ("text", "sentence", "context", "example", "content", "body", "review", "note"),
    "label": ("label", "sense", "labels", "sense label", "sense id", "meaning", "class", "gold"),
    "word": ("word", "target", "target word", "term", "token", "keyword", "abbreviation"),
    "start": ("start", "start char", "char start", "start offset", "begin", "offset"),
    "end": ("end", "end char", "char end", "end offset", "stop"),
    "lemma": ("lemma", "headword"),
    "group": (*GROUP_FIELDS, "document id"),
}
_SPREADSHEET_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!")
_NUMBER = re.compile(r"\d{1,12}([.,]0{1,2}|(\.\d+)?[eE]\+?0?\d)?")  # 14, 14.0 or 1.4E+01


def read_table_records(
    source: Input, options: ReadOptions, labelled: bool
) -> Iterator[Record | Task | DataError]:
    columns = {}
    for role in _NAMES if labelled else ("text", "group"):
        name = getattr(options, f"{role}_column")
        required = bool(name) or role in ("text", "label")
        columns[role] = Column((name,) if name else _NAMES[role], required, f"--{role}-column")
    for row in read_table(source, columns, options.sheet, keep=("group",)):
        if isinstance(row, DataError):
            yield row
            continue
        group = row.cells.get("group", "").strip() or None
        record = Record(row.cells["text"], [], row.place, group=group, fields=row.fields)
        try:
            if not labelled:
                yield record
            elif task := _label_studio_task(row, options):
                yield replace(task, record=record)
            else:
                text, marks = _marked(row)
                yield replace(record, text=text, marks=marks)
        except DataError as problem:
            yield DataError(f"{row.place}: {problem}")


def _label_studio_task(row: TableRow, options: ReadOptions) -> Task | None:
    """Its CSV has the rows of JSON-MIN, with lists written as JSON in the cells."""
    cell = row.cells["label"].strip()
    fields = {name.lower().replace(" ", "_"): value.strip() for name, value in row.fields.items()}
    if "annotation_id" not in fields and not cell.startswith("[{"):
        return None
    label = parse_json(cell) if cell.startswith("[{") else _json_or_text(cell)
    document = {name: _json_or_text(value) for name, value in fields.items()}
    has_regions = any(map(label_studio.are_regions, (label, *document.values())))
    if cell and not has_regions:
        return None  # a class for the whole text, whose target is found as in any table
    name = options.label_column or ("label" if label_studio.are_regions(label) else "sense")
    document |= {name: label, "text": row.cells["text"], "annotator": None, "annotation_id": None}
    task = read_document(document, row.place, ReadOptions(), labelled=True)
    return task if isinstance(task, Task) else None


def _json_or_text(cell: str) -> Any:
    with suppress(DataError):
        if cell.startswith("["):
            return parse_json(cell)
    return cell


def _marked(row: TableRow) -> tuple[str, list[Mark]]:
    text = row.cells["text"]
    label, word, lemma, first, last = (
        row.cells.get(role, "").strip() for role in ("label", "word", "lemma", "start", "end")
    )
    if not text.strip():
        raise DataError("the row has no text")
    if label in _SPREADSHEET_ERRORS:
        raise DataError(f"the label is a spreadsheet's error, {label}")

    if first or last:
        start = _offset(first, "start")
        end = start + len(word) if word and not last else _offset(last, "end")
        if word and not could_be_form(text[start:end], word):
            low, high = from_bytes(text, start, end if last else start + len(word.encode()))
            start, end = (low, high) if fold(text[low:high]) == fold(word) else (start, end)
    else:
        text, start, end = locate(text, word, lemma)
    start, end = check_offsets(text, start, end)
    if first and word and not could_be_form(text[start:end], word):
        raise DataError(
            f"offsets {start}-{end} cover {text[start:end][:60]!r}, not {word!r}. Offsets count "
            "characters from 0, and the end is the first one after the target"
        )
    if word and fold(word) != fold(text[start:end]):
        lemma = lemma or word
    return text, [Mark(start, end, (label,) if label else (), lemma or None)]


def _offset(cell: str, name: str) -> int:
    if not (_NUMBER.fullmatch(cell) and (number := float(cell.replace(",", "."))).is_integer()):
        raise DataError(f"the {name} offset must be a whole number, and is {cell[:40]!r}")
    return int(number)
