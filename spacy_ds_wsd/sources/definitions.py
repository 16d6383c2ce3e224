"""One vector a sense. It starts at the sense's description, and labels move it.

This is nearest-centroid classification with a prior on each centroid: the description counts as a
few examples, so one label already helps, and many take over. Raw text then moves the vectors a
little further, by expectation-maximisation (Nigam et al. 2000).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from spacy.attrs import IS_STOP, LOWER

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.ragged import Ragged
from ..evidence.shapes import Shapes
from ..learn.linear import sums_by, unit
from ..views.contexts import Contexts, Encoder
from ..views.static_vectors import FAR, vocabulary
from .base import Descriptions, Predictor, Source, SupportedMasses, Training
from .wordings import reworded

# These were chosen on the pools of the glossary benchmark.
SHARPNESS = 10.0  # from cosines to rough log odds
EXAMPLES = 0.6  # what a sense's example sentences count, together, beside its definition
PRIOR_LABELS = 3.0  # at this many labels, a vector has moved half as far as it can
# A lemma's usual context counts that of all lemmas as this many labels. An encoder's vectors
# hold the word itself, so there each lemma's own matters far more.
STATIC_POOLING, ENCODER_POOLING = 50.0, 1.0
REACH = 2.5  # how far that is
# A vector that has moved far is nearer to any context, by about this share of the squared move.
CROWDING = 0.2
RAW_LABELS, RAW_ROUNDS = 4.0, 2  # raw text counts as at most this many labels a sense
# A context of little but function words has a short static vector, and says as little.
QUIET_LENGTH = 200.0
# Cells of (candidate senses × width) held at once.
BLOCK = 1 << 22


@dataclass(frozen=True)
class Definitions(Source):
    """vectors: static ones, or None for the component's encoder.

    target: how much the target's vector counts beside its sentence's.
    """

    vectors: Encoder | None
    target: float
    weight: float
    shapes: ClassVar[Shapes] = {"vectors": "senses width", "scales": "senses", "bias": "senses"}

    def __post_init__(self) -> None:
        # A frozen dataclass takes no plain assignment.
        vars(self).update(
            uses_encoder=self.vectors is None, needs="word_vectors" if self.vectors else None
        )

    def fit(self, training: Training) -> Arrays:
        n_senses = len(training.contexts.inventory.senses)
        frames = training.contexts.inventory.frames
        pooling = STATIC_POOLING if self.vectors else ENCODER_POOLING
        described, labelled = self._described(training), self.directions(training.contexts)
        sums = sums_by(training.senses, n_senses) @ labelled
        counts = np.bincount(training.senses, minlength=n_senses).astype(np.float32)
        arrays = _moved(frames, pooling, described, sums, counts)
        if raw := training.unlabelled:
            directions, prior = self.directions(raw), np.log(counts + 0.5)[raw.senses]
            for _ in range(RAW_ROUNDS):
                scores = SHARPNESS * _scores(arrays, raw, directions)
                shares = _shares(raw, raw.frames.softmax(scores + prior))
                totals = shares.sum(axis=1)
                scale = RAW_LABELS / (totals + 2 * RAW_LABELS)
                arrays = _moved(
                    frames,
                    pooling,
                    described,
                    sums + scale[:, None] * (shares @ directions),
                    counts + scale * totals,
                )
        return arrays

    def load(self, arrays: Arrays) -> "DefinitionsPredictor":
        return DefinitionsPredictor(self, arrays)

    def directions(self, contexts: Contexts) -> Floats:
        """One vector a context, of length 1 at most: (targets, width)."""
        return contexts.cached(self, self._directions)

    def _directions(self, contexts: Contexts) -> Floats:
        both = contexts.vectors() if self.vectors is None else self.vectors(contexts)
        lengths = np.sqrt(
            np.vecdot(both, both) + (1e-9 if self.vectors is None else QUIET_LENGTH**2)
        )
        mixed = np.matmul((self._shares / lengths)[:, None], both)[:, 0]
        return mixed / np.maximum(np.sqrt(np.vecdot(mixed, mixed)), 1)[:, None]

    @cached_property
    def _shares(self) -> Floats:
        return np.array([self.target, 1], dtype=np.float32)

    def _described(self, training: Training) -> Floats | float:
        """Each sense's unit vector, or zeros where the lexicon has no words for it."""
        if not (told := training.descriptions):
            return 0.0
        n_senses = len(training.contexts.inventory.senses)
        directions, examples = unit(self._told_directions(told)), told.are_examples
        defined, shown = (
            sums_by(told.senses[rows], n_senses) @ directions[rows]
            for rows in (~examples, examples)
        )
        return unit(defined + EXAMPLES * unit(shown))

    def _told_directions(self, told: Descriptions) -> Floats:
        if self.vectors is not None:  # sums of words are alike in any wording
            return self.directions(told.contexts)

        def summed(_: Contexts) -> Floats:
            contexts, rows = reworded(told)
            return sums_by(rows, len(told)) @ self.directions(contexts)

        return told.contexts.cached((self, "reworded"), summed)


