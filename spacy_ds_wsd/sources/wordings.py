"""A sense's description, put as running text would put it.

An encoder's vector of a term takes on the meaning of a phrase in apposition to it. The mean over a
few wordings also evens out what each wording adds of its own.
"""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc, Span

from ..evidence.arrays import Ints
from ..views.contexts import Contexts
from ..views.tokens import Tokens
from .base import Descriptions

TERM, MEANING = "TERM", "MEANING"
# Chosen on the pools of the glossary benchmark. Without the term, the meaning is the target.
ENGLISH = (
    "the MEANING , or TERM ,",
    "We use the MEANING ( TERM ) .",
    "TERM , short for MEANING ,",
    "the MEANING",
)
ARTICLES = ("a", "an", "the")  # the English wordings have their own
ANY_LANGUAGE = ("MEANING , TERM ,", "TERM ( MEANING )", "MEANING")


def reworded(told: Descriptions) -> tuple[Contexts, Ints]:
    """Each definition in every wording and each example as it is, with the row that each is of."""
    old = told.contexts
    docs: list[Doc] = []
    places = []
    for row, span in enumerate(map(old.tokens.span, old.starts, old.ends)):
        texts = [(span.doc, span.start, span.end)] if told.are_examples[row] else _wordings(span)
        for doc, first, last in texts:
            places.append((len(docs), first, last, row))
            docs.append(doc)
    in_doc, firsts, lasts, rows = np.array(places, dtype=np.intp).T
    tokens = Tokens(docs)
    targets = tokens.positions(in_doc, firsts), tokens.positions(in_doc, lasts)
    return Contexts(tokens, *targets, old.lemmas[rows], old.inventory, old.encoder), rows


def _wordings(term: Span) -> list[tuple[Doc, int, int]]:
    """Of the definition that follows a term and a colon: each text, and its target's bounds."""
    doc, english = term.doc, term.doc.vocab.lang == "en"
    meaning = [token.text for token in doc[term.end + 1 :]]
    if not meaning:
        return [(doc, term.start, term.end)]
    if english and len(meaning) > 1 and meaning[0].lower() in ARTICLES:
        del meaning[0]
    words = [token.text for token in term]
    filled = (_filled(one, words, meaning) for one in (ENGLISH if english else ANY_LANGUAGE))
    return [(Doc(doc.vocab, words=text), first, last) for text, first, last in filled]


def _filled(
    wording: str, term: Sequence[str], meaning: Sequence[str]
) -> tuple[list[str], int, int]:
    """Its words, and where the target starts and ends."""
    slots = wording.split()
    parts = [{TERM: term, MEANING: meaning}.get(slot, [slot]) for slot in slots]
    target = slots.index(TERM if TERM in slots else MEANING)
    start = sum(map(len, parts[:target]))
    return [word for part in parts for word in part], start, start + len(parts[target])
