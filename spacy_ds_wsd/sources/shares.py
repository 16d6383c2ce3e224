"""Gives back to a sense the share of the raw text that propagation takes from it.

People label a few examples of each sense, while text has mostly one. Where senses do not follow
topics, propagation then hands much of the common sense to the rare ones. The sources that learn
from the labels alone have no such bias, so their estimate of each share serves as a floor.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..views.contexts import Contexts
from .base import Training

# Steps of expectation-maximisation, which undo the pull of the labels' own proportions.
STEPS = 10
# The raw text is taken to have this many more examples, in the labels' proportions.
SMOOTHING = 20.0

# From targets to the probabilities of their senses.
Predict = Callable[[Contexts], Floats]


@dataclass(frozen=True)
class SharesPredictor:
    scores: Floats

    def __call__(self, contexts: Contexts) -> Masses:
        frames, scores = contexts.frames, self.scores[contexts.senses].astype(float)
        return Masses.from_scores(frames, scores, frames.max(scores) > frames.min(scores))


@dataclass(frozen=True)
class Shares:
    """Held-out labels are no sample of the raw text, so they cannot judge this source.

    It is silent in their folds, and keeps its `weight`.
    """

    weight: float
    needs = "unlabelled"

    def fit(self, training: Training) -> Arrays:
        return {"scores": np.zeros(len(training.contexts.inventory.senses), dtype=np.float32)}

    def adapt(self, training: Training, from_labels: Predict, from_all: Predict) -> Arrays:
        """Each sense's log of its estimated share over the share that it gets, if above 0."""
        assert training.unlabelled is not None
        # A batch that is taken from another shares its features, and the encoder's vectors.
        raw = training.unlabelled.take(np.arange(len(training.unlabelled)))
        frames = raw.inventory.frames
        labelled = frames.normalise(np.bincount(training.senses, minlength=frames.total) + 0.5)

        def shares(probs: Floats) -> Floats:
            counts = np.bincount(raw.senses, raw.frames.normalise(probs), frames.total)
            return frames.normalise(counts + SMOOTHING * labelled)

        probs, estimate = from_labels(raw), labelled
        for _ in range(STEPS):
            estimate = shares(probs * (estimate / labelled)[raw.senses])
        return {"scores": np.log(estimate / shares(from_all(raw))).clip(min=0).astype(np.float32)}

    def load(self, arrays: Arrays) -> SharesPredictor:
        return SharesPredictor(arrays["scores"])
