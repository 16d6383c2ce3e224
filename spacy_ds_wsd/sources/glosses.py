"""How like each synset's gloss a context is, by a multilingual encoder. No label is needed."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..errors import ConfigError
from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..learn.linear import unit
from ..views.contexts import Contexts
from .base import Predictor, Source, SupportedMasses, Training

SHARPNESS = 10.0  # from cosines to rough log odds


@dataclass(frozen=True)
class SynsetVectors:
    """Sense id `i` has the unit vector `vectors[rows[i]]`, taken around the encoder's `centre`."""

    rows: Ints
    vectors: Floats
    centre: Floats


@dataclass(frozen=True)
class LinkedTraining(Training):
    """For a lexicon whose lemmas share synsets, so that each synset is encoded once."""

    synsets: SynsetVectors | None = None


def synsets_of(training: Training) -> SynsetVectors:
    if not isinstance(training, LinkedTraining) or training.synsets is None:
        raise ConfigError("This source is fitted by `ds-wsd download LANGUAGE` only.")
    return training.synsets


def stored_directions(rows: Ints, vectors: Floats) -> Arrays:
    """As signed bytes. Only their directions are kept."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    rounded = np.rint(127 * vectors / largest).astype(np.int8)
    return {"rows": rows.astype(np.uint32), "vectors": rounded}


def directions(arrays: Arrays, senses: Ints) -> Floats:
    """The unit vectors of some sense ids, from `stored_directions`."""
    return unit(arrays["vectors"][arrays["rows"][senses]].astype(np.float32))


@dataclass(frozen=True)
class Glosses(Source):
    """sentence: how much the sentence's vector counts beside the target's."""

    sentence: float
    weight: float
    uses_encoder = True
    gives_fit = True
    shapes: ClassVar[Shapes] = {
        "rows": "senses < synsets",
        "vectors": "synsets width",
        "centre": "width",
    }

    def fit(self, training: Training) -> Arrays:
        synsets = synsets_of(training)
        return stored_directions(synsets.rows, synsets.vectors) | {"centre": synsets.centre}

    def load(self, arrays: Arrays) -> "GlossesPredictor":
        return GlossesPredictor(self.sentence, arrays)


@dataclass(frozen=True)
class GlossesPredictor(Predictor):
    sentence: float
    arrays: Arrays

    def __call__(self, contexts: Contexts) -> Masses:
        frames, both = contexts.frames, contexts.vectors()  # (targets, 2, width)
        centred = unit(unit(both) - self.arrays["centre"])
        queries = centred[:, 0] + self.sentence * centred[:, 1]
        scores = np.vecdot(directions(self.arrays, contexts.senses), queries[frames.rows])
        scores, informed = scores.astype(float), np.abs(both[:, 0]).max(axis=1) > 0
        return SupportedMasses.of(Masses.from_scores(frames, SHARPNESS * scores, informed), scores)
