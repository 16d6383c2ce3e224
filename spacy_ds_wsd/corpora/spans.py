"""JSON documents with labelled spans: our own shape, Prodigy's, which extends it, and others'."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..errors import DataError
from . import doccano, label_studio
from .marks import check_offsets, label_names, merge_marks, optional_string, whole_number
from .offsets import from_bytes
from .options import ReadOptions
from .records import Mark, Record
from .regions import Task

GROUP_FIELDS = ("doc", "doc_id", "document")
# With these, a reader takes Prodigy's verdict for the label's.
VERDICT_FIELDS = ("answer", "accept")
_REFUSALS = ("reject", "ignore")


def read_documents(
    values: Iterable[tuple[str, Any]], options: ReadOptions, labelled: bool
) -> Iterator[Record | Task | DataError]:
    for place, value in values:
        if isinstance(value, DataError):
            yield value
            continue
        try:
            yield read_document(value, place, options, labelled)
        except DataError as problem:
            yield DataError(f"{place}: {problem}")


def field_names(document: Any, options: ReadOptions) -> set[str]:
    return set(_split(document, options)[0]) if isinstance(document, dict) else set()


def read_document(document: Any, place: str, options: ReadOptions, labelled: bool) -> Record | Task:
    """Label Studio's labels come as a task, since their meaning depends on the other tasks."""
    name = options.text_column or "text"
    if not isinstance(document, dict):
        raise DataError(f'expected a JSON object with a "{name}" field')
    fields, annotations = _split(document, options)
    text = fields.pop(name, None)
    if not isinstance(text, str):
        raise DataError(f'expected a string in "{name}". Name another field with --text-column')
    if options.group_column and options.group_column not in fields:
        raise DataError(f'there is no "{options.group_column}" field to group by')
    names = (options.group_column,) if options.group_column else GROUP_FIELDS
    groups = (str(fields[name]) for name in names if fields.get(name) not in (None, ""))
    record = Record(text, [], place, group=next(groups, None), fields=fields)
    spans = fields.pop("spans", None)
    if annotations is not None:
        label_studio.check_is_text(text, annotations)
    if not labelled:
        return record
    if annotations is not None:
        task_id = None if fields.get("id") in (None, "") else str(fields["id"])
        return Task(record, label_studio.read_regions(text, annotations), task_id)
    if spans is None:
        spans = doccano.take_spans(text, fields)
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise DataError('"spans" must be a list of objects with "start", "end" and "label"')
    refused = fields.get("answer") in _REFUSALS
    marks = merge_marks(_mark(text, span, refused) for span in _with_verdict(spans, fields))
    return replace(record, marks=marks)


def _split(
    document: dict[str, Any], options: ReadOptions
) -> tuple[dict[str, Any], list[label_studio.Annotation] | None]:
    name = options.text_column or "text"
    fields, annotations = label_studio.split_task(document, name) or (dict(document), None)
    doccano.name_text(fields, name)
    return fields, annotations


def _with_verdict(spans: list[dict[str, Any]], fields: dict[str, Any]) -> list[dict[str, Any]]:
    """Prodigy's choice and classification interfaces keep the label beside the text."""
    if "answer" in fields and isinstance(fields.get("accept"), list) and len(spans) == 1:
        return [{**spans[0], "label": fields["accept"]}]
    if fields.get("answer") == "accept" and isinstance(label := fields.get("label"), str):
        was_asked = fields.get("_view_id") == "classification" and len(spans) == 1
        return [
            {**span, "label": label}
            if was_asked or not span.get("label", span.get("labels"))
            else span
            for span in spans
        ]
    return spans


def _mark(text: str, span: dict[str, Any], refused: bool) -> Mark:
    start, end, quoted = whole_number(span, "start"), whole_number(span, "end"), span.get("text")
    if isinstance(quoted, str) and quoted.split() != text[start:end].split():
        low, high = from_bytes(text, start, end)
        start, end = (low, high) if low < high and text[low:high] == quoted else (start, end)
    start, end = check_offsets(text, start, end)
    if isinstance(quoted, str) and quoted.split() != text[start:end].split():
        raise DataError(f"offsets {start}-{end} cover {text[start:end][:60]!r}, not {quoted!r}")
    label = span.get("label", span.get("labels"))
    if refused or span.get("answer") in _REFUSALS:
        label = None
    labels = label_names(label if isinstance(label, list) else [label])
    lemma, pos, name = (optional_string(span.get(field), field) for field in ("lemma", "pos", "id"))
    return Mark(start, end, labels, lemma and lemma.strip(), pos and pos.strip(), name)
