"""A sense's description, put as running text would put it.

An encoder's vector of a term takes on the meaning of a phrase in apposition to it. The mean over a
few wordings also evens out what each wording adds of its own.
"""

from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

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
    starts, ends = old.starts - old.bounds[0], old.ends - old.bounds[0]
    for row, (index, start, end) in enumerate(zip(old.docs, starts.tolist(), ends.tolist())):
        doc = old.tokens.docs[index]
        words = [token.text for token in doc]
        term, meaning = words[:end], words[end + 1 :]  # a colon parts them
        if doc.vocab.lang == "en" and len(meaning) > 1 and meaning[0].lower() in ARTICLES:
            del meaning[0]
        texts = [(doc, start, end)]
        if meaning and not told.are_examples[row]:
            wordings = ENGLISH if doc.vocab.lang == "en" else ANY_LANGUAGE
            filled = (_filled(wording, term, meaning) for wording in wordings)
            texts = [(Doc(doc.vocab, words=text), first, last) for text, first, last in filled]
        for text, first, last in texts:
            places.append((len(docs), first, last, row))
            docs.append(text)
    in_doc, firsts, lasts, rows = np.array(places, dtype=np.intp).T
    tokens = Tokens(docs)
    targets = tokens.positions(in_doc, firsts), tokens.positions(in_doc, lasts)
    return Contexts(tokens, *targets, old.lemmas[rows], old.inventory, old.encoder), rows


def _filled(
    wording: str, term: Sequence[str], meaning: Sequence[str]
) -> tuple[list[str], int, int]:
    """Its words, and where the target starts and ends."""
    slots = wording.split()
    parts = [{TERM: term, MEANING: meaning}.get(slot, [slot]) for slot in slots]
    target = slots.index(TERM if TERM in slots else MEANING)
    start = sum(map(len, parts[:target]))
    return [word for part in parts for word in part], start, start + len(parts[target])
