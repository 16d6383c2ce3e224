"""Answers as rows of plain values."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc

from ..evidence.masses import IGNORANCE
from ..pipeline.extensions import register_extensions, targets_of


def records(docs: Doc | Iterable[Doc]) -> list[dict[str, Any]]:
    """One dict a target, ready for `pandas.DataFrame`. An abstention's `sense` is None."""
    register_extensions()
    rows = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        for span in targets_of(doc):
            values = span[0]._
            rows.append(
                {
                    "doc": number,
                    "start": span.start_char,
                    "end": span.end_char,
                    "text": span.text,
                    "lemma": (values.sense_target or {}).get("lemma"),
                    "sense": values.sense,
                    "confidence": max(values.sense_probs.values()),
                    "ignorance": values.sense_bpa[IGNORANCE],
                    "conflict": values.sense_conflict,
                    "sense_set": list(values.sense_set),
                    "sense_key": values.sense_key,
                    "supersense": values.supersense,
                }
            )
    return rows
