"""Each model's targets and decisions in a batch of Docs, also within tokens merged from words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from spacy.attrs import IDX, IS_ALPHA, LENGTH, ORTH
from spacy.tokens import Doc, Span

from ..evidence.arrays import Bools, Ints
from ..finders.base import Targets
from ..finders.cutting import cut, found_in
from ..finders.matcher import first_come
from ..model.ensemble import Policy
from ..model.model import Model
from ..model.tagged_batch import Places, TaggedBatch
from ..views.tokens import Tokens
from .consulting import Consulting

ATTRS = (IDX, LENGTH, IS_ALPHA, ORTH)
_WORD = re.compile(r"\s+|['’]s\b|\w+|.")


@dataclass(frozen=True)
class Chain:
    """own: the user's models, newest first. Each has the terms that those before it lack.

    general: WordNet's. It takes the uses that they withhold of terms with `rest`, or with
        `everywhere` all that they leave or withhold.
    asked_about: for each document, offsets that a target must cover to be asked about, if any.
    """

    own: Sequence[Model]
    general: Model | None
    everywhere: bool
    consulting: Consulting | None = None
    asked_about: Sequence[set[int]] | None = None

    @property
    def models(self) -> list[Model]:
        return [*self.own, *filter(None, [self.general])]

    def hands_on(self, model: Model, lemmas: Ints) -> Bools:
        """Whether the general model is asked where these lemmas are withheld."""
        if self.general is None or model is self.general:
            return np.zeros(len(lemmas), dtype=bool)
        return np.isin(lemmas, model.finder.rest) | self.everywhere

    def tag(self, docs: Sequence[Doc], attrs: Sequence[int], policy: Policy) -> list[TaggedBatch]:
        """A batch for each model that has targets."""
        words, merged = in_words(docs, attrs)
        words, found = found_in([model.finder for model in self.own], words)
        batches = [
            self._decided(model, words, targets, policy)
            for model, targets in zip(self.own, _longest(found))
            if len(targets)
        ]
        if self.general is not None:
            batches = self._with_general(self.general, batches, words, policy)
        if merged:
            tokens = Tokens(docs, ATTRS)  # a term may have cut one
            taken = np.zeros(len(tokens), dtype=bool)
            batches = [_on_tokens(batch, tokens, taken) for batch in batches]
        return [batch for batch in batches if len(batch.places.docs)]

    def _decided(
        self, model: Model, words: Tokens, targets: Targets, policy: Policy
    ) -> TaggedBatch:
        batch = TaggedBatch.of(model, words, targets, policy)
        if self.consulting is None:
            return batch

        def span_of(row: int) -> Span | None:
            doc, _, _, first, last = (column.item(row) for column in batch.places)
            if self.asked_about and self.asked_about[doc].isdisjoint(range(first, last)):
                return None
            return words.span(targets.starts[row], targets.ends[row])

        decisions, asked = self.consulting(model, batch.decisions, span_of)
        return replace(batch, decisions=decisions, asked=asked)

    def _with_general(
        self, general: Model, batches: list[TaggedBatch], words: Tokens, policy: Policy
    ) -> list[TaggedBatch]:
        taken, left = np.zeros((2, len(words)), dtype=bool)
        for batch in batches:
            lemmas = batch.targets.lemmas[batch.targets.readings.starts]
            passed = batch.decisions.withheld & self.hands_on(batch.model, lemmas)
            passed &= not policy.closed
            taken |= batch.targets.covers(~passed, len(words))
            left |= batch.targets.covers(passed, len(words))
        if not (self.everywhere or left.any()):
            return batches
        targets = general.finder.find(words, taken if batches else None)
        if not self.everywhere:
            targets = targets.take(targets.touch(left).nonzero()[0])
        if not len(targets):
            return batches
        answered = targets.cover(len(words)) >= 0 if batches else taken
        kept = (batch.only((~batch.targets.touch(answered)).nonzero()[0]) for batch in batches)
        return [*kept, self._decided(general, words, targets, policy)]


def _longest(found: list[Targets]) -> list[Targets]:
    """Each own model's targets. Of two that overlap the longer wins, and then the newer."""
    if len(found) < 2:
        return found
    starts = np.concatenate([one.starts for one in found])
    ends = np.concatenate([one.ends for one in found])
    kept = np.zeros(len(starts), dtype=bool)
    kept[first_come(starts, ends, np.argsort(starts - ends, kind="stable"))] = True
    each = np.split(kept, np.cumsum([len(one) for one in found[:-1]]))
    return [targets.take(rows.nonzero()[0]) for targets, rows in zip(found, each)]


def in_words(docs: Sequence[Doc], attrs: Sequence[int]) -> tuple[Tokens, bool]:
    """Their words, and whether any token holds several, as after `merge_entities`."""
    tokens = Tokens(docs, attrs)
    merged: dict[int, list[int]] = {}
    suspects = (tokens.column(IS_ALPHA) == 0) & (tokens.column(LENGTH) > 2)
    for position in suspects.nonzero()[0].tolist():
        if " " in tokens.text(position):
            merged.setdefault(int(tokens.by_doc.rows[position]), []).append(
                int(tokens.indices[position])
            )
    if not merged:
        return tokens, False
    return Tokens([_split(doc, merged.get(at)) for at, doc in enumerate(docs)], attrs), True


def _split(doc: Doc, merged: list[int] | None) -> Doc:
    """A copy with those tokens in words again. The last has the token's tags, as a head would."""
    if not merged:
        return doc
    words = Doc(doc.vocab).from_bytes(doc.to_bytes(exclude=["user_data", "spans", "tensor"]))
    parts = {at: list(_WORD.finditer(doc[at].text)) for at in merged}
    cut(words, [doc[at].idx + part.start() for at in merged for part in parts[at][1:]])
    firsts = words.to_array(IDX)
    for at in merged:
        heads = [part for part in parts[at] if part[0][0].isalnum()]
        if heads:
            head = words[int(firsts.searchsorted(doc[at].idx + heads[-1].start()))]
            head.tag, head.pos = doc[at].tag, doc[at].pos
            head.lemma_ = doc[at].lemma_.rpartition(" ")[2]
    return words


def _on_tokens(batch: TaggedBatch, tokens: Tokens, taken: Bools) -> TaggedBatch:
    """Of the targets in one token, the last keeps it. Their tokens are marked as `taken`."""
    inner = batch.places
    keys = tokens.by_doc.rows << 32 | tokens.column(IDX).astype(np.intp)
    starts = keys.searchsorted(inner.docs << 32 | inner.firsts, "right") - 1
    ends = keys.searchsorted(inner.docs << 32 | inner.lasts)
    rows = []
    for row in reversed(range(len(starts))):
        if not taken[starts[row] : ends[row]].any():
            taken[starts[row] : ends[row]] = True
            rows.append(row)
    kept = np.array(rows[::-1], dtype=np.intp)
    return replace(batch.only(kept), places=Places.of(tokens, starts[kept], ends[kept]))
