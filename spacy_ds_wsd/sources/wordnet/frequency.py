"""How common each sense is today, given the target's capitals and the field of its text."""

from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import ClassVar

import numpy as np
from spacy.attrs import IS_UPPER, LOWER

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.shapes import Shapes
from ...learn.index import KeyIndex
from ...predictors.prior import SensePrior
from ...views import casing
from ...views.casing import Casing
from ...views.contexts import Contexts
from ...views.features import hash_keys
from ..base import Source
from .queries import Outline

# A text counts as this many more words that say nothing, so that a short one has no field.
QUIET_WORDS = 1.0
# A field's log odds are squashed to within ±2, as it was learned from tidy sentences.
FIELD_SCALE = 4.0


class Capital(IntEnum):
    NONE = 0
    OWN = 1
    FORCED = 2  # by the start of a sentence, or by a headline
    ALL = 3  # all its letters, in other text than a headline


class Spelling(IntEnum):
    """How a sense is written."""

    SMALL = 0
    CAPITAL = 1
    CAPITALS = 2


def capitals(contexts: Contexts) -> Ints:
    """Each target's `Capital`."""
    case, starts = contexts.tokens.derived(Casing.of), contexts.starts
    caseless = case.caseless.take(starts)
    upper = (contexts.tokens.column(IS_UPPER).take(starts) != 0) & ~caseless
    return np.maximum(
        case.capital.take(starts) * (1 + (case.opens.take(starts) | caseless)), 3 * upper
    )


def with_no_fields(n_senses: int) -> Arrays:
    """For WordNet's senses alone."""
    return {
        "fields": np.zeros(n_senses, np.uint8),
        "boosts": np.zeros(n_senses, np.float16),
        "words": np.zeros(0, np.uint32),
        "by_word": np.zeros((1, 2), np.int8),
        "by_word_scale": np.ones(1, np.float32),
        "field_bias": np.zeros(1, np.float32),
    }


class Fields:
    """A sense is likelier in a text of its field, by its `boosts`.

    by_word: each word's weight in each field's logistic regression, and last, how much it counts.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.arrays, self.index = arrays, KeyIndex(arrays["words"])
        self.by_word = arrays["by_word"] * arrays["by_word_scale"]

    def __call__(self, contexts: Contexts) -> Floats:
        boosts = self.arrays["boosts"].take(contexts.senses)
        return boosts * self.of_senses(contexts) if np.count_nonzero(boosts) else boosts

    def of_senses(self, contexts: Contexts) -> Floats:
        """How far each target's section, without the target, is of each of its senses' fields."""
        tokens, starts = contexts.tokens, contexts.starts
        sections = tokens.derived(Outline.of).sections
        words = self.by_word.take(self.index(hash_keys(tokens.column(LOWER))), axis=0)
        # The last row, of zeros, is there for empty documents at the end.
        totals = np.add.reduceat(np.concatenate([words, self.by_word[-1:]]), sections.starts)
        others = totals.take(sections.rows.take(starts), axis=0) - words.take(starts, axis=0)
        odds = others[:, :-1] / (others[:, -1:] + QUIET_WORDS) + self.arrays["field_bias"]
        own = odds[contexts.frames.rows, self.arrays["fields"].take(contexts.senses)]
        return 2 * np.tanh(own / FIELD_SCALE)


@dataclass(frozen=True)
class SenseFrequency(Source):
    """scores: log shares. named: each sense's `Spelling`. by_capital: the log odds that each
    `Capital` adds to each of those."""

    weight: float
    attrs = casing.ATTRS
    shapes: ClassVar[Shapes] = {
        "scores": "senses",
        "named": "senses < spellings",
        "by_capital": f"spellings {len(Capital)}",
        "fields": "senses < fields",
        "boosts": "senses",
        "words": "words < any",
        "by_word": "words+1 fields+1",
        "by_word_scale": "1",
        "field_bias": "fields",
    }

    def load(self, arrays: Arrays) -> SensePrior:
        return SensePrior(arrays["scores"], shift=partial(_shift, arrays, Fields(arrays)))


def _shift(arrays: Arrays, fields: Fields, contexts: Contexts) -> Floats:
    cases = arrays["named"].take(contexts.senses), contexts.frames.spread(capitals(contexts))
    return arrays["by_capital"][cases] + fields(contexts)
