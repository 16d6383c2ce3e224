"""Corrects each sense's prior by EM on the raw text (Saerens et al. 2002).

People label a few examples of each sense, while text has mostly one. Where senses do not follow
topics, propagation then hands much of the common sense to the rare ones. The sources that learn
from the labels alone have no such bias, so their estimate of each share serves as a floor.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..views.contexts import Contexts
from .base import Correction, Predictor, Training

# Steps of expectation-maximisation, which undo the pull of the labels' own proportions.
STEPS = 10
# The raw text is taken to have this many more examples, in the labels' proportions.
SMOOTHING = 20.0


@dataclass(frozen=True)
class SharesPredictor(Predictor):
    scores: Floats

    def __call__(self, contexts: Contexts) -> Masses:
        frames, scores = contexts.frames, self.scores[contexts.senses].astype(float)
        return Masses.from_scores(frames, scores, frames.max(scores) > frames.min(scores))


@dataclass(frozen=True)
class Shares(Correction):
    weight: float
    shapes: ClassVar[Shapes] = {"scores": "senses"}

    def correct(self, training: Training, from_labels: Floats, from_all: Floats) -> Arrays:
        """Each sense's log of its estimated share over the share that it gets, if above 0."""
        raw = training.unlabelled
        assert raw is not None
        frames = raw.inventory.frames
        labelled = frames.normalise(np.bincount(training.senses, minlength=frames.total) + 0.5)

        def shares(probs: Floats) -> Floats:
            counts = np.bincount(raw.senses, raw.frames.normalise(probs), frames.total)
            return frames.normalise(counts + SMOOTHING * labelled)

        estimate = labelled
        for _ in range(STEPS):
            estimate = shares(from_labels * (estimate / labelled)[raw.senses])
        return {"scores": np.log(estimate / shares(from_all)).clip(min=0).astype(np.float32)}

    def load(self, arrays: Arrays) -> SharesPredictor:
        return SharesPredictor(arrays["scores"])
