"""Naive Bayes with no prior, which another source supplies."""

from dataclasses import dataclass

from ...evidence.arrays import Arrays
from ..naive_bayes import NaiveBayes
from ..sparse import SparsePredictor
from .common import Prebuilt


@dataclass(frozen=True)
class Likelihood(Prebuilt, NaiveBayes):
    def load(self, arrays: Arrays) -> SparsePredictor:  # type: ignore[override]
        return SparsePredictor([self.view], arrays)
