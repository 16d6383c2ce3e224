"""JSON documents with labelled spans: our own shape, and Prodigy's, which extends it."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import DataError
from . import label_studio
from .marks import check_offsets, merge_marks
from .options import ReadOptions
from .records import Mark, Record

GROUP_FIELDS = ("doc", "doc_id", "document")
_REFUSALS = ("reject", "ignore")


def read_documents(
    values: Iterable[tuple[str, Any]], options: ReadOptions, labelled: bool
) -> Iterator[Record | DataError]:
    for place, value in values:
        if isinstance(value, DataError):
            yield value
            continue
        try:
            yield _record(value, place, options, labelled)
        except DataError as problem:
            yield DataError(f"{place}: {problem}")


def field_names(document: Any, options: ReadOptions) -> set[str]:
    if not isinstance(document, dict):
        return set()
    return set(label_studio.flatten(document, options.text_column or "text"))


def read_marks(text: str, spans: Any, refused: bool = False) -> list[Mark]:
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise DataError('"spans" must be a list of objects with "start", "end" and "label"')
    return merge_marks(_mark(text, span, refused) for span in spans)


def _record(document: Any, place: str, options: ReadOptions, labelled: bool) -> Record:
    name = options.text_column or "text"
    if not isinstance(document, dict):
        raise DataError(f'expected a JSON object with a "{name}" field')
    fields = label_studio.flatten(document, name)
    text = fields.pop(name, None)
    if not isinstance(text, str):
        raise DataError(f'expected a string in "{name}". Name another field with --text-column')
    spans = fields.pop("spans", None)
    marks = []
    if labelled and spans is not None:
        marks = read_marks(text, _with_choice(spans, fields), fields.get("answer") in _REFUSALS)
    if options.group_column and options.group_column not in fields:
        raise DataError(f'there is no "{options.group_column}" field to group by')
    names = (options.group_column,) if options.group_column else GROUP_FIELDS
    groups = (str(fields[name]) for name in names if fields.get(name) not in (None, ""))
    return Record(text, marks, place, group=next(groups, None), fields=fields)


def _with_choice(spans: Any, fields: dict[str, Any]) -> Any:
    """Prodigy's choice interface highlights one span, and puts the answer in "accept"."""
    chose = "answer" in fields and isinstance(fields.get("accept"), list)
    if chose and isinstance(spans, list) and len(spans) == 1 and isinstance(spans[0], dict):
        return [{**spans[0], "label": fields["accept"]}]
    return spans


def _mark(text: str, span: dict[str, Any], refused: bool) -> Mark:
    start, end = check_offsets(text, _offset(span, "start"), _offset(span, "end"))
    quoted = span.get("text")
    if isinstance(quoted, str) and quoted.split() != text[start:end].split():
        raise DataError(f"offsets {start}-{end} cover {text[start:end][:60]!r}, not {quoted!r}")
    label = span.get("label", span.get("labels"))
    if refused or span.get("answer") in _REFUSALS:
        label = None
    labels = (_string(item, "label") for item in (label if isinstance(label, list) else [label]))
    lemma, pos, name = (_string(span.get(field), field) for field in ("lemma", "pos", "id"))
    lemma, pos = lemma and lemma.strip(), pos and pos.strip()
    return Mark(start, end, tuple(dict.fromkeys(filter(None, labels))), lemma, pos, name)


def _offset(span: dict[str, Any], name: str) -> int:
    value = span.get(name)
    if isinstance(value, float) and value.is_integer():  # as data frames write them
        return int(value)
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    if type(value) is not int:
        raise DataError(f'a span needs a whole number in "{name}", and has {value!r:.40}')
    return value


def _string(value: Any, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value if value and not value.isspace() else None
    if type(value) is not int:
        raise DataError(f'a span\'s "{name}" must be a string, and is {value!r:.40}')
    return str(value)
