"""Matching the forms of a user's terms against a batch of tokens, longest first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np
from spacy.attrs import LEMMA, ORTH
from spacy.strings import get_string_id

from ..evidence.arrays import Ints
from ..lexicon.base import Form
from ..views.tokens import Tokens
from .atoms import Atom, Key, atoms_of, key_of

CACHED_WORDS = 200_000


class Match(NamedTuple):
    """It covers positions `start:end`, but for the `cuts`: (position, offset) inside a token."""

    start: int
    end: int
    last: int  # the offset at which it ends in its last token
    text: str  # its atoms, with their case
    by_form: Sequence[int]  # the lemmas that have this form, likeliest first
    by_base: int | None  # the lemma that its words' own lemmas spell
    cuts: tuple[tuple[int, int], ...]


class TermIndex:
    """stems: inflected words with their bases, for tokens to which the pipeline gave no lemma."""

    def __init__(
        self,
        forms: Sequence[tuple[Form, Sequence[int]]],
        bases: Sequence[Form],
        stems: Mapping[str, str],
    ) -> None:
        self.stems = stems
        self.by_form: dict[Key, Sequence[int]] = {}
        for form, lemmas in forms:
            self.by_form.setdefault(key_of(form), lemmas)
        self.by_base = {
            tuple(stems.get(word, word) for word in key): lemma
            for lemma, key in enumerate(map(key_of, bases))
        } | {key_of(base): lemma for lemma, base in enumerate(bases)}
        keys = (*self.by_form, *self.by_base)
        self._openers = {word for key in keys for word in key[:-1]}
        self._beginnings = {key[:size] for key in keys for size in range(1, len(key) + 1)}
        firsts = {recase(base[0]) for base in bases for recase in (str.lower, str.capitalize)}
        self._first_lemmas = np.array([get_string_id(word) for word in firsts], dtype=np.uint64)
        self._may_start: dict[int, bool] = {}

    def starts(self, tokens: Tokens) -> Ints:
        """The positions at which a match is worth looking for."""
        known, orths = self._may_start, tokens.column(ORTH).tolist()
        if len(known) > CACHED_WORDS:
            known = self._may_start = {}
        verdicts = np.fromiter(map(known.get, orths, repeat(-1)), np.int8, len(orths))
        for position in (verdicts < 0).nonzero()[0].tolist():
            if (orth := orths[position]) not in known:
                known[orth] = any(map(self._begins, atoms_of(tokens.text(position))))
            verdicts[position] = known[orth]
        likely = verdicts > 0
        if (lemmas := tokens.column(LEMMA)).any():
            likely |= np.isin(lemmas, self._first_lemmas)
        return likely.nonzero()[0]

    def longest(
        self, tokens: Tokens, start: int, limit: int, accept: Callable[[Match], int | None]
    ) -> Iterator[tuple[Match, int]]:
        """The accepted matches that begin in one token, each with the lemma that `accept` gave."""
        free = 0
        for first, atom in enumerate(atoms_of(tokens.text(start))):
            if atom.opens and atom.start >= free:
                for match in reversed(list(self._matches(tokens, start, first, limit))):
                    if (lemma := accept(match)) is not None:
                        yield match, lemma
                        if match.end > start + 1:
                            return
                        free = match.last
                        break

    def stands_alone(self, tokens: Tokens, position: int) -> bool:
        """Whether no match that begins in this token can depend on the next one."""
        steps = self._steps(tokens, position, 0, position + 1)
        words = [word for _, atom, base in steps for word in (atom.word, base)]
        return bool(words) and self._openers.isdisjoint(words)

    def whole(self, tokens: Tokens, start: int, end: int) -> Match:
        """Some tokens as a match, whether or not they are one."""
        steps = list(self._steps(tokens, start, 0, end))
        form, base = tuple(one[1].word for one in steps), tuple(one[2] for one in steps)
        return Match(start, end, 0, "", self.by_form.get(form, ()), self.by_base.get(base), ())

    def _begins(self, atom: Atom) -> bool:
        words = atom.word, self.stems.get(atom.word, "")
        return atom.opens and any((word,) in self._beginnings for word in words)

    def _steps(
        self, tokens: Tokens, start: int, first: int, limit: int
    ) -> Iterator[tuple[int, Atom, str]]:
        """Each atom from a token's `first` on, with its position and its base word."""
        for position in range(start, limit):
            atoms, lemma = atoms_of(tokens.text(position)), tokens.text(position, LEMMA)
            bases = key_of([lemma]) if lemma else [self.stems.get(a.word, a.word) for a in atoms]
            for at in range(first if position == start else 0, len(atoms)):
                yield position, atoms[at], bases[at] if len(bases) == len(atoms) else atoms[at].word

    def _matches(self, tokens: Tokens, start: int, first: int, limit: int) -> Iterator[Match]:
        """Shortest first."""
        form: Key = ()
        base: Key = ()
        text, opening = "", atoms_of(tokens.text(start))[first].start
        cuts = ((start, opening),) if opening else ()
        for position, atom, stem in self._steps(tokens, start, first, limit):
            form, base, text = (*form, atom.word), (*base, stem), text + atom.text
            if form not in self._beginnings and base not in self._beginnings:
                return
            by_form, by_base = self.by_form.get(form, ()), self.by_base.get(base)
            if atom.closes and (by_form or by_base is not None):
                rest = ((position, atom.end),) if atom.end < len(tokens.text(position)) else ()
                yield Match(start, position + 1, atom.end, text, by_form, by_base, cuts + rest)
