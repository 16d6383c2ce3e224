"""The words of a sense's description, found near the target (Lesk 1986). It needs no vectors."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from spacy.attrs import IS_PUNCT, IS_STOP

from ..evidence.arrays import Arrays
from ..evidence.shapes import Shapes
from ..learn.table import TABLE_SHAPES
from .base import LexiconSource, Training
from .cues import CuePredictor, word_table

# About what a word adds at each of the distances that it lies within, if it is the only one.
WORD = 0.5


@dataclass(frozen=True)
class Overlap(LexiconSource):
    """A word counts for less in a long description, and in an example than in a definition."""

    weight: float
    needs = "descriptions"
    shapes: ClassVar[Shapes] = TABLE_SHAPES

    def fit(self, training: Training) -> Arrays:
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
        return word_table(training.contexts.inventory, weights)

    def load(self, arrays: Arrays) -> CuePredictor:
        return CuePredictor(arrays)