@dataclass(frozen=True)
class DefinitionsPredictor(Predictor):
    source: Definitions
    arrays: Arrays

    def __call__(self, contexts: Contexts) -> Masses:
        frames, directions = contexts.frames, self.source.directions(contexts)
        scores = _scores(self.arrays, contexts, directions)
        informed = directions.any(axis=1) & (frames.max(self.arrays["scales"][contexts.senses]) > 0)
        return SupportedMasses.of(Masses.from_scores(frames, SHARPNESS * scores, informed), scores)

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        if self.source.vectors is None:
            return {}
        tokens, places = contexts.tokens, np.delete(contexts.around(FAR)[0], FAR)
        places = places[places >= 0]
        words = vocabulary().of_tokens(tokens, places)
        senses = (
            self.arrays["vectors"][contexts.senses] * self.arrays["scales"][contexts.senses, None]
        )
        scores = SHARPNESS * words @ senses.T / np.hypot(np.linalg.norm(words.sum(0)), QUIET_LENGTH)
        shown = tokens.column(IS_STOP)[places] == 0
        return {tokens.text(at, LOWER): row for at, row in zip(places[shown], scores[shown])}


def _moved(
    frames: Ragged, pooling: float, described: Floats | float, sums: Floats, counts: Floats
) -> Arrays:
    """From each sense's summed contexts. What a lemma's contexts share says nothing of a sense."""
    usual = sums.sum(axis=0) / (counts.sum() + PRIOR_LABELS)
    by_lemma = frames.sum(sums.T) + pooling * usual[:, None]  # (width, lemmas)
    usual = frames.spread(by_lemma / (frames.sum(counts) + pooling)).T
    moves = REACH * (sums - counts[:, None] * usual) / (counts[:, None] + PRIOR_LABELS)
    vectors = described + moves
    scales = np.abs(vectors).max(axis=1, initial=0) / 127
    return {
        "vectors": np.rint(vectors / np.maximum(scales, 1e-12)[:, None]).astype(np.int8),
        "scales": scales.astype(np.float32),
        "bias": (-np.vecdot(moves, usual) - CROWDING * np.vecdot(moves, moves)).astype(np.float32),
    }


def _scores(arrays: Arrays, contexts: Contexts, directions: Floats) -> Floats:
    """Laid out by `contexts.frames`."""
    senses, rows, step = contexts.senses, contexts.frames.rows, BLOCK // directions.shape[1]
    dots = [
        np.vecdot(arrays["vectors"][senses[at : at + step]], directions[rows[at : at + step]])
        for at in range(0, max(len(senses), 1), step)
    ]
    return np.concatenate(dots, dtype=float) * arrays["scales"][senses] + arrays["bias"][senses]


def _shares(contexts: Contexts, probs: Floats) -> Any:
    """A sparse (senses, targets) matrix of how much each target belongs to each sense."""
    from scipy.sparse import csr_array

    cells: tuple[Ints, Ints] = contexts.senses, contexts.frames.rows
    shape = len(contexts.inventory.senses), len(contexts)
    return csr_array((probs.astype(np.float32), cells), shape=shape)
