"""What the teacher knows of each target and of each synset. Nothing here is trained by gradient."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from spacy_ds_wsd.evidence.arrays import Arrays, Bools, Floats, Ints

from .frequency import smoothed
from .passages import UNLABELLED, Passages
from .static import StaticVectors, components, projected, unit
from .synsets import Synsets

# Of the teacher's queries and sense vectors.
WIDTH = 256
# A document's topic is in this many words on each side of a window.
TOPIC_REACH = 100
# The components kept of: the encoder's target and window, and the static word, window and topic.
KEPT = {"target": 640, "window": 96, "word": 96, "near": 192, "topic": 160}
N_FOLDS = 8


class Register(IntEnum):
    """How a text's senses were sampled. Only running text follows their true frequencies."""

    RUNNING = 0
    DICTIONARY = 1
    WRITTEN = 2


@dataclass(frozen=True)
class Encoded:
    passages: Passages
    register: Register
    features: Floats  # (targets, Σ KEPT) float16


def context_parts(
    passages: Passages, targets: Floats, windows: Floats, static: StaticVectors
) -> Arrays:
    """The vectors that `KEPT` names: two for each target, and three for each window."""
    starts, ends = passages.windows.T
    docs, offsets = passages.by_doc.rows[starts], passages.by_doc.offsets
    wide = (
        np.maximum(starts - TOPIC_REACH, offsets[docs]),
        np.minimum(ends + TOPIC_REACH, offsets[docs + 1]),
    )
    return {
        "target": targets,
        "window": windows,
        "word": static.vectors.astype(np.float16)[static.rows(passages)[passages.targets[:, 0]]],
        "near": static.means(passages, starts, ends),
        "topic": static.means(passages, *wide),
    }


def context_features(passages: Passages, parts: Arrays, axes: Arrays) -> Floats:
    columns = []
    for name in KEPT:
        vectors = projected(parts[name], axes[name]).astype(np.float16)
        columns.append(vectors if name in ("target", "word") else vectors[passages.by_window.rows])
    return np.hstack(columns)


def gloss_features(
    synsets: Synsets, glosses: Passages, lemmas: Floats, wholes: Floats, static: StaticVectors
) -> Floats:
    """(synsets, 704): its gloss, its first lemma as read in the gloss, and its neighbours' glosses.

    `lemmas` and `wholes` are the small encoder's, of ambiguous synsets only. The others' are
    estimated from static vectors by ridge regression, which saves half the encoding.
    """
    known = synsets.ambiguous
    cheap = np.hstack(
        [static.means(glosses, *at.T) for at in (glosses.windows, glosses.targets[:, :2])]
    )
    encoded = np.hstack(
        [projected(wholes, components(wholes, 320)), projected(lemmas, components(lemmas, 128))]
    )
    vectors = Ridge().fit(cheap[known], encoded).predict(cheap).astype(np.float32)
    vectors[known] = encoded
    whole, lemma = unit(vectors[:, :320]), unit(vectors[:, 320:])
    return np.hstack([whole, lemma, unit(synsets.neighbours @ whole[:, :256])]).astype(np.float16)


@dataclass(frozen=True)
class Examples:
    """Targets whose sense is known: from a label, or because the lemma has only one."""

    features: Floats
    senses: Ints
    registers: Ints
    folds: Ints  # −1 where held out
    labelled: Bools

    @classmethod
    def gather(cls, texts: Sequence[Encoded], synsets: Synsets) -> "Examples":
        columns = []
        for text in texts:
            passages, docs = text.passages, text.passages.target_docs
            labelled = passages.senses != UNLABELLED
            senses = np.where(labelled, passages.senses, synsets.frames.starts[passages.entries])
            lower = np.char.islower(passages.vocabulary)[passages.tokens[passages.targets[:, 0]]]
            known = labelled | (lower & (synsets.sizes[passages.entries] == 1))
            folds = np.where(passages.held_out[docs], -1, docs % N_FOLDS)
            row = text.features, senses, np.full(len(docs), text.register), folds, labelled
            columns.append([column[known] for column in row])
        return cls(*map(np.concatenate, zip(*columns)))

    def centroids(self, synsets: Synsets, used: Bools) -> Floats:
        """(synsets, 2 · WIDTH + 2): its `used` examples' mean, its neighbours', and a count."""
        rows = np.flatnonzero(used)
        of_example = synsets.of_sense[self.senses[rows]]
        counts = np.bincount(of_example, minlength=len(synsets)).astype(np.float32)
        cells = 1 / (counts[of_example] + 0.5), (of_example, np.arange(len(rows)))
        means = csr_array(cells, (len(synsets), len(rows))) @ self.features[rows, :WIDTH].astype(
            np.float32
        )
        around = synsets.neighbours @ means
        around /= np.linalg.norm(around, axis=1, keepdims=True) + 0.3
        return np.column_stack([means, around, np.log1p(counts) / 4, np.sign(counts) / 2])

    def frequencies(self, synsets: Synsets, used: Bools) -> Floats:
        """(senses, 4): the log prior of running text, and what else the `used` examples show."""
        size, slots = synsets.frames.total, synsets.frames.slots
        running, written = (
            np.bincount(self.senses[used & self.labelled & (self.registers == one)], minlength=size)
            for one in (Register.RUNNING, Register.WRITTEN)
        )
        of_synset = np.bincount(synsets.of_sense[self.senses[used]], minlength=len(synsets))[
            synsets.of_sense
        ]
        prior = synsets.frames.normalise(smoothed(running, slots))
        columns = np.log(prior), np.log1p(written), np.log1p(of_synset), of_synset > 0
        return np.stack(columns, axis=1, dtype=np.float32)
