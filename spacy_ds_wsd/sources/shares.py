"""Corrects each sense's prior by EM on the raw text (Saerens et al. 2002).

People label a few examples of each sense, while text has mostly one. Where senses do not follow
topics, propagation then hands much of the common sense to the rare ones. The sources that learn
from the labels alone have no such bias, so their estimate of each share serves as a floor.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.shapes import Shapes
from ..predictors.prior import SensePrior
from .base import Correction, Training
from .prior import sense_counts

# Steps of expectation-maximisation, which undo the pull of the labels' own proportions.
STEPS = 10
# The raw text is taken to have this many more examples, in the labels' proportions.
SMOOTHING = 20.0
# Up to this many labels of a sense say nothing of its share.
FEW_LABELS = 5
# So many labels beyond an even split halve a correction. Chosen on Senseval-3's training set.
HALVING_SURPLUS = 3.0


@dataclass(frozen=True)
class Shares(Correction):
    weight: float
    shapes: ClassVar[Shapes] = {"scores": "senses"}

    def correct(self, training: Training, from_labels: Floats, from_all: Floats) -> Arrays:
        """Each sense's log of its estimated share over the share that it gets, if above 0."""
        labelled, estimate = _estimated(training, from_labels, SMOOTHING)
        given = _shares(training, from_all, SMOOTHING * labelled)
        return _faded(training, np.log(estimate / given).clip(min=0))

    def load(self, arrays: Arrays) -> SensePrior:
        return SensePrior(arrays["scores"], corrects=True)


@dataclass(frozen=True)
class RawPrior(Shares):
    """The whole correction, not a floor. It matters most where labels are too few to give a prior.

    smoothing: the raw text is taken to have this many more examples, in the labels' proportions.
    """

    smoothing: float

    def correct(self, training: Training, from_labels: Floats, from_all: Floats) -> Arrays:
        labelled, estimate = _estimated(training, from_labels, self.smoothing)
        return _faded(training, np.log(estimate / labelled))


def _faded(training: Training, scores: Floats) -> Arrays:
    """Uneven labels were drawn as the text came, so they already tell the shares.

    There EM also runs away: the fused answers give a rare sense more than its share of the labels,
    and each step multiplies that excess.
    """
    frames, counts = training.contexts.inventory.frames, training.counts
    even = np.maximum(frames.sum(counts) / frames.sizes, FEW_LABELS)
    surplus = frames.sum((counts - frames.spread(even)).clip(min=0))
    return {"scores": (scores / frames.spread(1 + surplus / HALVING_SURPLUS)).astype(np.float32)}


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
