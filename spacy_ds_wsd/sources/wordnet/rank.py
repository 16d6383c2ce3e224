"""How common each WordNet sense is, and whether the target's capital letter suits it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

import numpy as np
from spacy.attrs import IS_LOWER, IS_TITLE

from ...evidence.arrays import Arrays, Ints
from ...evidence.masses import Masses
from ...evidence.shapes import Shapes
from ...views.contexts import Contexts
from ..base import Predictor
from .common import Prebuilt


class Case(IntEnum):
    LOWER = 0
    CAPITAL_AFTER_LOWER = 1  # so the capital is the word's own
    OTHER = 2


def letter_case(contexts: Contexts) -> Ints:
    """Each target's `Case`."""
    tokens, starts = contexts.tokens, contexts.starts
    lower = tokens.column(IS_LOWER)
    inside = (starts > contexts.bounds[0]) & (lower.take(starts - 1) != 0)
    marked = inside & (tokens.column(IS_TITLE).take(starts) != 0)
    return np.where(lower.take(starts) != 0, Case.LOWER, Case.OTHER - marked)


@dataclass(frozen=True)
class RankPredictor(Predictor):
    arrays: Arrays

    def __call__(self, contexts: Contexts) -> Masses:
        frames, senses = contexts.frames, contexts.senses
        by_case = frames.spread(self.arrays["case"].take(letter_case(contexts)))
        scores = self.arrays["scores"].take(senses) + by_case * self.arrays["named"].take(senses)
        return Masses.from_scores(frames, scores)


@dataclass(frozen=True)
class SenseRank(Prebuilt):
    weight: float
    attrs = (IS_LOWER, IS_TITLE)
    shapes: ClassVar[Shapes] = {"scores": "senses", "named": "senses", "case": "3"}

    def load(self, arrays: Arrays) -> RankPredictor:
        return RankPredictor(arrays | {"scores": arrays["scores"].astype(float)})
