"""How common each WordNet sense is today, and whether the target's capital letter suits it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import ClassVar

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.shapes import Shapes
from ...predictors.prior import SensePrior
from ...views import casing
from ...views.casing import Casing
from ...views.contexts import Contexts
from ..base import Source


class Capital(IntEnum):
    NONE = 0
    OWN = 1
    FORCED = 2  # by the start of a sentence, or by a headline


def capitals(contexts: Contexts) -> Ints:
    """Each target's `Capital`."""
    case, starts = contexts.tokens.derived(Casing.of), contexts.starts
    return case.capital[starts] * (1 + (case.opens[starts] | case.caseless[starts]))


@dataclass(frozen=True)
class SenseFrequency(Source):
    """scores: log shares. by_capital: the log odds that each `Capital` adds to a `named` sense."""

    weight: float
    attrs = casing.ATTRS
    shapes: ClassVar[Shapes] = {"scores": "senses", "named": "senses", "by_capital": "3"}

    def load(self, arrays: Arrays) -> SensePrior:
        return SensePrior(arrays["scores"], shift=partial(_by_capital, arrays))


def _by_capital(arrays: Arrays, contexts: Contexts) -> Floats:
    odds = contexts.frames.spread(arrays["by_capital"].take(capitals(contexts)))
    return odds * arrays["named"].take(contexts.senses)
