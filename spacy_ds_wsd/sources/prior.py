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
        return {"scores": np.log(sense_counts(training, self.smoothing)).astype(np.float32)}

    def load(self, arrays: Arrays) -> PriorPredictor:
        return PriorPredictor(arrays["scores"])


def sense_counts(training: Training, smoothing: float) -> Floats:
    """Each sense id's labels, plus `smoothing` times its share in the lexicon."""
    lexicon, size = training.lexicon, len(training.contexts.inventory.senses)
    shares = [lexicon.describe(sense).share for sense in range(size)] if lexicon else np.ones(size)
    return np.bincount(training.senses, minlength=size) + smoothing * np.array(shares)
