"""How common each sense is, whatever the context."""

from dataclasses import dataclass

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..views.contexts import Contexts
from .base import Training


@dataclass(frozen=True)
class PriorPredictor:
    scores: Floats

    def __call__(self, contexts: Contexts) -> Masses:
        return Masses.from_scores(contexts.frames, self.scores[contexts.senses].astype(float))


@dataclass(frozen=True)
class Prior:
    smoothing: float
    weight: float

    def fit(self, training: Training) -> Arrays:
        counts = np.bincount(training.senses, minlength=len(training.contexts.inventory.senses))
        return {"scores": np.log(counts + self.smoothing).astype(np.float32)}

    def load(self, arrays: Arrays) -> PriorPredictor:
        return PriorPredictor(arrays["scores"])
