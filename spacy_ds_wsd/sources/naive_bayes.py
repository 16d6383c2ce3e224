"""A view with a Naive Bayes classifier."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ..evidence.arrays import Arrays
from ..evidence.shapes import Shapes
from ..learn.naive_bayes import fit_naive_bayes
from ..learn.table import TABLE_SHAPES
from ..predictors.tables import SparseTable
from ..views.features import View
from .base import Source, Training, attrs_of


@dataclass(frozen=True)
class NaiveBayes(Source):
    view: View
    smoothing: float | None
    weight: float
    shapes: ClassVar[Shapes] = {**TABLE_SHAPES, "bias": "senses", "per_feature": "senses"}

    @cached_property
    def attrs(self) -> tuple[int, ...]:
        return attrs_of([self.view])

    def fit(self, training: Training) -> Arrays:
        contexts = training.contexts
        features = contexts.cached(self.view, self.view)
        return fit_naive_bayes(
            features.of_lemmas(contexts.lemmas),
            features.targets,
            training.senses,
            contexts.inventory.frames,
            self.smoothing,
        )

    def load(self, arrays: Arrays) -> SparseTable:
        return SparseTable([self.view], arrays)
