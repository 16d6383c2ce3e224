"""Fitting a vector for each sense in an encoder's space."""

from dataclasses import dataclass

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays
from spacy_ds_wsd.learn.linear import sums_by, unit
from spacy_ds_wsd.sources.wordnet.encoded import (
    SENTENCE,
    GlossProjection,
    SynsetCentroids,
    directions,
    from_lemma,
)
from spacy_ds_wsd.views.contexts import Contexts

from .bilinear import fit_bilinear
from .common import (
    ambiguous,
    kinship_of,
    neighbours,
    quantised,
    sense_vectors,
)
from .patterns import choices_of
from .training_set import WordNetTraining

STEPS = 6
SHRINKAGE = 3  # a centroid counts this many examples' worth of zeros
# What a synset's own centroid, those of its relatives and those of its ancestors count.
OWN, RELATED, ANCESTORS = 9.0, 2.2, 2.8
# What the plain cosine to the gloss counts, before the map is learned and beside it.
PLAIN_GLOSS = 4.0


@dataclass(frozen=True)
class FitSynsetCentroids(SynsetCentroids):
    def fit(self, training: WordNetTraining) -> Arrays:
        lexicon, contexts = training.lexicon, training.contexts
        arrays = _lemma_centres(contexts)
        synsets, size = lexicon.synsets[training.senses], len(lexicon.wordnet.synsets)
        counts = np.bincount(synsets, minlength=size).astype(np.float32)[:, None]
        own = sums_by(synsets, size) @ from_lemma(arrays, contexts) / (counts + SHRINKAGE)
        kinship = kinship_of(lexicon)
        ancestors = kinship.T @ own / (kinship.T @ np.sign(counts) + SHRINKAGE)
        senses = OWN * own + RELATED * unit(neighbours(lexicon) @ own)
        senses += ANCESTORS * unit(kinship @ ancestors)
        return arrays | sense_vectors(lexicon, senses, STEPS)


@dataclass(frozen=True)
class FitGlossProjection(GlossProjection):
    def fit(self, training: WordNetTraining) -> Arrays:
        some = ambiguous(training)
        links, vectors = neighbours(training.lexicon), training.glosses.vectors()
        words, glosses = unit(vectors - vectors.mean(axis=0)).swapaxes(0, 1)
        described = np.hstack([unit(glosses + links @ glosses), words, unit(links @ words)])
        vectors = some.contexts.vectors()
        centre = vectors.mean(axis=0)
        plain = PLAIN_GLOSS * np.tile(np.eye(len(centre.T), len(described.T), dtype="f4"), (2, 1))
        choices = choices_of(training, some)
        learned = fit_bilinear(directions(vectors, centre), described, choices, plain)
        senses = described @ (learned + plain).T
        return {"centre": centre, **sense_vectors(training.lexicon, senses, STEPS)}


def _lemma_centres(contexts: Contexts) -> Arrays:
    """Lemmas with no example share the last row, which is zeros."""
    centre = contexts.vectors().mean(axis=0)
    lemmas, rows, counts = np.unique(contexts.lemmas, return_inverse=True, return_counts=True)
    sums = sums_by(rows, len(lemmas) + 1) @ directions(contexts.vectors(), centre, SENTENCE)
    lemma_rows = np.full(len(contexts.inventory.lemmas), len(lemmas), dtype=np.int32)
    lemma_rows[lemmas] = np.arange(len(lemmas))
    means = sums / np.append(counts + 1, 1)[:, None]
    return {"centre": centre, "lemma_rows": lemma_rows, **quantised("lemmas", means, 2 * STEPS)}
