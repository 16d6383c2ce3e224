"""How common each sense is, whatever the context.

A term's senses have a Dirichlet prior. Its concentration says how far this corpus keeps to one
sense of a term, and is learned across all the terms by empirical Bayes (Minka 2000).
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.ragged import Ragged
from ..evidence.shapes import Shapes
from ..predictors.prior import SensePrior
from .base import Source, Training

# The concentrations that are tried. Before any count, they are log-normal around the usual one.
CONCENTRATIONS, USUAL, LOG_SPREAD = np.geomspace(0.05, 200, 25), 3.0, 1.0
# Labelling one example of each sense makes the senses look evenly used, which this cap denies.
MOST_SMOOTHING = 0.5


@dataclass(frozen=True)
class Prior(Source):
    """smoothing: what is added to each sense's count of labels. None learns it."""

    smoothing: float | None
    weight: float
    comparable: bool = False
    shapes: ClassVar[Shapes] = {"scores": "senses"}

    def fit(self, training: Training) -> Arrays:
        return {"scores": np.log(sense_counts(training, self.smoothing)).astype(np.float32)}

    def load(self, arrays: Arrays) -> SensePrior:
        return SensePrior(arrays["scores"], self.comparable)


def sense_counts(training: Training, smoothing: float | None = None) -> Floats:
    """Each sense id's labels, plus the smoothing times its share in the lexicon."""
    frames, lexicon, counts = training.contexts.inventory.frames, training.lexicon, training.counts
    shares = [lexicon.describe(sense).share for sense in range(frames.total)] if lexicon else 1
    added = learned_smoothing(frames, counts) if smoothing is None else smoothing
    return counts + added * np.array(shares)


def learned_smoothing(frames: Ragged, counts: Floats | Ints) -> Floats:
    """For each sense, its part of the likeliest concentration, given all the terms' counts."""
    from scipy.special import gammaln

    # The longer a list of senses, the fewer of them occur in any one corpus.
    whole, totals = CONCENTRATIONS[:, None] / frames.sizes, frames.sum(counts)
    each = frames.spread(whole / frames.sizes)[:, counts > 0]
    likelihood = (gammaln(counts[counts > 0] + each) - gammaln(each)).sum(axis=1)
    likelihood -= (gammaln(totals + whole) - gammaln(whole)).sum(axis=1)
    best = CONCENTRATIONS[
        (likelihood - (np.log(CONCENTRATIONS / USUAL) / LOG_SPREAD) ** 2 / 2).argmax()
    ]
    return frames.spread(np.minimum(best / frames.sizes**2, MOST_SMOOTHING))
