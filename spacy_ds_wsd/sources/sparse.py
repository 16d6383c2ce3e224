"""Scoring hashed features against a table of weights."""

from collections.abc import Sequence

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..learn.table import Lookup, WeightTable
from ..views.contexts import Contexts
from ..views.features import View
from .base import Predictor, Source


class SparsePredictor(Predictor):
    """score(c) = bias[c] + known features · per_feature[c] + Σ table[lemma, feature, c]."""

    def __init__(self, views: Sequence[View], arrays: Arrays) -> None:
        self.views = views
        self.table = WeightTable(arrays)
        self.bias = arrays["bias"]
        self.per_feature = arrays.get("per_feature")

    def __call__(self, contexts: Contexts) -> Masses:
        scores, _, known = self.look_up(contexts)
        return Masses.from_scores(contexts.frames, scores, known > 0)

    def look_up(self, contexts: Contexts) -> Lookup:
        parts = [contexts.cached(view, view) for view in self.views]
        scores, hits, known = self.table.score(
            np.concatenate([part.of_lemmas(contexts.lemmas) for part in parts]),
            np.concatenate([part.targets.rows for part in parts]),
            contexts.frames,
        )
        scores += self.bias[contexts.senses]
        if self.per_feature is not None:
            scores += self.per_feature[contexts.senses] * contexts.frames.spread(known)
        return Lookup(scores, hits, known)

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        clues: dict[str, Floats] = {}
        for view in self.views:
            phrases = view.describe(contexts)
            features = view(contexts)
            for key, paired in zip(features.keys.tolist(), features.of_lemmas(contexts.lemmas)):
                scores, _, known = self.table.score(paired[None], np.zeros(1, int), contexts.frames)
                if known[0] and key in phrases:
                    if self.per_feature is not None:
                        scores += self.per_feature[contexts.senses]
                    clues[phrases[key]] = clues.get(phrases[key], 0) + scores
        return clues


def attrs_of(parts: Sequence[View | Source]) -> tuple[int, ...]:
    """The token attributes that some views or sources read."""
    return tuple(dict.fromkeys(attr for part in parts for attr in part.attrs))
