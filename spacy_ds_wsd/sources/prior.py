"""How common each sense is, whatever the context."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..views.contexts import Contexts
from .base import Predictor, Source, Training


@dataclass(frozen=True)
class PriorPredictor(Predictor):
    scores: Floats

    def __call__(self, contexts: Contexts) -> Masses:
        return Masses.from_scores(contexts.frames, self.scores[contexts.senses].astype(float))


@dataclass(frozen=True)
class Prior(Source):
    smoothing: float
    weight: float
    shapes: ClassVar[Shapes] = {"scores": "senses"}

    def fit(self, training: Training) -> Arrays:
        counts = np.bincount(training.senses, minlength=len(training.contexts.inventory.senses))
        return {"scores": np.log(counts + self.smoothing).astype(np.float32)}

    def load(self, arrays: Arrays) -> PriorPredictor:
        return PriorPredictor(arrays["scores"])
