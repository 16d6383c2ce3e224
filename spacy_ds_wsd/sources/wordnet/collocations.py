"""Naive Bayes with no prior, which another source supplies."""

from dataclasses import dataclass

import numpy as np

from ...evidence.arrays import Arrays
from ..base import Training
from ..naive_bayes import NaiveBayes
from ..sparse import SparsePredictor
from .common import ambiguous


@dataclass(frozen=True)
class Likelihood(NaiveBayes):
    def fit(self, training: Training) -> Arrays:
        arrays = super().fit(ambiguous(training))
        # Steps of an eighth lose nothing that matters, and compress far better.
        weights = (np.rint(8 * arrays["weights"]) / 8).astype(np.float16)
        return arrays | {"weights": weights, "bias": np.zeros_like(arrays["bias"])}

    def load(self, arrays: Arrays) -> SparsePredictor:  # type: ignore[override]
        return SparsePredictor([self.view], arrays)
