"""Matching a lexicon's spellings, of one word or several, against a whole batch at once.

The spellings are a trie, stored as the sorted hashes of all their beginnings.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from ..evidence.arrays import Bools, Ints
from ..learn.index import KeyIndex
from ..views.features import GOLDEN_64
from ..views.tokens import Tokens
from .words import Flag, Words

# Keys keep their top 48 bits, which compress better, and still never collide in practice.
_KEPT_BITS = 2**64 - 2**16
_KEPT_MASK = np.uint64(_KEPT_BITS)
_BLANK_LINE = re.compile(r"\n\s*\n")


class Matches(NamedTuple):
    """Match `i` runs from word `firsts[i]` to word `lasts[i]`. The shorter come first."""

    firsts: Ints
    lasts: Ints
    rows: Ints


def spelling_key(words: Iterable[str]) -> int:
    key = 0
    for word in words:
        key = (key + get_string_id(word)) * int(GOLDEN_64) & _KEPT_BITS
    return key


def extended(keys: Ints | int, ids: Ints) -> Ints:
    """One step of `spelling_key`, for many spellings."""
    return (keys + ids) * GOLDEN_64 & _KEPT_MASK


class Matcher:
    """Each row is a spelling, or a part of one. One more row, the last, stands for all others.

    continues: whether a longer spelling starts with it. listed: whether it is a whole spelling.
    """

    def __init__(self, keys: Ints, continues: Bools, listed: Bools) -> None:
        self.keys, self.continues, self.listed = keys, continues, listed
        self.index = KeyIndex(keys)

    @classmethod
    def of(cls, spellings: Sequence[Sequence[str]]) -> tuple["Matcher", Ints]:
        """Also gives each spelling's row."""
        long = [words for words in spellings if len(words) > 1]
        parts = (
            spellings,
            [words[:size] for words in long for size in range(1, len(words))],
            [(word,) for words in long for word in words[1:]],
        )
        wholes, beginnings, inner = (
            np.fromiter(map(spelling_key, one), np.uint64) for one in parts
        )
        keys = np.unique(np.concatenate([wholes, beginnings, inner]))
        continues, listed = (np.append(np.isin(keys, one), False) for one in (beginnings, wholes))
        return cls(keys, continues, listed), keys.searchsorted(wholes)

    def knows(self, word: int) -> bool:
        """By the word's id."""
        return self.index(extended(0, np.array([word], np.uint64))).item() < self.index.missing

    def __call__(self, tokens: Tokens, words: Words, ids: Ints) -> Matches:
        """ids: (words, alternatives), the columns of `words.ids` that are to be tried."""
        closes, docs = words.have(Flag.CLOSES), tokens.by_doc.rows.take(words.starts)
        goes_on = np.zeros(len(docs), dtype=bool)
        np.equal(docs[1:], docs[:-1], out=goes_on[:-1])
        firsts = lasts = words.have(Flag.OPENS).nonzero()[0]
        keys: Ints = np.zeros(len(firsts), dtype=np.uint64)
        found: list[Ints] = []
        while True:
            options = ids.take(lasts, axis=0)
            if ids.shape[1] > 1:  # each alternative is a path of its own
                paths, slots = options.nonzero()
                firsts, lasts, keys = firsts[paths], lasts[paths], keys[paths]
                options = options[paths, slots]
            rows = self.index(keys := extended(keys, options.ravel()))
            whole = self.listed.take(rows) & closes.take(lasts)
            if found:
                whole[_across_blank_lines(tokens, words, firsts, lasts, whole)] = False
            found.append(np.array([firsts, lasts, rows]).compress(whole, axis=1))
            if not len(alive := (self.continues.take(rows) & goes_on.take(lasts)).nonzero()[0]):
                return Matches(*np.concatenate(found, axis=1))
            firsts, lasts, keys = firsts.take(alive), lasts.take(alive) + 1, keys.take(alive)


def _across_blank_lines(
    tokens: Tokens, words: Words, firsts: Ints, lasts: Ints, among: Bools
) -> list[int]:
    """Those matches would join a heading to the text under it."""
    starts, finals = words.starts.take(firsts), words.starts.take(lasts)
    spaced = tokens.indices.take(finals) - tokens.indices.take(starts) > finals - starts
    return [
        at
        for at in (among & spaced).nonzero()[0].tolist()
        if _BLANK_LINE.search(tokens.span(starts.item(at), finals.item(at) + 1).text)
    ]


def first_come(starts: Ints, ends: Ints, order: Ints) -> Ints:
    """Of the spans in this order, those that overlap none that is kept before them."""
    taken: set[int] = set()
    kept = []
    for one, start, end in zip(order.tolist(), starts[order].tolist(), ends[order].tolist()):
        if taken.isdisjoint(span := range(start, end)):
            taken.update(span)
            kept.append(one)
    return np.array(kept, dtype=np.intp)


def leftmost_longest(starts: Ints, ends: Ints) -> Ints:
    """Spans that do not overlap, in order."""
    order = np.lexsort((-ends, starts))
    clear = (starts[order[1:]] >= ends[order[:-1]]).all()
    return order if clear else first_come(starts, ends, order)
