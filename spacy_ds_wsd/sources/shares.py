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
from .prior import sense_counts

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
        labelled, estimate = _estimated(training, from_labels, SMOOTHING)
        given = _shares(training, from_all, SMOOTHING * labelled)
        return {"scores": np.log(estimate / given).clip(min=0).astype(np.float32)}

    def load(self, arrays: Arrays) -> SharesPredictor:
        return SharesPredictor(arrays["scores"])


@dataclass(frozen=True)
class RawPrior(Shares):
    """The whole correction, not a floor. It matters most where labels are too few to give a prior.

    smoothing: the raw text is taken to have this many more examples, in the labels' proportions.
    """

    smoothing: float

    def correct(self, training: Training, from_labels: Floats, from_all: Floats) -> Arrays:
        labelled, estimate = _estimated(training, from_labels, self.smoothing)
        return {"scores": np.log(estimate / labelled).astype(np.float32)}


def _estimated(training: Training, probs: Floats, smoothing: float) -> tuple[Floats, Floats]:
    """Each sense id's share of its lemma's labels, and of its lemma's raw text."""
    assert training.unlabelled is not None
    labelled = estimate = training.contexts.inventory.frames.normalise(sense_counts(training, 0.5))
    for _ in range(STEPS):
        shifted = probs * (estimate / labelled)[training.unlabelled.senses]
        estimate = _shares(training, shifted, smoothing * labelled)
    return labelled, estimate


def _shares(training: Training, probs: Floats, extra: Floats) -> Floats:
    raw = training.unlabelled
    assert raw is not None
    counts = np.bincount(raw.senses, raw.frames.normalise(probs), len(extra))
    return raw.inventory.frames.normalise(counts + extra)
