"""Writing answers on Docs, as plain extension values."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup, Token

from ..evidence.masses import IGNORANCE
from ..finders.wordnet import WordNetFinder
from ..model.tagged_batch import TaggedBatch
from .bundled import bundled_model

EXTENSIONS = (
    "sense",
    "sense_bpa",
    "sense_probs",
    "sense_set",
    "sense_conflict",
    "sense_key",
    "supersense",
)


def register_extensions() -> None:
    for name in EXTENSIONS:
        if not Token.has_extension(name):
            Token.set_extension(name, default=None)
    if not Token.has_extension("supersense_bpa"):
        Token.set_extension("supersense_bpa", getter=supersense_bpa)


def supersense_bpa(token: Token) -> dict[str, float] | None:
    """The masses of WordNet senses, summed by supersense. Few need it, so it is not stored."""
    bpa = token._.sense_bpa
    if bpa is None or token.lang_ != "en":
        return None
    finder = bundled_model().finder
    assert isinstance(finder, WordNetFinder)
    totals: dict[str, float] = {}
    for sense, mass in bpa.items():
        if sense != IGNORANCE:
            if (coarse := finder.keys.supersenses.get(sense)) is None:
                return None
            totals[coarse] = totals.get(coarse, 0.0) + mass
    if len(totals) == 1:  # the whole frame lies within it
        return {**dict.fromkeys(totals, 1.0), IGNORANCE: 0.0}
    return {**dict(sorted(totals.items(), key=lambda item: -item[1])), IGNORANCE: bpa[IGNORANCE]}


def annotate(
    docs: Sequence[Doc], predictions: Sequence[TaggedBatch], spans_key: str, min_confidence: float
) -> None:
    """Replace whatever an earlier run, or the gold labels, left on the documents."""
    for doc in docs:
        if doc.user_data:
            _clear(doc)
    spans: list[list[Span]] = [[] for _ in docs]
    for prediction in predictions:
        _write(prediction, docs, spans, min_confidence)
    for doc, found in zip(docs, spans):
        if len(predictions) > 1:
            found.sort(key=lambda span: span.start)
        doc.spans[spans_key] = SpanGroup(doc, name=spans_key, spans=found)


def _clear(doc: Doc) -> None:
    ours = [
        key
        for key in doc.user_data
        if isinstance(key, tuple) and len(key) == 4 and key[1] in EXTENSIONS and key[3] is None
    ]
    for key in ours:
        del doc.user_data[key]


def _write(
    prediction: TaggedBatch, docs: Sequence[Doc], spans: list[list[Span]], min_confidence: float
) -> None:
    finder = prediction.model.finder
    for index, start, end, idx, answer in prediction.hits():
        doc = docs[index]
        best, bpa, probs, sense_set, conflict, _, sense_id = answer
        decided = answer.decided(min_confidence)
        extras = finder.extras(sense_id)
        # These are the keys under which `token._` stores values, at a tenth of its cost.
        values: dict[Any, Any] = doc.user_data
        for at in (idx,) if end - start == 1 else [token.idx for token in doc[start:end]]:
            values["._.", "sense_bpa", at, None] = bpa
            values["._.", "sense_probs", at, None] = probs
            values["._.", "sense_set", at, None] = sense_set
            values["._.", "sense_conflict", at, None] = conflict
            if decided:
                values["._.", "sense", at, None] = best
                for name, value in extras:
                    values["._.", name, at, None] = value
        if decided:
            lemma = finder.lemma_name(sense_id)
            spans[index].append(Span(doc, start, end, label=best, span_id=lemma))
