"""Tokens as *atoms*: runs of letters and digits, and single other characters.

Terms are matched atom by atom, so it does not matter where a tokenizer cuts "n/v/d." or
"<b>bank</b>", nor how an accent or an apostrophe is encoded.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from spacy.lang.lex_attrs import like_email, like_url

from ..lexicon.spelling import is_invisible, plain_spelling

# These part two words inside one token. Others join them, as in AT&T, IL-6, U.S. and snake_case.
SEPARATORS = frozenset('<>=*~^|/\\:;,()[]{}"“”+#%`')
HYPHENS = "-‐‑‒–−"
# A longer token is not looked into.
MAX_TOKEN_CHARS = 2000

Key = tuple[str, ...]


class Atom(NamedTuple):
    text: str  # in plain spelling, with its case
    word: str  # the same in lower case
    start: int  # in the token
    end: int
    opens: bool  # whether a term may start here
    closes: bool  # whether one may end here


@lru_cache(maxsize=100_000)
def atoms_of(token: str) -> tuple[Atom, ...]:
    if not token:
        return ()
    if len(token) > MAX_TOKEN_CHARS or (token.isascii() and token.isalnum()):
        return (Atom(token, token.lower(), 0, len(token), True, True),)
    runs = list(_runs(token))
    pieces = (token[start:end] for start, end in runs)
    texts = ["-" if piece in HYPHENS else plain_spelling(piece) for piece in pieces]
    whole = like_url(token) or like_email(token)
    opens, closes = _edges(texts, whole), _edges(texts[::-1], whole)[::-1]
    return tuple(
        Atom(text, text.lower(), *run, *edges)
        for text, run, *edges in zip(texts, runs, opens, closes)
    )


def key_of(tokens: Iterable[str]) -> Key:
    """Their words, as a spelling is matched. A hyphen between two words is left out."""
    return tuple(_without_hyphens([atom.word for token in tokens for atom in atoms_of(token)]))


def letters_of(text: str) -> str:
    """The words of its key, joined, in their own case."""
    return "".join(_without_hyphens([atom.text for one in text.split() for atom in atoms_of(one)]))


def _without_hyphens(words: list[str]) -> Iterable[str]:
    around = zip(["", *words], words, [*words[1:], ""])
    return (b for a, b, c in around if not (b == "-" and a[:1].isalnum() and c[:1].isalnum()))


def _runs(token: str) -> Iterable[tuple[int, int]]:
    """Each atom's offsets. Invisible characters belong to a word only from within."""

    def in_word(at: int) -> bool:
        letter = unicodedata.category(token[at])[0] in "LMN"
        return letter and plain_spelling(token[at]) != "'"

    visible = (at for at, character in enumerate(token) if not is_invisible(character))
    for is_word, group in groupby(visible, in_word):
        places = list(group)
        yield from [(places[0], places[-1] + 1)] if is_word else ((at, at + 1) for at in places)


def _edges(texts: list[str], whole: bool) -> list[bool]:
    """Whether each atom is the first, or follows only punctuation, or follows a separator."""
    edges, apart = [], True
    for text in texts:
        edges.append(apart)
        apart = not whole and (text in SEPARATORS or (apart and not text[0].isalnum()))
    return edges
