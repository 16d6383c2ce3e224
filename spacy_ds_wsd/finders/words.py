"""A batch's tokens as the words that a lexicon's spellings are made of.

A token may hold several words, as "x‑ray" does, and a word that is split at the end of a line lies
in several tokens. A hyphen between two words counts as a space.
"""

import re
from collections.abc import Callable, Sequence
from enum import IntFlag
from typing import NamedTuple

import numpy as np
from spacy.attrs import LEMMA, ORTH, SPACY
from spacy.strings import get_string_id

from ..evidence.arrays import Bools, Ints
from ..evidence.ragged import Ragged
from ..views.features import GOLDEN_64
from ..views.tokens import Tokens
from ..views.word_table import WordTable
from .atoms import Atom

ATTRS = (ORTH, SPACY)
CACHED_TOKENS = 200_000
SOFT_HYPHEN = "\u00ad"

# From a token's text and lemma to its words, each with what it may be listed as, likeliest first.
Read = Callable[[str, str], Sequence[tuple[Atom, Sequence[str]]]]
_CODE = re.compile(r"[^\W_](_+|[|\\]|::)[^\W_]|[a-z]{2}\.[a-z]{2}|^[-/]+[A-Za-z]")
_NO_WORD = Atom("", "", 0, 0, False, False), ()


class Flag(IntFlag):
    OPENS = 1  # a match may start here
    CLOSES = 2  # one may end here
    HYPHEN = 4
    LETTERS = 8  # or digits
    CODE = 16  # its token is like a file's name or an identifier


class Words(NamedTuple):
    """Word `i` lies in the positions `starts[i]:ends[i]`.

    table: (words, 3 + alternatives). Each word's flags as read; the offsets at which it starts
        and ends in its token, or 0 for the token's own edge; and its alternatives' ids, or 0.
    """

    table: Ints
    flags: Ints
    starts: Ints
    ends: Ints

    @property
    def ids(self) -> Ints:
        return self.table[:, 3:]

    def have(self, flag: Flag) -> Bools:
        return (self.flags & flag.value).astype(bool)


class WordReader:
    """alternatives: the most that `read` gives for a word. With one, lemmas are not looked at.

    is_known: whether a word's id is in any spelling, so that the halves of a split word join.
    """

    def __init__(self, read: Read, alternatives: int, is_known: Callable[[int], bool]) -> None:
        self.read, self.alternatives, self.is_known = read, alternatives, is_known
        self._known = WordTable(3 + alternatives, np.uint64, CACHED_TOKENS)

    def __call__(self, tokens: Tokens) -> Words:
        kinds, with_lemmas = tokens.column(ORTH), self.alternatives > 1
        table, rows, sizes = self._known(
            kinds ^ tokens.column(LEMMA) * GOLDEN_64 if with_lemmas else kinds,
            lambda at: self._table(tokens.text(at), tokens.text(at, LEMMA) if with_lemmas else ""),
        )
        starts: Ints = np.arange(len(tokens))
        if np.count_nonzero(sizes - 1):
            layout = Ragged(sizes)
            starts, rows = layout.rows, layout.ranges(rows)
        table = table.take(rows, axis=0)
        words = Words(table, table[:, 0].astype(np.uint8), starts, starts + 1)
        hyphens = words.have(Flag.HYPHEN)[1:-1].nonzero()[0] + 1
        return self._without_hyphens(tokens, words, hyphens) if len(hyphens) else words

    def _table(self, text: str, lemma: str) -> Ints:
        rows: list[list[int]] = []
        words = self.read(text[:-1] + "-" if text.endswith(SOFT_HYPHEN) else text, lemma)
        code = bool(_CODE.search(text))
        for atom, spellings in words or [_NO_WORD]:
            holds = atom.opens, atom.closes, atom.word == "-", atom.word[:1].isalnum(), code
            flags = sum(1 << bit for bit, one in enumerate(holds) if one)
            ids = [*map(get_string_id, spellings), *[0] * self.alternatives][: self.alternatives]
            rows.append([flags, atom.start, atom.end % len(text or " "), *ids])
        return np.array(rows, dtype=np.uint64)

    def _without_hyphens(self, tokens: Tokens, words: Words, hyphens: Ints) -> Words:
        """One with a space on one side alone belongs to its word, as in "Rh- blood", and stays."""
        before, here, after = (words.starts[hyphens + step] for step in (-1, 0, 1))
        spaced, letters = tokens.column(SPACY) != 0, words.have(Flag.LETTERS)
        left, right = spaced[before] & (before != here), spaced[here] & (after != here)
        ends_line = tokens.indices[after] - tokens.indices[here] > 1
        docs = tokens.by_doc.rows
        joins = letters[hyphens - 1] & letters[hyphens + 1] & (docs[before] == docs[after])
        kept, table = np.ones(len(letters), dtype=bool), words.table
        kept[hyphens[joins & ((left == right) | ends_line)]] = False
        for at in hyphens[joins & ends_line & ~left].tolist():
            halves = (self._text(tokens, words, one) for one in (at - 1, at + 1))
            whole = self._table("".join(halves), "")
            if kept[at - 1] and len(whole) == 1 and any(map(self.is_known, whole[0, 3:].tolist())):
                opening = words.flags[at - 1] & Flag.OPENS.value
                words.flags[at - 1] = opening | words.flags[at + 1] & Flag.CLOSES.value
                table[at - 1, 2:] = table[at + 1, 2], *whole[0, 3:]
                words.ends[at - 1], kept[at + 1] = words.ends[at + 1], False
        return Words(table.compress(kept, axis=0), *(column[kept] for column in words[1:]))

    def _text(self, tokens: Tokens, words: Words, word: int) -> str:
        start, end = words.table[word, 1:3].tolist()
        return tokens.text(words.starts.item(word))[start : end or None]
