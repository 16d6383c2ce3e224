"""Matching WordNet's spellings, of one word or several, against a batch of tokens."""

from collections.abc import Iterable, Sequence
from enum import IntFlag

import numpy as np
from spacy.attrs import LOWER
from spacy.strings import get_string_id

from ..evidence.arrays import Arrays, Ints
from ..evidence.ragged import Ragged
from ..learn.index import KeyIndex
from ..views.features import GOLDEN_64
from ..views.tokens import Tokens

HYPHEN = get_string_id("-")
# Keys keep their top 48 bits, which compress better, and still never collide in practice.
_KEPT_BITS = 2**64 - 2**16

SHAPES = {
    "keys": "keys < any",
    **dict.fromkeys(("sizes", "kinds", "whole"), "keys+1 < any"),
    "continues": "keys+1",
    "entries": "readings < lemmas",
    "shares": "readings",
}


class Kind(IntFlag):
    """The fields of a spelling's kind."""

    ALLOWED = 0b000_1111  # a bit for each part of speech that WordNet allows it
    LIKELIEST = 0b011_0000  # the number of its likeliest one
    INFLECTED = 0b100_0000  # whether it is an inflected form of that reading


def kind_of(parts: Iterable[int], likeliest: int, inflected: bool) -> int:
    fields = sum(1 << part for part in parts), likeliest << Kind.ALLOWED.bit_length()
    return sum(fields) + Kind.INFLECTED * inflected


def spelling_key(words: Sequence[str]) -> int:
    return _key(map(get_string_id, words))


def _key(words: Iterable[int]) -> int:
    key = 0
    for word in words:
        key = (key + word) * int(GOLDEN_64) & _KEPT_BITS
    return key


def _extended(keys: Ints | int, words: Ints) -> Ints:
    """One step of `_key`, for many spellings."""
    return (keys + words) * GOLDEN_64 & np.uint64(_KEPT_BITS)


class Spellings:
    """Each row is a spelling, or the start of a longer one. The last row stands for all others.

    Per row: `kinds`; `continues`, if a longer spelling starts with it; `whole`, the chance that
    its words, side by side, are one expression; and its readings, laid out by `readings`: their
    `entries`, and their `shares` among the readings of the same part of speech.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.index = KeyIndex(arrays["keys"])
        self.readings = Ragged(arrays["sizes"])
        self.entries, self.shares = arrays["entries"], arrays["shares"] / 255
        self.kinds, self.continues = arrays["kinds"], arrays["continues"]
        self.whole = arrays["whole"] / 255

    def singles(self, tokens: Tokens) -> Ints:
        """The row of each token."""
        return tokens.derived(self._singles)

    def _singles(self, tokens: Tokens) -> Ints:
        return self.index(_extended(0, tokens.column(LOWER)))

    def pairs(self, tokens: Tokens, firsts: Ints, seconds: Ints) -> Ints:
        """The rows that the words at two positions would have side by side."""
        words = tokens.column(LOWER)
        return self.index(_extended(_extended(0, words[firsts]), words[seconds]))

    def rows(self, tokens: Tokens, starts: Ints, ends: Ints) -> Ints:
        """The rows of some spans, few of which have several words."""
        rows, words = self.singles(tokens)[starts], tokens.column(LOWER)
        if len(long := (ends - starts > 1).nonzero()[0]):
            spans = (words[starts[one] : ends[one]].tolist() for one in long.tolist())
            keys = [_key(word for word in span if word != HYPHEN) for span in spans]
            rows[long] = self.index(np.array(keys, dtype=np.uint64))
        return rows

    def match(self, tokens: Tokens) -> tuple[Ints, Ints, Ints, Ints]:
        """The row of each token; then the starts, ends and rows of all longer matches."""
        words = tokens.column(LOWER)
        singles = self.singles(tokens)
        starts = self.continues.take(singles).nonzero()[0]
        keys, ends = _extended(0, words.take(starts)), starts + 1
        limits = tokens.by_doc.offsets.take(tokens.by_doc.rows.take(starts) + 1)
        found = [np.empty((3, 0), dtype=np.intp)]
        while len(starts):
            ends = ends + (words.take(ends, mode="clip") == HYPHEN)
            keys = _extended(keys, words.take(ends, mode="clip"))
            rows = np.where(ends < limits, self.index(keys), self.index.missing)
            ends = ends + 1
            found.append(np.array([starts, ends, rows]).compress(self.readings.sizes[rows], axis=1))
            alive = self.continues.take(rows).nonzero()[0]
            starts, ends, keys, limits = starts[alive], ends[alive], keys[alive], limits[alive]
        starts, ends, rows = np.concatenate(found, axis=1)
        return singles, starts, ends, rows
