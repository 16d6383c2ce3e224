"""Suggested examples as files to fill in."""

import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..corpora.reading import NoLabels, read_labelled
from ..corpora.writing import write_jsonl, write_table
from ..errors import ConfigError, DataError
from ..report.formats import text_output
from .advisor import Assessment
from .pool import Pool

# What a person reads comes first, and then what `train` reads.
COLUMNS = (
    *("label", "before", "word", "after", "choices", "why"),
    *("text", "start", "end", "lemma", "doc", "place"),
)
WIDTHS = (16, 52, 14, 52, 28, 20)
CONTEXT_CHARS = 100


def check_replaceable(path: Path) -> None:
    """Refuse to write over a batch that someone has filled in."""
    if not path.is_file() or not path.stat().st_size:
        return
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", NoLabels)
            blank = all(
                record.marks and not any(mark.labels for mark in record.marks)
                for record in read_labelled(path)
            )
    except DataError:
        blank = False
    if not blank:
        raise ConfigError(f"{path} holds labels or other data, which would be lost. Name another.")


def write_suggestions(
    pool: Pool, assessment: Assessment, rows: Sequence[int], path: Path | None, *, table: bool
) -> None:
    if not table:
        with text_output(path) as stream:
            for row in rows:
                record = pool.record(row)
                record.fields |= _advice(assessment, row)
                write_jsonl([record], stream)
        return
    cells = (_cells(pool, assessment, row) for row in rows)
    write_table(cells, COLUMNS, path or sys.stdout, WIDTHS)


def _advice(assessment: Assessment, row: int) -> dict[str, Any]:
    answer = assessment.answer(row)
    # In a fixed order, so as not to lead the person who labels.
    return {"choices": sorted(answer.probs) if answer else [], "why": assessment.reason(row)}


def _cells(pool: Pool, assessment: Assessment, row: int) -> dict[str, Any]:
    record, advice = pool.record(row), _advice(assessment, row)
    (mark,) = record.marks
    # A spreadsheet saves "\r\n" as "\n", which would shift the offsets.
    text = record.text.replace("\r", " ")
    return {
        "before": " ".join(text[max(mark.start - CONTEXT_CHARS, 0) : mark.start].split()),
        "word": text[mark.start : mark.end],
        "after": " ".join(text[mark.end : mark.end + CONTEXT_CHARS].split()),
        "choices": " | ".join(advice["choices"]),
        "why": advice["why"],
        "text": text,
        "start": mark.start,
        "end": mark.end,
        "lemma": mark.lemma,
        "doc": record.group,
        "place": record.place,
    }
