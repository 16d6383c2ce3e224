"""Suggested examples as files to fill in."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..corpora.reading import read_labelled
from ..corpora.records import LABELLER, Record
from ..corpora.writing import write_jsonl, write_table
from ..errors import ConfigError, DataError
from ..model.model import Model
from ..outputs import OutputFile, text_output
from ..pipeline.consulting import Consultant, question_on_lemma
from .advisor import Assessment
from .pool import Pool

# What a person reads comes first, and then what `train` reads.
COLUMNS = (
    *("label", "before", "word", "after", "choices", "why"),
    *("text", "start", "end", "lemma", "doc", "place"),
)
WIDTHS = (16, 52, 14, 52, 28, 20)
CONTEXT_CHARS = 100


def asked_labels(
    consultant: Consultant, model: Model | None, pool: Pool, rows: Sequence[int]
) -> dict[int, str]:
    """By row, where there is an answer. A term with no senses yet cannot be asked about."""
    index = model.ensemble.inventory.index if model else {}
    known = [row for row in rows if pool.lemma(row) in index]
    if model is None or not known:
        raise ConfigError(
            "--ask chooses among known senses. Give --inventory, --labelled or --model."
        )
    questions = [
        question_on_lemma(model.finder, pool.rows.spans[row], index[pool.lemma(row)])
        for row in known
    ]
    consultant.reliability(model)  # so that the user learns how good a labeller it is
    return {row: one for row, one in zip(known, consultant.answers(questions)) if one is not None}


def check_no_label_is_lost(
    output: OutputFile, pool: Pool, labels: Mapping[int, str], labeller: str
) -> None:
    """A model's labels cost money, so only a batch that has them all may replace them."""
    if output.overwrite or not output.path.is_file():
        return

    def keys(record: Record, by: str) -> set[tuple[str, str, int]]:
        text = " ".join(record.text.split())
        return {(by, text, mark.start) for mark in record.marks if by and mark.labels}

    with warnings.catch_warnings(), suppress(DataError):  # it may hold no labels at all
        warnings.simplefilter("ignore")
        old = set().union(*(keys(one, one.labeller) for one in read_labelled(output.path)))
        new = (keys(pool.record(row, (label,)), labeller) for row, label in labels.items())
        if lost := old.difference(*new):
            raise ConfigError(
                f"{output.path} has {len(lost):,} label(s) by a model that this batch lacks. "
                "Name another file, or give --overwrite."
            )


def write_suggestions(
    pool: Pool,
    assessment: Assessment,
    rows: Sequence[int],
    output: OutputFile | None,
    *,
    table: bool,
    labels: Mapping[int, str],
    labeller: str,
) -> None:
    """labels: those that the model `labeller` gave."""

    def record_of(row: int) -> Record:
        record = pool.record(row, (labels[row],) if row in labels else ())
        record.fields |= _advice(assessment, row) | ({LABELLER: labeller} if row in labels else {})
        return record

    if table:
        columns = (*COLUMNS, LABELLER) if labels else COLUMNS
        write_table(map(_cells, map(record_of, rows)), columns, output, WIDTHS)
        return
    with text_output(output) as stream:
        write_jsonl(map(record_of, rows), stream)


def _advice(assessment: Assessment, row: int) -> dict[str, Any]:
    answer = assessment.answer(row)
    # In a fixed order, so as not to lead the person who labels.
    return {"choices": sorted(answer.probs) if answer else [], "why": assessment.reason(row)}


def _cells(record: Record) -> dict[str, Any]:
    (mark,), advice = record.marks, record.fields
    # A spreadsheet saves "\r\n" as "\n", which would shift the offsets.
    text = record.text.replace("\r", " ")
    return {
        "label": "".join(mark.labels),
        LABELLER: record.labeller,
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
