"""The span group of a component's answers, which keeps the spans and the tokens' values in step.

The spans' labels are the senses, and the tokens follow them. spaCy tells nobody when tokens are
merged, split or saved, so the group finds out when it is next used. Saved with a Doc, it carries
the tokens' values in its `attrs`, which even a `DocBin` without user data keeps.
"""

import struct
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span, SpanGroup, Token
from srsly import msgpack_dumps, msgpack_loads  # type: ignore[attr-defined]

from ..evidence.masses import IGNORANCE
from .lazy_values import Pending, key_of
from .token_values import (
    DEFAULT_KEY,
    follow_labels,
    follow_tokens,
    on_whole_tokens,
    relabel,
    spans_key_of,
    store,
    stored_values,
)

# The entry of `attrs` that holds the values.
CARRIED = "ds_wsd"


class SenseSpans(SpanGroup):
    """pending: answers whose spans are made when they are first needed."""

    pending: Pending | None = None
    edited = False
    n_tokens = -1

    @classmethod
    def of(
        cls, doc: Doc, key: str, spans: Sequence[Span] = (), pending: Pending | None = None
    ) -> "SenseSpans":
        group = cls(doc, name=key, spans=spans)
        group.pending, group.n_tokens = pending, len(doc)
        return group

    def settle(self, *, spans: bool = True) -> None:
        """Catch up with what has changed. spans: whether they are about to be used."""
        doc = self.doc
        moved = len(doc) != self.n_tokens
        if not (moved or self.edited or (spans and self.pending is not None)):
            return
        pending, edited = self.pending, self.edited
        self.pending, self.edited, self.n_tokens = None, False, len(doc)
        if pending is not None or moved:
            new = [] if pending is None else [(*one, 0) for one in pending.spans()]
            _refill(self, [*(place for place, _ in _stored(self)), *new])
        if moved:
            follow_tokens(doc)
        if moved or edited:
            follow_labels(doc, self.name, self)

    def __delitem__(self, index: int) -> None:
        """spaCy's own deletes the span before, and crashes the process on the first."""
        spans = list(self)
        del spans[index]
        _replace(self, spans)
        self.edited = True

    def to_bytes(self) -> bytes:
        self.settle()
        values = [
            [at, values]
            for at, values in stored_values(self.doc).items()
            if spans_key_of(values.get("sense_target")) == self.name
        ]
        attrs = {**self.attrs, CARRIED: values}
        return SpanGroup(self.doc, name=self.name, attrs=attrs, spans=list(self)).to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        plain = SpanGroup.copy(self, doc)
        if plain.doc is self.doc:  # a second group on one Doc does not speak for its tokens
            return plain
        other = SenseSpans.of(plain.doc, self.name, list(plain))
        other.attrs = plain.attrs
        return other


def _settled(method: Callable[..., Any], edits: bool) -> Callable[..., Any]:
    def wrapped(self: SenseSpans, *arguments: Any, **settings: Any) -> Any:
        self.settle()
        result = method(self, *arguments, **settings)
        self.edited |= edits
        return result

    return wrapped


for _name in ("__len__", "__getitem__", "__iter__"):
    setattr(SenseSpans, _name, _settled(getattr(SpanGroup, _name), edits=False))
for _name in ("__setitem__", "append", "_concat", "from_bytes"):
    setattr(SenseSpans, _name, _settled(getattr(SpanGroup, _name), edits=True))


class _Seen(NamedTuple):
    """A plain group when its tokens last followed it, with the span at each token's index."""

    group: SpanGroup
    sizes: tuple[int, int]
    spans: dict[int, int]


_SEEN: WeakKeyDictionary[Doc, dict[str, _Seen]] = WeakKeyDictionary()


def settle(token: Token) -> None:
    """Bring a token's stored values up to date."""
    doc, ours = token.doc, False
    groups = doc.spans.data
    for key, group in groups.items():
        if type(group) is SenseSpans:
            group.settle(spans=False)
        elif CARRIED in group.attrs:
            _settle_plain(token, key, group)
        else:
            continue
        ours = True
    # A list that was assigned in the group's place, or a group from `from_docs` or `from_json`.
    target = doc.user_data.get(key_of("sense_target", token.idx))
    group = groups.get(key := spans_key_of(target))
    if type(group) is SpanGroup and (target or not ours) and CARRIED not in group.attrs:
        _settle_plain(token, key, group)


