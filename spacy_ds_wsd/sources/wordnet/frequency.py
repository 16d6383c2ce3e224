"""How common each WordNet sense is today, and whether the target's capital letter suits it."""

from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar

from ...evidence.arrays import Arrays, Ints
from ...evidence.masses import Masses
from ...evidence.shapes import Shapes
from ...views import casing
from ...views.casing import Casing
from ...views.contexts import Contexts
from ..base import Predictor
from .common import Prebuilt


class Capital(IntEnum):
    NONE = 0
    OWN = 1
    FORCED = 2  # by the start of a sentence, or by a headline


def capitals(contexts: Contexts) -> Ints:
    """Each target's `Capital`."""
    case, starts = contexts.tokens.derived(Casing.of), contexts.starts
    return case.capital[starts] * (1 + (case.opens[starts] | case.caseless[starts]))


class FrequencyPredictor(Predictor):
    def __init__(self, arrays: Arrays) -> None:
        self.scores, self.named = arrays["scores"].astype(float), arrays["named"]
        self.by_capital = arrays["by_capital"]

    def __call__(self, contexts: Contexts) -> Masses:
        frames, senses = contexts.frames, contexts.senses
        odds = frames.spread(self.by_capital.take(capitals(contexts))) * self.named.take(senses)
        return Masses.from_scores(frames, self.scores.take(senses) + odds)


@dataclass(frozen=True)
class SenseFrequency(Prebuilt):
    """scores: log counts. by_capital: the log odds that each `Capital` adds to a `named` sense."""

    weight: float
    attrs = casing.ATTRS
    shapes: ClassVar[Shapes] = {"scores": "senses", "named": "senses", "by_capital": "3"}

    def load(self, arrays: Arrays) -> FrequencyPredictor:
        return FrequencyPredictor(arrays)
