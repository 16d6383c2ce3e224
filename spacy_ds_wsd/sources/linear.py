"""One linear classifier over the features of several views."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.shapes import Shapes
from ..learn.linear import UNSEEN_MARGIN, fit_binary_svm
from ..learn.table import TABLE_SHAPES, weight_table
from ..predictors.tables import SparseTable
from ..views.contexts import Contexts
from ..views.features import View, features_of
from .base import Source, Training, attrs_of

# Turns margins into rough log odds, for the combiners that do not fit a scale.
SHARPNESS = 2.5


def feature_matrix(views: Sequence[View], contexts: Contexts) -> tuple[Any, Ints]:
    """A sparse 0/1 matrix of targets by (lemma, feature) keys, and the key of each column."""
    from scipy.sparse import csr_array

    features = features_of(views, contexts)
    keys, columns = np.unique(features.of_lemmas(contexts.lemmas), return_inverse=True)
    parts = np.ones(len(columns)), columns.astype("i4"), features.targets.offsets.astype("i4")
    return csr_array(parts, shape=(len(contexts), len(keys))), keys


@dataclass(frozen=True)
class Linear(Source):
    """c: the SVM's cost of errors. prune: smaller weights are dropped, for size and speed."""

    views: tuple[View, ...]
    c: float
    prune: float
    weight: float
    shapes: ClassVar[Shapes] = {**TABLE_SHAPES, "bias": "senses"}

    @cached_property
    def attrs(self) -> tuple[int, ...]:
        return attrs_of(self.views)

    def fit(self, training: Training) -> Arrays:
        """One SVM a sense. Lemmas share no feature, so one problem serves a slot of them all."""
        from scipy.sparse import csr_array, hstack

        contexts, frames = training.contexts, training.contexts.inventory.frames
        seen = training.counts > 0
        contested = seen & frames.spread(frames.sum(seen.astype(int)) > 1)
        bias = np.where(seen, 0, UNSEEN_MARGIN)
        features, keys = feature_matrix(self.views, contexts)
        ones = (
            np.ones(len(contexts)),
            contexts.lemmas.astype("i4"),
            np.arange(len(contexts) + 1, dtype="i4"),
        )
        matrix = hstack([features, csr_array(ones, shape=(len(contexts), len(frames)))], "csr")
        entries: list[tuple[Ints, Ints, Floats]]
        entries = [(np.empty(0, np.uint32), np.empty(0, np.intp), np.empty(0))]
        for slot in np.unique(frames.slots[contested]):
            senses = np.flatnonzero(contested & (frames.slots == slot))
            rows = np.flatnonzero(np.isin(contexts.lemmas, frames.rows[senses]))
            some = matrix if len(rows) == len(contexts) else matrix[rows]
            weights = fit_binary_svm(some, training.labels[rows] == slot, self.c, training.seed)
            bias[senses] = weights[len(keys) + frames.rows[senses]]
            weights = SHARPNESS * weights[: len(keys)]
            kept = np.flatnonzero(np.abs(weights) > self.prune)
            entries.append(
                (keys[kept], np.full(len(kept), slot, np.uint16), weights[kept].astype("f4"))
            )
        table = weight_table(*map(np.concatenate, zip(*entries)))
        return {**table, "bias": (SHARPNESS * bias).astype(np.float32)}

    def load(self, arrays: Arrays) -> SparseTable:
        return SparseTable(self.views, arrays)
