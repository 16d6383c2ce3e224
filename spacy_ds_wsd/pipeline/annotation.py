"""Writing answers on Docs, beside those of any other `ds_wsd` component."""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span

from ..model.answers import Packed
from ..model.tagged_batch import TaggedBatch
from .extensions import OVERRULED, targets_of
from .lazy_values import STORED, LazyValues, Part, Pending, key_of
from .sense_spans import SenseSpans, settle
from .token_values import stored_values


def annotate(
    docs: Sequence[Doc],
    predictions: Sequence[TaggedBatch],
    component: str,
    spans_key: str,
    min_confidence: float,
) -> None:
    """Replace what this component, or the gold labels, left on the documents before."""
    pendings = [Pending(component, min_confidence) for _ in docs]
    for batch in predictions:
        _share_out(batch, docs, pendings)
    for doc, pending in zip(docs, pendings):
        if doc.spans.data and len(doc):
            settle(doc[0])
        kept = _make_room(doc, pending, spans_key) if doc.user_data else []
        if pending.parts:
            doc.user_data = values = LazyValues(doc.user_data)
            values.pending = pending
        doc.spans.data[spans_key] = SenseSpans.of(doc, spans_key, kept, pending)


def _share_out(batch: TaggedBatch, docs: Sequence[Doc], pendings: list[Pending]) -> None:
    packed, places = Packed.of(batch.decisions, batch.policy), batch.places
    targets = np.concatenate([np.array(places[1:]).T, packed.targets], axis=1)
    finder, names = batch.model.finder, batch.model.ensemble.inventory.senses
    rows = places.docs.searchsorted(np.arange(len(docs) + 1))
    bounds, cells = rows.tolist(), batch.decisions.frames.offsets.take(rows).tolist()
    for pending, first, last, start, end in zip(pendings, bounds, bounds[1:], cells, cells[1:]):
        if first < last:
            own = targets[first:last].tobytes(), packed.cells[start:end].tobytes()
            pending.parts.append(Part(finder, names, *own))
    for row in (places.ends - places.starts > 1).nonzero()[0].tolist():
        index, start, end, first, _ = (column.item(row) for column in places)
        pendings[index].inner[first] = [docs[index][at].idx for at in range(start + 1, end)]


def _make_room(doc: Doc, pending: Pending, spans_key: str) -> list[Span]:
    """Remove the earlier answers that the new ones replace. Returns the spans that stay.

    Another component's answer yields only to one that is decided.
    """
    doc.user_data = doc.user_data.copy()
    if not (earlier := stored_values(doc)):
        return []
    found = (doc.char_span(first, last) for first, last, *_ in pending.spans())
    claimed = {token.i for span in found for token in span or ()}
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
    labels = {(span.start, span.end): span[0]._.sense for span in kept}
    for at in earlier.keys() - staying:
        for name in STORED:
            doc.user_data.pop(key_of(name, at), None)
    # Our abstentions give way to them, whole.
    yielding = {pending.places[at][1][2] for at in staying & pending.places.keys()}
    for at in [at for at, place in pending.places.items() if place[1][2] in yielding]:
        del pending.places[at]
    return [
        one
        for one in doc.spans.get(spans_key, ())
        if labels.get((one.start, one.end)) == one.label_
    ]
