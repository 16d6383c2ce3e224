"""Tables in which a row is a text, with or without one labelled target."""

import re
from collections.abc import Iterator

from ..errors import DataError
from . import label_studio
from .header import Column
from .json_values import parse_json
from .locate import could_be_form, fold, locate
from .marks import check_offsets
from .options import ReadOptions
from .records import Mark, Record
from .spans import GROUP_FIELDS, read_marks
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
_NUMBER = re.compile(r"\d{1,12}([.,]0{1,2}|(\.\d+)?[eE]\+?0?\d)?")  # 14, 14.0 or 1.4E+01


def read_table_records(
    source: Input, options: ReadOptions, labelled: bool
) -> Iterator[Record | DataError]:
    columns = {}
    for role in _NAMES if labelled else ("text", "group"):
        name = getattr(options, f"{role}_column")
        required = bool(name) or role in ("text", "label")
        columns[role] = Column((name,) if name else _NAMES[role], required, f"--{role}-column")
    for row in read_table(source, columns, options.sheet, keep=("group",)):
        if isinstance(row, DataError):
            yield row
            continue
        try:
            text, marks = _marked(row) if labelled else (row.cells["text"], [])
        except DataError as problem:
            yield DataError(f"{row.place}: {problem}")
        else:
            group = row.cells.get("group", "").strip() or None
            yield Record(text, marks, row.place, group=group, fields=row.fields)


def _marked(row: TableRow) -> tuple[str, list[Mark]]:
    text = row.cells["text"]
    label, word, lemma, first, last = (
        row.cells.get(role, "").strip() for role in ("label", "word", "lemma", "start", "end")
    )
    if not text.strip():
        raise DataError("the row has no text")
    if "annotation_id" in row.fields and not label:  # a Label Studio task with no span
        return text, []
    if label.startswith("[{") and label_studio.are_regions(regions := parse_json(label)):
        return text, read_marks(text, label_studio.to_spans(text, regions))

    if first or last:
        start = _offset(first, "start")
        end = start + len(word) if word and not last else _offset(last, "end")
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
