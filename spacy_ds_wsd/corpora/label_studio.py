"""Label Studio's span exports: JSON, and JSON-MIN, whose rows its CSV repeats."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..errors import DataError
from .marks import check_offsets, label_names, whole_number
from .offsets import Recount
from .records import Mark
from .regions import Choice, Region

_ANSWERS = ("labels", "choices", "taxonomy")
_BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"}
_UPLOAD = re.compile(r"(https?://[^/\s]+)?/data/(upload|local-files)/[^\n]*")
_ADDRESS = re.compile(r"(https?|s3|gs|azure-blob)://\S+")

# One annotator's results, each a question's name and a value. Values with "start" are regions.
Annotation = list[tuple[str, Any]]


def split_task(
    task: dict[str, Any], text_name: str
) -> tuple[dict[str, Any], list[Annotation]] | None:
    """A task's own fields, with its text, and its annotations. None for any other object."""
    if "spans" in task:
        return None
    if text_name not in task and isinstance(task.get("data"), dict):
        fields = dict(task["data"])
        if "id" in task:
            fields.setdefault("id", task["id"])
        return fields, _annotations(task.get("annotations") or task.get("completions") or [])
    questions = [name for name, value in task.items() if are_regions(value)]
    if not questions and not {"annotator", "annotation_id"} <= task.keys():
        return None
    fields = {name: value for name, value in task.items() if name not in questions}
    results = [(name, value) for name in questions for value in task[name]]
    # JSON-MIN gives a choice without its offsets, just as it gives the task's own fields.
    loose = [(name, fields[name]) for name in fields.keys() - _BOOKKEEPING - {text_name}]
    return fields, [[] if task.get("was_cancelled") is True else results + loose]


def are_regions(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_region, value))


def check_is_text(text: str, annotations: list[Annotation]) -> None:
    has_regions = any(_is_region(value) for results in annotations for _, value in results)
    if _UPLOAD.fullmatch(text) or (has_regions and _ADDRESS.fullmatch(text)):
        raise DataError(
            f"the text is only the address of a file, {text[:80]!r}, as Label Studio exports "
            "whole uploaded files. Put each file's content in place of its address"
        )


def read_regions(text: str, annotations: list[Annotation]) -> list[Region]:
    recount = Recount(text)
    return [region for results in annotations for region in _regions(recount, results)]


def _is_region(value: Any) -> bool:
    return isinstance(value, dict) and "start" in value and any(key in value for key in _ANSWERS)


def _annotations(annotations: Any) -> list[Annotation]:
    try:
        return [
            [
                (str(result.get("from_name", "choices")), result.get("value"))
                for result in annotation.get("result") or []
            ]
            for annotation in annotations
            if not (annotation.get("was_cancelled") or annotation.get("skipped"))
        ]
    except (AttributeError, TypeError):
        raise DataError('"annotations" is not as Label Studio exports it') from None


def _regions(recount: Recount, results: Annotation) -> Iterator[Region]:
    """A span's label, and each choice about it, is a result of its own with the same offsets."""
    spans: dict[tuple[int, int], Annotation] = defaultdict(list)
    for question, value in results:
        if _is_region(value):
            spans[whole_number(value, "start"), whole_number(value, "end")].append(
                (question, value)
            )
    quotes = {
        span: value["text"]
        for span, answers in spans.items()
        for _, value in answers
        if isinstance(value.get("text"), str) and value["text"].strip()
    }
    unquoted = [span for span in spans if span not in quotes]
    places = dict(zip(unquoted, recount.unquoted(unquoted))) if unquoted else {}
    places |= {span: recount.quoted(span, quote) for span, quote in quotes.items()}
    loose = {
        question: each
        for question, value in results
        if not _is_region(value) and (each := _one_each(value))
    }
    for index, (span, answers) in enumerate(spans.items()):
        labels = label_names(
            [name for _, value in answers for name in _listed(value.get("labels"))]
        )
        yield Region(
            Mark(*check_offsets(recount.text, *places[span]), labels),
            {question: _choices(value) for question, value in answers if "labels" not in value},
            {name: one[index] if len(one) == len(spans) else None for name, one in loose.items()},
        )


def _one_each(value: Any) -> list[list[Choice]]:
    """The answers without offsets, in the order of their regions."""
    answers: list[list[Choice]] = []
    for item in _listed(value):
        if isinstance(item, str) and item.strip():
            answers.append([(item,)])
        elif isinstance(item, dict) and item.keys() & {"choices", "taxonomy"}:
            answers.append(_choices(item))
    return answers


def _choices(value: dict[str, Any]) -> list[Choice]:
    listed = _listed(value.get("choices") or value.get("taxonomy"))
    paths = [path for item in listed if (path := label_names(_listed(item)))]
    # Ticking a branch as well as its leaf adds nothing.
    branches = {path[:length] for path in paths for length in range(len(path))}
    return [path for path in paths if path not in branches]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
