"""How likely it is that words side by side are meant as one of WordNet's entries.

"Lie about" is a verb in "toys lie about", and is none in "lie about your age". The signs are the
entry, the words around it, their parts of speech and, where there is one, the parse.
"""

from enum import IntFlag

import numpy as np
from spacy.attrs import DEP, HEAD, IS_ALPHA, IS_STOP, LOWER, POS

from ..evidence.arrays import Arrays, Bools, Floats, Ints, under
from ..evidence.ragged import Ragged
from ..views.casing import Casing
from ..views.contexts import OUTSIDE
from ..views.tokens import Tokens
from ..views.word_sets import WordSet
from .atoms import HYPHENS
from .classifier import Classifier
from .word_classes import NO_TARGET

ATTRS = (DEP, HEAD, IS_ALPHA, IS_STOP, POS)
NOUN, VERB, ADJECTIVE = 0, 1, 2


class Trait(IntFlag):
    """What WordNet says of an entry."""

    HYPHENATED = 1
    NO_OBJECT = 2  # a verb with no frame that has an object
    NEEDS_OBJECT = 4
    NAME = 8
    COUNTED = 48  # two bits, for how often it was labelled in the concordances


# "first" and "last" are its words if they are function words, and else their classes.
FEATURES = (
    "entry",
    "entry object_after",
    "entry hyphen",
    "part traits",
    "part counted last_stop",
    "part counted last_stop object_after",
    "part counted last_relation",
    "part traits hyphen",
    "part length first_stop last_stop",
    "part first",
    "part last",
    "part last object_after",
    "part last_stop traits object_after",
    "part last_stop after",
    "part first_stop last_stop object_after hyphen",
    "part first_stop before",
    "part first_class last_class tagged",
    "part first_class last_stop hyphen tagged",
    "part first_stop last_class after_class",
    "part capitals traits",
    "part rival last_stop",
    "part rival last_stop after",
    "part last_relation",
    "part last_relation traits",
    "part first_relation last_relation",
    "part heads_outside first_stop last_stop",
)
# SemCor has none of today's terms, such as "pull request", so they get these further log odds.
PRESENT_DAY_TERM = 2.5
_HYPHENS = WordSet(" ".join(HYPHENS))
_OBJECT_OPENERS = WordSet(
    "a an the my your his her its our their this that these those some any each every no another "
    "me you him it us them what something anything everything someone anyone everyone"
)


class ExpressionGuesser:
    """arrays: the classifier's, and the `traits` of WordNet's entries and then of all others.

    parts, present_day: each entry's part of speech, and whether it has a sense that WordNet lacks.
    """

    def __init__(self, arrays: Arrays, parts: Ints, present_day: Bools) -> None:
        own = under("expressions", arrays)
        self.classifier, self.traits = Classifier(FEATURES, own), own["traits"]
        self.parts, self.present_day = parts, present_day

    def __call__(self, tokens: Tokens, classes: Ints, readings: Ints) -> Floats:
        """The odds that each reading is meant."""
        columns = self.columns(tokens, classes, readings)
        phrasal = (columns["first_stop"] | columns["last_stop"] != 0) & ~columns["hyphen"]
        term = self.present_day.take(readings[2]) & ~phrasal
        return np.exp(self.classifier(columns) + PRESENT_DAY_TERM * term)

    def columns(self, tokens: Tokens, classes: Ints, readings: Ints) -> Arrays:
        """classes: each token's likeliest. readings: (3, readings) starts, ends and entries."""
        starts, ends, entries = readings
        words, case, stop = tokens.column(LOWER), tokens.derived(Casing.of), tokens.column(IS_STOP)
        places = np.array([starts - 1, starts, ends - 1, ends % len(tokens)])  # (4, readings)
        kinds, stops = classes.take(places), stop.take(places)
        closed = (stops != 0) | (tokens.column(IS_ALPHA).take(places) == 0)
        shown = np.where(closed, words.take(places), kinds.astype(np.uint64))
        # The first position opens a sentence, so nothing lies past either end of the batch.
        outside = case.opens.take(places[1::2])
        shown[::3][outside], kinds[::3][outside] = OUTSIDE, NO_TARGET
        noun_after = (kinds[3] == NOUN) | (kinds[3] == ADJECTIVE)
        inner = Ragged(ends - starts)
        inside, indices = inner.ranges(starts), tokens.indices
        heads = indices.take(inside) + tokens.column(HEAD).take(inside).astype(np.int64)
        lowest, highest = inner.spread(indices.take(places[1:3]))
        leaves = (heads < lowest) | (heads > highest) | (heads == indices.take(inside))
        traits = self.traits.take(entries, mode="clip")
        relations = tokens.column(DEP).take(places[1:3])
        return {
            "entry": entries,
            "part": self.parts.take(entries),
            "traits": traits % (2 * Trait.NAME.value),
            "counted": traits & Trait.COUNTED.value,
            "length": np.minimum(inner.sizes, 4),
            "hyphen": inner.max(_HYPHENS.holds(words.take(inside))),
            "capitals": case.capital.take(places[2]) * (1 + case.capital.take(starts)),
            "tagged": tokens.column(POS).take(starts) != 0,
            "object_after": noun_after + 2 * _OBJECT_OPENERS.holds(shown[3]),
            "heads_outside": np.minimum(inner.sum(leaves * 1), 3) * (relations[0] != 0),
            "rival": _rivals(starts, ends, inner, inside, len(tokens)),
            **dict(zip(("before", "first", "last", "after"), shown)),
            **dict(zip(("first_class", "last_class", "after_class"), kinds[1:])),
            **dict(zip(("first_stop", "last_stop"), stops[1:3])),
            **dict(zip(("first_relation", "last_relation"), relations)),
        }


def _rivals(starts: Ints, ends: Ints, inner: Ragged, inside: Ints, size: int) -> Ints:
    """1 where another match reaches into it from the left, plus 2 where one runs on from it."""
    earliest, latest = np.full(size, size), np.zeros(size, dtype=np.intp)
    np.minimum.at(earliest, inside, inner.spread(starts))
    np.maximum.at(latest, inside, inner.spread(ends))
    return (earliest.take(starts) < starts) + 2 * (latest.take(ends - 1) > ends)
