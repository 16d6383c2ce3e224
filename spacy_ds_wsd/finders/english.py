"""The finder of the bundled models: WordNet's entries, as present-day English writes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from spacy.attrs import (
    ENT_IOB,
    ENT_TYPE,
    IS_ALPHA,
    IS_LOWER,
    LENGTH,
    LOWER,
    POS,
    SPACY,
    SUFFIX,
    TAG,
)
from spacy.strings import get_string_id

from ..evidence.arrays import Arrays, Bools, Floats, Ints, prefixed, under
from ..evidence.ragged import Ragged
from ..evidence.shapes import check_shapes
from ..lexicon.inventory import Inventory
from ..views import casing
from ..views.casing import Casing
from ..views.tokens import Tokens
from . import names
from .base import Targets
from .names import NameGuesser
from .particles import split_verbs
from .spellings import Kind
from .word_classes import N_CLASSES, NO_TARGET
from .wordnet import NOUN, VERB, WordNetFinder

# The chance that a verb and a later particle, which WordNet lists together, are meant so.
SPLIT_CHANCE = 0.8
ADJECTIVE, ADVERB = 2, 3


class EnglishFinder(WordNetFinder):
    """Also reads text in capitals, joins split phrasal verbs, and leaves names alone."""

    kind = "english"
    attrs = (*WordNetFinder.attrs, *casing.ATTRS, *names.ATTRS, LENGTH, SPACY)

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], arrays: Arrays) -> None:
        super().__init__(inventory, state, arrays)
        check_shapes(arrays, prefixed("names", names.SHAPES), keys=self.spellings.index.missing)
        self.names = NameGuesser(under("names", arrays))

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        tokens = self.recased(tokens)
        taken = _clitics(tokens) if taken is None else taken | _clitics(tokens)
        targets = self._without_names(tokens, super().find(tokens, taken))
        return self._with_particles(tokens, targets)[0]

    def why_not(self, tokens: Tokens, position: int) -> str:
        tokens = self.recased(tokens)
        every = super().find(tokens)
        targets = self._without_names(tokens, every)
        if every.cover(len(tokens))[position] > -1 == targets.cover(len(tokens))[position]:
            return "it looks like a name, and not one that WordNet lists"
        if position in self._with_particles(tokens, targets)[1]:
            return "it is the particle of a verb before it"
        return super().why_not(tokens, position)

    def recased(self, tokens: Tokens) -> Tokens:
        """Text in capitals or Title Case, as if each word had its usual case.

        Taggers take most of such text for names, so their verdicts on it are dropped.
        """
        case = tokens.derived(Casing.of)
        places = case.caseless.nonzero()[0]
        if not len(places):
            return tokens
        words, vocab = tokens.column(LOWER)[places], tokens.docs[0].vocab
        named = self.names.own_capitals(tokens, self.spellings.singles(tokens))[places]
        lower = (tokens.column(IS_ALPHA)[places] != 0) & ~named & ~case.opens[places]
        suffixes = [vocab.strings[word][-3:] for word in words.tolist()]
        changes = {IS_LOWER: lower, SUFFIX: np.array([*map(get_string_id, suffixes)], np.uint64)}
        return tokens.changed(places, changes | dict.fromkeys((POS, TAG, ENT_IOB, ENT_TYPE), 0))

    def suspects(self, tokens: Tokens, targets: Targets) -> tuple[Ints, Ints]:
        """The targets that may be names, and their starts, ends and rows of the spellings."""
        some = self.names.suspects(tokens, self.spellings.singles(tokens), targets)
        starts, ends = targets.starts[some], targets.ends[some]
        return some, np.array([starts, ends, self.spellings.rows(tokens, starts, ends)])

    def _matches(self, tokens: Tokens, matches: Ints, classes: Floats) -> Ints:
        """Less the adverbs whose last word belongs to the next noun, as "in the main hall"."""
        starts, ends, rows = matches
        adverb = self.spellings.kinds.take(rows) & Kind.ALLOWED.value == 1 << ADVERB
        if not adverb.any():
            return matches
        opened = (classes[starts, NO_TARGET] > 0.5) & (classes[ends - 1, ADJECTIVE] > 0.5)
        goes_on = ~tokens.derived(Casing.of).opens.take(ends, mode="clip") & (ends < len(tokens))
        noun = classes[:, NOUN].take(ends, mode="clip") > 0.5
        return matches[:, ~(adverb & opened & goes_on & noun)]

    def _without_names(self, tokens: Tokens, targets: Targets) -> Targets:
        some, spans = self.suspects(tokens, targets)
        if not len(some):
            return targets
        odds = self.names(tokens, self.spellings.singles(tokens), spans)
        return targets.take(np.delete(np.arange(len(targets)), some[odds > 0]))

    def _with_particles(self, tokens: Tokens, targets: Targets) -> tuple[Targets, Ints]:
        """Each split verb gains its phrasal readings. Also gives the particles' positions."""
        readings, short = targets.readings, targets.ends - targets.starts == 1
        if not len(targets):
            return targets, targets.starts
        best = readings.starts + readings.argmax(targets.chances)
        parts = self.inventory.groups[targets.lemmas[best]]
        verbs, nouns = np.zeros((2, len(tokens)), dtype=bool)
        verbs[targets.starts] = short & (parts == VERB)
        nouns[targets.ends - 1] = parts == NOUN
        heads, particles = split_verbs(tokens, verbs, nouns)
        if not len(heads):
            return targets, particles
        rows = self.spellings.pairs(tokens, heads, particles)
        cover, odds = targets.cover(len(tokens)), np.eye(N_CLASSES)[np.full(len(rows), VERB)]
        # A particle that begins another expression, as in "out of", stays there.
        odds[(cover[particles] >= 0) & ~short[cover[particles]]] = 0
        joined = self._targets(heads, particles, rows, odds)
        return _merged(targets, joined, cover), joined.ends


def _clitics(tokens: Tokens) -> Bools:
    """The short pieces of a word that the tokenizer cut, as in "gon|na" and "i|m"."""
    letters = tokens.column(IS_ALPHA) != 0
    cut = np.zeros(len(tokens) + 1, dtype=bool)  # before each position
    cut[1:-1] = (letters & (tokens.column(SPACY) == 0))[:-1] & letters[1:]
    cut[1:-1] &= ~tokens.derived(Casing.of).opens[1:]
    return (cut[:-1] | cut[1:]) & (tokens.column(LENGTH) <= 2)


def _merged(targets: Targets, joined: Targets, cover: Ints) -> Targets:
    """With the readings of `joined`, which start at a verb and end at its particle."""
    verbs, particles = cover[joined.starts], cover[joined.ends]
    shares = np.ones(len(targets))
    shares[verbs] = 1 - SPLIT_CHANCE
    owners = np.append(targets.readings.rows, joined.readings.spread(verbs))
    order = owners.argsort(kind="stable")
    chances = targets.chances * targets.readings.spread(shares), joined.chances * SPLIT_CHANCE
    merged = Targets(
        targets.starts,
        targets.ends,
        np.append(targets.lemmas, joined.lemmas)[order],
        Ragged(np.bincount(owners)),
        np.append(*chances)[order],
    )
    return merged.take(np.delete(np.arange(len(targets)), particles[particles >= 0]))
