"""Sources that compare the encoder's vectors of a context with a vector for each sense."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...evidence.arrays import Arrays, Floats
from ...evidence.masses import Masses
from ...evidence.shapes import Shapes
from ...learn.linear import unit
from ...views.contexts import Contexts
from ..base import Predictor
from .common import (
    SENSE_SHAPES,
    Prebuilt,
    sense_scores,
)

SENTENCE = 0.5  # how much the sentence's vector counts beside the target's
_SHAPES = {**SENSE_SHAPES, "centre": "2 half", "senses": "vectors 2*half"}


def directions(vectors: Floats, centre: Floats, sentence: float = 1.0) -> Floats:
    """Unit vectors from the centre, side by side: of the target, and of its sentence."""
    both = unit(vectors - centre)
    both[:, 1] *= sentence
    return both.reshape(len(vectors), centre.size)


def from_lemma(arrays: Arrays, contexts: Contexts) -> Floats:
    """How each context differs from its lemma's usual one."""
    usual = arrays["lemmas"][arrays["lemma_rows"][contexts.lemmas]]
    inputs = directions(contexts.vectors(), arrays["centre"], SENTENCE)
    return unit(inputs - usual * np.float32(arrays["lemmas_scale"][0]))


@dataclass(frozen=True)
class EncodedPredictor(Predictor):
    arrays: Arrays

    def __call__(self, contexts: Contexts) -> Masses:
        if "lemmas" in self.arrays:
            inputs = from_lemma(self.arrays, contexts)
        else:
            inputs = directions(contexts.vectors(), self.arrays["centre"])
        return Masses.from_scores(contexts.frames, sense_scores(self.arrays, contexts, inputs))


@dataclass(frozen=True)
class SynsetCentroids(Prebuilt):
    """How a synset's examples differ from their lemmas' usual contexts.

    A vector says most about which word it is. What is left without that can be shared among
    synonyms, related synsets and ancestors.
    """

    weight: float
    uses_encoder = True
    shapes: ClassVar[Shapes] = {
        **_SHAPES,
        "lemma_rows": "lemmas < centres",
        "lemmas": "centres 2*half",
        "lemmas_scale": "1",
    }

    def load(self, arrays: Arrays) -> EncodedPredictor:
        return EncodedPredictor(arrays)


@dataclass(frozen=True)
class GlossProjection(Prebuilt):
    """A learned map from contexts to glosses. One map serves all senses, seen or not."""

    weight: float
    uses_encoder = True
    shapes: ClassVar[Shapes] = _SHAPES

    def load(self, arrays: Arrays) -> EncodedPredictor:
        return EncodedPredictor(arrays)
