"""Classifiers over the encoder's vectors."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.shapes import Shapes
from ..learn.linear import fit_ridge, unit
from ..predictors.vectors import SenseVectors
from ..views.contexts import Contexts
from .base import Source, Training, rows_by_lemma

# Turns outputs between 0 and 1 into rough log odds, for the combiners that do not fit a scale.
SHARPNESS = 5.0


def centred(vectors: Floats, centres: Floats, sentence: float) -> Floats:
    """The target's and the sentence's directions from the lemma's centre, side by side."""
    directions = unit(vectors - centres)
    directions[:, 1] *= sentence
    return directions.reshape(len(vectors), 2 * vectors.shape[2])


@dataclass(frozen=True)
class Dense(Source):
    """Ridge regression with a `penalty`, or without one the cosine to each sense's centroid.

    sentence: how much the sentence's vector counts beside the target's.
    """

    penalty: float | None
    sentence: float
    weight: float
    uses_encoder = True
    shapes: ClassVar[Shapes] = {
        "centres": "lemmas 2 width",
        "weights": "senses 2*width",
        "bias": "senses",
        "seen": "lemmas",
    }

    def fit(self, training: Training) -> Arrays:
        frames, vectors = training.contexts.inventory.frames, training.contexts.vectors()
        width = vectors.shape[2]
        arrays = {
            "centres": np.zeros((len(frames), 2, width), dtype=np.float32),
            "weights": np.zeros((frames.total, 2 * width), dtype=np.float32),
            "bias": np.zeros(frames.total, dtype=np.float32),
            "seen": np.zeros(len(frames), dtype=bool),
        }
        for lemma, rows in rows_by_lemma(training.contexts):
            # A lone example is not its own centre, or it would have no direction.
            centre = vectors[rows].sum(axis=0) / max(len(rows), 2)
            inputs = centred(vectors[rows], centre, self.sentence).astype(float)
            targets = np.eye(frames.sizes[lemma])[training.labels[rows]]
            senses = frames.row(lemma)
            if self.penalty is None:
                arrays["weights"][senses] = unit(targets.T @ inputs)
            else:
                fitted = fit_ridge(inputs, targets, self.penalty)
                arrays["weights"][senses], arrays["bias"][senses] = fitted
            arrays["centres"][lemma], arrays["seen"][lemma] = centre, True
        return arrays

    def load(self, arrays: Arrays) -> SenseVectors:
        queries = partial(self._queries, arrays["centres"])
        weights, bias, seen = (arrays[name] for name in ("weights", "bias", "seen"))
        return SenseVectors(queries, weights, SHARPNESS, bias=bias, known=seen)

    def _queries(self, centres: Floats, contexts: Contexts) -> Floats:
        return centred(contexts.vectors(), centres[contexts.lemmas], self.sentence)
