"""Sources that compare the encoder's vectors of a context with a vector for each sense."""

from dataclasses import dataclass

import numpy as np

from ...evidence.arrays import Arrays, Floats
from ...evidence.masses import Masses
from ...learn.bilinear import fit_bilinear
from ...learn.linear import unit
from ...views.contexts import Contexts
from ..base import Training
from .common import (
    ambiguous,
    background_of,
    lexname_ids,
    neighbours,
    sense_scores,
    sense_vectors,
    sums_by,
)
from .patterns import choices_of

# How many examples a synset's gloss, its related synsets and its lexicographer file count as.
GLOSS, RELATED, LEXNAME = 1.0, 1.0, 1.0
SHARPNESS = 10.0
STEPS = 6


def directions(vectors: Floats, centre: Floats) -> Floats:
    """Unit vectors from the centre, side by side: of the target, and perhaps of its sentence."""
    return unit(vectors[:, : len(centre)] - centre).reshape(len(vectors), centre.size)


@dataclass(frozen=True)
class EncodedPredictor:
    arrays: Arrays

    def __call__(self, contexts: Contexts) -> Masses:
        inputs = directions(contexts.vectors(), self.arrays["centre"])
        return Masses.from_scores(contexts.frames, sense_scores(self.arrays, contexts, inputs))


@dataclass(frozen=True)
class SynsetCentroids:
    """The cosine to a synset's examples, filled up with its gloss and its relatives' examples."""

    weight: float
    uses_encoder = True

    def fit(self, training: Training) -> Arrays:
        background, vectors = background_of(training), training.contexts.vectors()
        entries, centre = background.entries, vectors[:, :1].mean(axis=0)
        synsets, files = entries.synsets[training.senses], lexname_ids(entries)
        sums = sums_by(synsets, len(files)) @ directions(vectors, centre)
        sums += GLOSS * _gloss_directions(background.glosses, parts=1)
        related = unit(neighbours(entries) @ unit(sums))
        by_file = unit(sums_by(files, files.max() + 1) @ unit(sums))[files]
        centroids = unit(sums + RELATED * related + LEXNAME * by_file)
        return {"centre": centre, **sense_vectors(entries, SHARPNESS * centroids, STEPS)}

    def load(self, arrays: Arrays) -> EncodedPredictor:
        return EncodedPredictor(arrays)


@dataclass(frozen=True)
class GlossProjection:
    """A learned map from contexts to glosses. One map serves all senses, seen or not."""

    weight: float
    uses_encoder = True

    def fit(self, training: Training) -> Arrays:
        background, some = background_of(training), ambiguous(training)
        vectors = some.contexts.vectors()
        centre = vectors.mean(axis=0)
        own = _gloss_directions(background.glosses, parts=2)
        related = unit(neighbours(background.entries) @ own[:, centre.shape[1] :])
        glosses = np.hstack([own, related])
        # Untrained, the map compares the target with the gloss.
        start = np.eye(centre.size, glosses.shape[1], centre.shape[1], dtype=np.float32)
        start += np.eye(*start.shape, dtype=np.float32)
        inputs, choices = directions(vectors, centre), choices_of(training, some)
        senses = glosses @ fit_bilinear(inputs, glosses, choices, 3 * start).T
        return {"centre": centre, **sense_vectors(background.entries, senses, STEPS)}

    def load(self, arrays: Arrays) -> EncodedPredictor:
        return EncodedPredictor(arrays)


def _gloss_directions(glosses: Contexts, parts: int) -> Floats:
    return directions(glosses.vectors(), glosses.vectors()[:, :parts].mean(axis=0))
