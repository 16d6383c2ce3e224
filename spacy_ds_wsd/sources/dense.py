"""Classifiers over the encoder's vectors."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..learn.linear import fit_ridge, unit
from ..views.contexts import Contexts
from .base import Predictor, Source, SupportedMasses, Training, rows_by_lemma

# Turns outputs between 0 and 1 into rough log odds, for the combiners that do not fit a scale.
SHARPNESS = 5.0


def centred(vectors: Floats, centres: Floats, sentence: float) -> Floats:
    """The target's and the sentence's directions from the lemma's centre, side by side."""
    directions = unit(vectors - centres)
    directions[:, 1] *= sentence
    return directions.reshape(len(vectors), 2 * vectors.shape[2])


@dataclass(frozen=True)
class DensePredictor(Predictor):
    """score(c) = weights[c] · centred vectors + bias[c]."""

    arrays: Arrays
    sentence: float
    gives_support: bool

    def __call__(self, contexts: Contexts) -> Masses:
        frames, senses = contexts.frames, contexts.senses
        rows = centred(contexts.vectors(), self.arrays["centres"][contexts.lemmas], self.sentence)
        scores = np.einsum("cd,cd->c", self.arrays["weights"][senses], rows[frames.rows])
        scores = scores.astype(float) + self.arrays["bias"][senses]
        masses = Masses.from_scores(
            frames, SHARPNESS * scores, self.arrays["seen"][contexts.lemmas]
        )
        return SupportedMasses.of(masses, scores) if self.gives_support else masses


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

    def load(self, arrays: Arrays) -> DensePredictor:
        return DensePredictor(arrays, self.sentence, gives_support=self.penalty is None)
