"""WordNet's spellings, and the entries that each may be."""

import re
from collections.abc import Iterable
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from spacy.attrs import LOWER

from ..evidence.arrays import Arrays, Bools, Ints
from ..evidence.ragged import Ragged
from ..lexicon.spelling import plain_spelling
from ..views.tokens import Tokens
from .atoms import HYPHENS, MAX_TOKEN_CHARS, Atom
from .matcher import Matcher, extended
from .words import Flag, WordReader

SHAPES = {
    "keys": "keys < any",
    **dict.fromkeys(("sizes", "kinds"), "keys+1 < any"),
    "continues": "keys+1",
    "entries": "readings < lemmas",
    "shares": "readings",
}
_PIECE = re.compile(f"[{HYPHENS}]|[^{HYPHENS}]+")


class Kind(IntFlag):
    """The fields of a spelling's kind."""

    ALLOWED = 0b000_1111  # a bit for each part of speech that WordNet allows it
    LIKELIEST = 0b011_0000  # the number of its likeliest one
    INFLECTED = 0b100_0000  # whether it is an inflected form of that reading


def kind_of(parts: Iterable[int], likeliest: int, inflected: bool) -> int:
    fields = sum(1 << part for part in parts), likeliest << Kind.ALLOWED.bit_length()
    return sum(fields) + Kind.INFLECTED * inflected


class Spelled(NamedTuple):
    """singles: each token's row. spans: (3, matches), the starts, ends and rows of longer ones.

    code: whether each token is like a file's name or an identifier.
    """

    singles: Ints
    spans: Ints
    code: Bools


class Spellings:
    """For each row of the matcher: its `kinds`, and its readings, laid out by `readings`.

    Those have their `entries`, and their `shares` among the readings of the same part of speech.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.readings, self.kinds = Ragged(arrays["sizes"]), arrays["kinds"]
        self.entries, self.shares = arrays["entries"], arrays["shares"] / 255
        self.matcher = Matcher(arrays["keys"], arrays["continues"], arrays["sizes"] > 0)
        self._reader = WordReader(_between_hyphens, 1, self.matcher.knows)

    def __call__(self, tokens: Tokens) -> Spelled:
        return tokens.derived(self._match)

    def pairs(self, tokens: Tokens, firsts: Ints, seconds: Ints) -> Ints:
        """The rows that the words at two positions would have side by side."""
        words = tokens.column(LOWER)
        return self.matcher.index(extended(extended(0, words[firsts]), words[seconds]))

    def _match(self, tokens: Tokens) -> Spelled:
        words = self._reader(tokens)
        firsts, lasts, rows = self.matcher(tokens, words, words.ids)
        spans = np.array([words.starts.take(firsts), words.ends.take(lasts), rows])
        short, singles = spans[1] - spans[0] == 1, np.full(len(tokens), self.matcher.index.missing)
        singles[spans[0][short]] = rows[short]
        code = np.zeros(len(tokens), dtype=bool)
        code[words.starts[words.have(Flag.CODE)]] = True
        return Spelled(singles, spans.compress(~short, axis=1), code)


def _between_hyphens(text: str, _: str) -> list[tuple[Atom, list[str]]]:
    """A match covers whole tokens, but for a hyphen at the end."""
    pieces = _PIECE.finditer(text) if len(text) <= MAX_TOKEN_CHARS else ()
    last = len(text.rstrip(HYPHENS))
    return [
        (Atom(word, word, *piece.span(), piece.start() == 0, piece.end() == last), [word])
        for piece in pieces
        for word in ["-" if piece[0] in HYPHENS else plain_spelling(piece[0]).lower()]
    ]
