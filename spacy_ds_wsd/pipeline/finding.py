"""Each model's targets in a batch of Docs, also within tokens merged from several words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.attrs import IDX, IS_ALPHA, LENGTH
from spacy.tokens import Doc

from ..evidence.arrays import Ints
from ..finders.base import Targets
from ..finders.cutting import cut, found_in
from ..model.model import Model
from ..model.tagged_batch import Places
from ..views.tokens import Tokens

ATTRS = (IDX, LENGTH, IS_ALPHA)
_WORD = re.compile(r"\s+|['’]s\b|\w+|.")


@dataclass(frozen=True)
class Found:
    """targets: in the words. Those of `rows` have the `places` in the Docs: one to a token."""

    model: Model
    targets: Targets
    rows: Ints | None
    places: Places


def find_targets(
    docs: Sequence[Doc], models: Sequence[Model], attrs: Sequence[int]
) -> tuple[Tokens, list[Found]]:
    """Each model takes the words that those before it leave. Also gives those words."""
    tokens = Tokens(docs, attrs)
    merged = _merged(tokens)
    words = (
        Tokens([_in_words(doc, merged.get(at)) for at, doc in enumerate(docs)], attrs)
        if merged
        else tokens
    )
    words, targets = found_in(models[0].finder, words)
    found = [(models[0], targets)]
    for model in models[1:]:
        found.append((model, model.finder.find(words, targets.cover(len(words)) >= 0)))
    found = [(model, targets) for model, targets in found if len(targets)]
    if not merged:
        return words, [
            Found(m, one, None, Places.of(words, one.starts, one.ends)) for m, one in found
        ]
    tokens = Tokens(docs, ATTRS)  # a term may have cut one
    taken = np.zeros(len(tokens), dtype=bool)
    placed = [_on_tokens(model, targets, words, tokens, taken) for model, targets in found]
    return words, [one for one in placed if len(one.places.docs)]


def _merged(tokens: Tokens) -> dict[int, list[int]]:
    """By document, the tokens that hold a space, as after `merge_entities`."""
    merged: dict[int, list[int]] = {}
    suspects = (tokens.column(IS_ALPHA) == 0) & (tokens.column(LENGTH) > 2)
    for position in suspects.nonzero()[0].tolist():
        if " " in tokens.text(position):
            merged.setdefault(int(tokens.by_doc.rows[position]), []).append(
                int(tokens.indices[position])
            )
    return merged


def _in_words(doc: Doc, merged: list[int] | None) -> Doc:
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


def _on_tokens(
    model: Model, targets: Targets, words: Tokens, tokens: Tokens, taken: np.ndarray
) -> Found:
    """Of the targets in one token, the last keeps it. Their tokens are marked as `taken`."""
    inner = Places.of(words, targets.starts, targets.ends)
    keys = tokens.by_doc.rows << 32 | tokens.column(IDX).astype(np.intp)
    starts = keys.searchsorted(inner.docs << 32 | inner.firsts, "right") - 1
    ends = keys.searchsorted(inner.docs << 32 | inner.lasts)
    rows = []
    for row in reversed(range(len(targets))):
        if not taken[starts[row] : ends[row]].any():
            taken[starts[row] : ends[row]] = True
            rows.append(row)
    kept = np.array(rows[::-1], dtype=np.intp)
    return Found(model, targets, kept, Places.of(tokens, starts[kept], ends[kept]))
