"""Writing answers on Docs, beside those of any other `ds_wsd` component."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span, SpanGroup

from ..model.answer_table import AnswerTable
from ..model.tagged_batch import TaggedBatch
from .extensions import OVERRULED, STORED, targets_of
from .lazy_values import LazyValues, Pending


def annotate(
    docs: Sequence[Doc],
    predictions: Sequence[TaggedBatch],
    component: str,
    spans_key: str,
    min_confidence: float,
) -> None:
    """Replace what this component, or the gold labels, left on the documents before."""
    pendings = [Pending(component, min_confidence) for _ in docs]
    spans: list[list[Span]] = [[] for _ in docs]
    for batch in predictions:
        _gather(batch, docs, pendings, spans)
    for doc, pending, found in zip(docs, pendings, spans):
        if doc.user_data:
            found += _make_room(doc, pending, found, spans_key)
        if pending.parts:
            doc.user_data = values = LazyValues(doc.user_data)
            values.pending = pending
        if len(predictions) > 1 or dict.__len__(doc.user_data):
            found.sort(key=lambda span: span.start)
        doc.spans[spans_key] = SpanGroup(doc, name=spans_key, spans=found)


def _gather(
    batch: TaggedBatch, docs: Sequence[Doc], pendings: list[Pending], spans: list[list[Span]]
) -> None:
    table, places = AnswerTable(batch), batch.places
    names, lemma_name = table.names, table.finder.lemma_name
    starts, ends, best = places.starts.tolist(), places.ends.tolist(), table.best
    decided = table.decided(pendings[0].min_confidence)
    bounds = places.docs.searchsorted(np.arange(len(docs) + 1)).tolist()
    for doc, pending, found, first, last in zip(docs, pendings, spans, bounds, bounds[1:]):
        if first < last:
            pending.parts.append((table, range(first, last)))
            found += [
                Span(doc, starts[row], ends[row], names[best[row]], span_id=lemma_name(best[row]))
                for row in range(first, last)
                if decided[row]
            ]
    for row in (places.ends - places.starts > 1).nonzero()[0].tolist():
        index = places.docs[row]
        inner = [docs[index][at].idx for at in range(starts[row] + 1, ends[row])]
        pendings[index].inner[table.firsts[row]] = inner


def _make_room(doc: Doc, pending: Pending, found: list[Span], spans_key: str) -> list[Span]:
    """Remove the earlier answers that the new ones replace. Returns the spans that stay.

    Another component's answer yields only to one that is decided.
    """
    values = doc.user_data = doc.user_data.copy()
    earlier = [
        key for key in values if isinstance(key, tuple) and len(key) == 4 and key[1] in STORED
    ]
    if not earlier:
        return []
    claimed = {token.i for span in found for token in span}
    theirs = [
        span
        for span in targets_of(doc)
        if (span[0]._.sense_target or {}).get("component", pending.component) != pending.component
    ]
    kept = []
    for span in theirs:
        if claimed.isdisjoint(range(span.start, span.end)):
            kept.append(span)
        elif span[0]._.sense is not None:
            span._.set(OVERRULED, {name: span[0]._.get(name) for name in STORED})
    staying = {token.idx for span in kept for token in span}
    for key in earlier:
        if key[2] not in staying and key[3] is None:
            del values[key]
    # Our abstentions give way to them, whole.
    yielding = {pending.places[at] for at in staying & pending.places.keys()}
    for at in [at for at, place in pending.places.items() if place in yielding]:
        del pending.places[at]
    labels = {(span.start, span.end): span[0]._.sense for span in kept}
    return [
        one
        for one in doc.spans.get(spans_key, ())
        if labels.get((one.start, one.end)) == one.label_
    ]
