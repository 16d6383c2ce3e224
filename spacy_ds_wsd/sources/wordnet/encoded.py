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
    kinship_of,
    neighbours,
    quantised,
    sense_scores,
    sense_vectors,
    sums_by,
)
from .patterns import choices_of

STEPS = 6
SENTENCE = 0.5  # how much the sentence's vector counts beside the target's
SHRINKAGE = 3  # a centroid counts this many examples' worth of zeros
# What a synset's own centroid, those of its relatives and those of its ancestors count.
OWN, RELATED, ANCESTORS = 9.0, 2.2, 2.8
# What the plain cosine to the gloss counts, before the map is learned and beside it.
PLAIN_GLOSS = 4.0


def directions(vectors: Floats, centre: Floats, sentence: float = 1.0) -> Floats:
    """Unit vectors from the centre, side by side: of the target, and of its sentence."""
    both = unit(vectors - centre)
    both[:, 1] *= sentence
    return both.reshape(len(vectors), centre.size)


def _from_lemma(arrays: Arrays, contexts: Contexts) -> Floats:
    """How each context differs from its lemma's usual one."""
    usual = arrays["lemmas"][arrays["lemma_rows"][contexts.lemmas]]
    inputs = directions(contexts.vectors(), arrays["centre"], SENTENCE)
    return unit(inputs - usual * np.float32(arrays["lemmas_scale"][0]))


@dataclass(frozen=True)
class EncodedPredictor:
    arrays: Arrays

    def __call__(self, contexts: Contexts) -> Masses:
        if "lemmas" in self.arrays:
            inputs = _from_lemma(self.arrays, contexts)
        else:
            inputs = directions(contexts.vectors(), self.arrays["centre"])
        return Masses.from_scores(contexts.frames, sense_scores(self.arrays, contexts, inputs))


@dataclass(frozen=True)
class SynsetCentroids:
    """How a synset's examples differ from their lemmas' usual contexts.

    A vector says most about which word it is. What is left without that can be shared among
    synonyms, related synsets and ancestors.
    """

    weight: float
    uses_encoder = True

    def fit(self, training: Training) -> Arrays:
        entries, contexts = background_of(training).entries, training.contexts
        arrays = _lemma_centres(contexts)
        synsets, size = entries.synsets[training.senses], len(entries.wordnet.synsets)
        counts = np.bincount(synsets, minlength=size).astype(np.float32)[:, None]
        own = sums_by(synsets, size) @ _from_lemma(arrays, contexts) / (counts + SHRINKAGE)
        kinship = kinship_of(entries)
        ancestors = kinship.T @ own / (kinship.T @ np.sign(counts) + SHRINKAGE)
        senses = OWN * own + RELATED * unit(neighbours(entries) @ own)
        senses += ANCESTORS * unit(kinship @ ancestors)
        return arrays | sense_vectors(entries, senses, STEPS)

    def load(self, arrays: Arrays) -> EncodedPredictor:
        return EncodedPredictor(arrays)


@dataclass(frozen=True)
class GlossProjection:
    """A learned map from contexts to glosses. One map serves all senses, seen or not."""

    weight: float
    uses_encoder = True

    def fit(self, training: Training) -> Arrays:
        background, some = background_of(training), ambiguous(training)
        links, vectors = neighbours(background.entries), background.glosses.vectors()
        words, glosses = unit(vectors - vectors.mean(axis=0)).swapaxes(0, 1)
        described = np.hstack([unit(glosses + links @ glosses), words, unit(links @ words)])
        vectors = some.contexts.vectors()
        centre = vectors.mean(axis=0)
        plain = PLAIN_GLOSS * np.tile(np.eye(len(centre.T), len(described.T), dtype="f4"), (2, 1))
        choices = choices_of(training, some)
        learned = fit_bilinear(directions(vectors, centre), described, choices, plain)
        senses = described @ (learned + plain).T
        return {"centre": centre, **sense_vectors(background.entries, senses, STEPS)}

    def load(self, arrays: Arrays) -> EncodedPredictor:
        return EncodedPredictor(arrays)


def _lemma_centres(contexts: Contexts) -> Arrays:
    """Lemmas with no example share the last row, which is zeros."""
    centre = contexts.vectors().mean(axis=0)
    lemmas, rows, counts = np.unique(contexts.lemmas, return_inverse=True, return_counts=True)
    sums = sums_by(rows, len(lemmas) + 1) @ directions(contexts.vectors(), centre, SENTENCE)
    lemma_rows = np.full(len(contexts.inventory.lemmas), len(lemmas), dtype=np.int32)
    lemma_rows[lemmas] = np.arange(len(lemmas))
    means = sums / np.append(counts + 1, 1)[:, None]
    return {"centre": centre, "lemma_rows": lemma_rows, **quantised("lemmas", means, 2 * STEPS)}
