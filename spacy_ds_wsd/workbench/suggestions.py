"""Suggested examples as files to fill in."""

from collections.abc import Sequence
from typing import Any

from ..corpora.writing import write_jsonl, write_table
from ..outputs import OutputFile, text_output
from .advisor import Assessment
from .pool import Pool

# What a person reads comes first, and then what `train` reads.
COLUMNS = (
    *("label", "before", "word", "after", "choices", "why"),
    *("text", "start", "end", "lemma", "doc", "place"),
)
WIDTHS = (16, 52, 14, 52, 28, 20)
CONTEXT_CHARS = 100


def write_suggestions(
    pool: Pool,
    assessment: Assessment,
    rows: Sequence[int],
    output: OutputFile | None,
    *,
    table: bool,
) -> None:
    if not table:
        with text_output(output) as stream:
            for row in rows:
                record = pool.record(row)
                record.fields |= _advice(assessment, row)
                write_jsonl([record], stream)
        return
    cells = (_cells(pool, assessment, row) for row in rows)
    write_table(cells, COLUMNS, output, WIDTHS)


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
