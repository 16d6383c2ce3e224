"""Hearing many predictors on one batch, with as few passes over it as they allow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..evidence.arrays import Floats
from ..evidence.masses import Masses
from ..views.contexts import Contexts
from .base import Predictor, Scorer, SupportedMasses
from .tables import SparseTable, SparseTables


class Evidence(NamedTuple):
    """Stacked by source. support: (sources, senses), with zeros where a source gives none."""

    masses: Masses
    support: Floats


class Panel:
    def __init__(self, predictors: Sequence[Predictor]) -> None:
        self.size = len(predictors)
        numbered = list(enumerate(predictors))
        tables = {row: one for row, one in numbered if isinstance(one, SparseTable)}
        self._scorers: list[tuple[int | np.ndarray, Scorer | SparseTables]] = [
            (row, one) for row, one in numbered if isinstance(one, Scorer) and row not in tables
        ]
        if tables:
            self._scorers.append((np.array(list(tables)), SparseTables(list(tables.values()))))
        self._plugins = [(row, one) for row, one in numbered if not isinstance(one, Scorer)]

    def __call__(self, contexts: Contexts) -> Evidence:
        frames = contexts.frames
        scores, support = np.zeros((2, self.size, frames.total))
        informed = np.zeros((self.size, len(frames)), dtype=bool)
        for rows, scorer in self._scorers:
            scores[rows], informed[rows], support[rows] = scorer.score(contexts)
        masses = Masses.from_scores(frames, scores, informed)
        for row, predict in self._plugins:
            said = predict(contexts)
            masses.singletons[row], masses.ignorance[row] = said.singletons, said.ignorance
            support[row] = said.support if isinstance(said, SupportedMasses) else 0
        return Evidence(masses, support)
