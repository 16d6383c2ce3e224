"""Splitting the tokens that hold a term and more, so that a span can cover the term alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from spacy.attrs import IDX
from spacy.tokens import Doc, Span

from ..views.tokens import Tokens
from .base import Finder, Targets


def found_in(finders: Sequence[Finder], tokens: Tokens) -> tuple[Tokens, list[Targets]]:
    """A batch's tokens, cut where a target needs it, and each finder's targets."""
    found, by_doc = [finder.find(tokens) for finder in finders], defaultdict(set)
    for position, offset in (cut for targets in found for cut in targets.cuts):
        by_doc[tokens.by_doc.rows[position]].add(tokens.token(position).idx + offset)
    if not by_doc:
        return tokens, found
    for index, places in by_doc.items():
        cut(tokens.docs[index], places)
    tokens = Tokens(tokens.docs, tokens.attrs)
    return tokens, [finder.find(tokens) for finder in finders]


def cut(doc: Doc, places: Iterable[int]) -> None:
    """Make a token start at each of these characters. Entities and span groups keep their text."""
    offsets, firsts = defaultdict(list), doc.to_array(IDX).astype(int)
    for place in sorted(places):
        token = doc[int(firsts.searchsorted(place, "right")) - 1]
        offsets[token.i].append(place - token.idx)
    groups = {name: [(s.start_char, s.end_char, s) for s in doc.spans[name]] for name in doc.spans}
    with doc.retokenize() as retokenizer:
        for index, inner in offsets.items():
            token = doc[index]
            parts = [token.text[a:b] for a, b in pairwise([0, *inner, len(token)])]
            first = (token, 0)
            head = first if token.head == token else token.head
            # A tag or lemma was given to the whole token, and says nothing of its parts.
            unknown: dict = {name: [""] * len(parts) for name in ("TAG", "POS", "LEMMA")}
            retokenizer.split(token, parts, [head, *[first] * len(inner)], attrs=unknown)
    for name, spans in groups.items():
        _move(doc, name, spans)


def _move(doc: Doc, name: str, spans: Sequence[tuple[int, int, Span]]) -> None:
    for index, (start, end, old) in enumerate(spans):
        moved = doc.char_span(start, end, old.label, old.kb_id, span_id=old.id)
        if moved is not None:
            doc.spans[name][index] = moved