def set_sense(token: Token, label: str | None) -> None:
    """For the token's whole target, and its span."""
    settle(token)
    doc, label = token.doc, None if label == IGNORANCE else label
    if doc.user_data.get(key_of("sense", token.idx)) == label:
        return
    target = doc.user_data.get(key_of("sense_target", token.idx))
    own = (key for key, group in doc.spans.items() if type(group) is SenseSpans)
    group = doc.spans.get(spans_key_of(target) if target else next(own, DEFAULT_KEY))
    first = token.idx - target["before"] if target else token.idx
    last = first + (target["length"] if target else len(token))
    place = doc.char_span(first, last, alignment_mode="expand") or doc[token.i : token.i + 1]
    lemma = target and target["lemma"]
    if group is not None:
        spans = list(group)
        old = next((span for span in spans if span.start <= token.i < span.end), None)
        place, lemma = (place, lemma) if old is None else (old, old.id_)
        new = [Span(doc, place.start, place.end, label, span_id=lemma or 0)] if label else []
        others = (span for span in spans if span is not old)
        _replace(group, sorted([*others, *new], key=lambda span: span.start))
    for one in place:
        relabel(doc, one.idx, label)


def _settle_plain(token: Token, key: str, group: SpanGroup) -> None:
    """spaCy's class tells of no change, so its size and this token's span are checked."""
    doc = token.doc
    seen = _SEEN.setdefault(doc, {}).get(key)
    if seen is not None and seen.group is group and seen.sizes == (len(doc), len(group)):
        at = seen.spans.get(token.i)
        if at is None or group[at].label_ == doc.user_data.get(key_of("sense", token.idx)):
            return
        if spans_key_of(doc.user_data.get(key_of("sense_target", token.idx))) != key:
            return
    carried = group.attrs.get(CARRIED, ())
    if seen is None and carried and key_of("sense_target", carried[0][0]) not in doc.user_data:
        for at, values in carried:
            store(doc, at, values)
    stored = _stored(group)
    if any(place[:2] != (doc[part].start_char, doc[part].end_char) for place, part in stored):
        _refill(group, (place for place, _ in stored))
    follow_tokens(doc)
    follow_labels(doc, key, group)
    spans = {index: at for at, span in enumerate(group) for index in range(span.start, span.end)}
    _SEEN[doc][key] = _Seen(group, (len(doc), len(group)), spans)


def _stored(group: SpanGroup) -> list[tuple[tuple[int, int, int, int, int], slice]]:
    """Each span as `_refill` takes it, and its tokens. After a merge, spaCy may refuse to make a
    `Span` of it, so this reads the group's saved form."""
    # Saving takes a millisecond, and a fresh group is empty.
    packed = msgpack_loads(SpanGroup.to_bytes(group))["spans"] if SpanGroup.__len__(group) else ()
    return [
        ((first, last, label, lemma, kb_id), slice(start, end))
        for lemma, kb_id, label, start, end, first, last in struct.iter_unpack(
            ">QQQllll", b"".join(packed)
        )
    ]


def _refill(group: SpanGroup, spans: Iterable[tuple[int, int, Any, Any, int]]) -> None:
    """From each span's characters, label, id and knowledge-base id."""
    doc, spans = group.doc, sorted(spans, key=lambda one: one[:2])
    placed = on_whole_tokens(doc, [one[:2] for one in spans])
    _replace(
        group,
        [
            Span(doc, placed[at].start, placed[at].end, label, kb_id=kb_id, span_id=lemma)
            for at, (_, _, label, lemma, kb_id) in enumerate(spans)
            if at in placed
        ],
    )


def _replace(group: SpanGroup, spans: list[Span]) -> None:
    """In place, since the user may hold the group."""
    if SpanGroup.__len__(group):
        name, attrs = group.name, group.attrs
        SpanGroup.from_bytes(group, msgpack_dumps({"name": name, "attrs": {}, "spans": []}))
        group.attrs = attrs
    for span in spans:
        SpanGroup.append(group, span)
