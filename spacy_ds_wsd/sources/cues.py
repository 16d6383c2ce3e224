"""The lexicon's own words, found near the target. They need no labels and no vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from spacy.attrs import IS_PUNCT, IS_STOP
from spacy.strings import get_string_id

from ..evidence.arrays import Arrays
from ..evidence.shapes import Shapes
from ..learn.table import TABLE_SHAPES, weight_table
from ..predictors.tables import SparseTable
from ..views.features import Features
from ..views.topical import NearerWords
from .base import Fitted, Source, Training

# What a word adds at each of the distances that it lies within: a cue, and a description's only
# word.
CUE, WORD = 0.7, 0.5


@dataclass(frozen=True)
class Cues(Source):
    """The inventory's cue words, in any of their forms."""

    weight: float
    needs = "cues"
    shapes: ClassVar[Shapes] = TABLE_SHAPES

    def prepare(self, training: Training) -> Source:
        return Fitted(self, self.fit(training))

    def fit(self, training: Training) -> Arrays:
        weights, inventory = self.word_weights(training), training.contexts.inventory
        pairs = sorted(weights)
        senses = np.array([sense for sense, _ in pairs], dtype=np.intp)
        ids = np.array([get_string_id(word) for _, word in pairs], dtype=np.uint64)
        keys = Features.from_matrix(ids[:, None]).of_lemmas(inventory.frames.rows[senses])
        values = np.array([weights[pair] for pair in pairs])
        return weight_table(keys, inventory.frames.slots[senses], values)

    def word_weights(self, training: Training) -> Mapping[tuple[int, str], float]:
        """By sense id and lower-cased word."""
        return {(sense, cue): CUE for sense, hint in training.hints.items() for cue in hint.cues}

    def load(self, arrays: Arrays) -> SparseTable:
        return SparseTable([NearerWords()], arrays)


@dataclass(frozen=True)
class Overlap(Cues):
    """The words of a sense's description (Lesk 1986).

    A word counts for less in a long description, and in an example than in a definition.
    """

    needs = "descriptions"

    def word_weights(self, training: Training) -> Mapping[tuple[int, str], float]:
        told = training.descriptions
        assert told is not None
        contexts, tokens = told.contexts, told.contexts.tokens
        content = (tokens.column(IS_STOP) | tokens.column(IS_PUNCT)) == 0
        weights: dict[tuple[int, str], float] = {}
        texts = zip(
            *contexts.bounds, contexts.starts, contexts.ends, told.senses, told.are_examples
        )
        for first, last, start, end, sense, is_example in texts:
            places = (at for at in (*range(first, start), *range(end, last)) if content[at])
            words = {tokens.text(at).lower() for at in places}
            weight = WORD / (1 + is_example) / np.sqrt(max(len(words), 1))
            for form in {form for word in words for form in (word, *told.forms_of(word))}:
                weights[sense, form] = max(weight, weights.get((sense, form), 0))
        return weights
