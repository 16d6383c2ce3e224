"""Answers as rows of plain values."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, Span

from ..evidence.masses import IGNORANCE
from ..pipeline.extensions import register_extensions, targets_of


def records(docs: Doc | Span | Iterable[Doc | Span]) -> list[dict[str, Any]]:
    """One dict a target, ready for `pandas.DataFrame`. Where `sense` is None, `reason` says why."""
    register_extensions()
    rows = []
    for number, doc in enumerate([docs] if isinstance(docs, Doc | Span) else docs):
        whole = doc[:]
        for span in (one for one in targets_of(whole.doc) if whole.start <= one.start < whole.end):
            values = span[0]._
            about, probs = values.sense_target or {}, values.sense_probs or {}
            # Earlier versions stored no confidence. A sense that the user gave has none.
            top = probs[values.sense] if values.sense == next(iter(probs), "") else None
            if (confidence := values.sense_confidence) is None:
                confidence = top if values.sense else max(probs.values())
            rows.append(
                {
                    "doc": number,
                    "start": span.start_char,
                    "end": span.end_char,
                    "text": span.text,
                    "lemma": about.get("lemma"),
                    "sense": values.sense,
                    "confidence": confidence,
                    "ignorance": (values.sense_bpa or {}).get(IGNORANCE),
                    "conflict": values.sense_conflict,
                    "sense_set": list(values.sense_set or ()),
                    "sense_key": values.sense_key,
                    "supersense": values.supersense,
                    "reason": about.get("reason"),
                    "exact": about.get("is_a", {}).get(values.sense) != values.sense
                    if values.sense
                    else None,
                    "definition": about.get("definition"),
                }
            )
    return rows
