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
from spacy.tokens import Doc

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.ragged import Ragged
from ..evidence.shapes import Shapes
from ..learn.linear import sums_by, unit
from ..predictors.vectors import SenseVectors
from ..views.contexts import Contexts, Encoder
from ..views.static_vectors import FAR, QUIET_LENGTH, StaticVectors, vocabulary
from ..views.tokens import Tokens
from .base import Descriptions, Source, Training
from .prior import sense_counts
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
# A context that suits the bare term as well as a sense may hold one of its other meanings. So this
# much of the term's vector is taken from all its senses, which leaves their order as it is. A
# description that is like the bare term gets some of that back.
STATIC_RIVAL, ENCODER_RIVAL, USUAL_MEANING = 0.55, 0.7, 0.2
RAW_LABELS, RAW_ROUNDS = 4.0, 2  # raw text counts as at most this many labels a sense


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
            uses_encoder=self.vectors is None, needs="english" if self.vectors else None
        )

    def fit(self, training: Training) -> Arrays:
        n_senses = len(training.contexts.inventory.senses)
        frames = training.contexts.inventory.frames
        pooling = STATIC_POOLING if self.vectors else ENCODER_POOLING
        described, labelled = self.described(training), self.directions(training.contexts)
        sums = sums_by(training.senses, n_senses) @ labelled
        counts = training.counts.astype(np.float32)
        rivals = frames.spread(self._bare_terms(training).T).T  # (senses, width)
        usual = USUAL_MEANING * frames.spread(frames.max(np.sum(described * rivals, axis=1)))
        starts = described - (STATIC_RIVAL if self.vectors else ENCODER_RIVAL) * rivals
        arrays = _moved(frames, pooling, starts, usual, sums, counts)
        if raw := training.unlabelled:
            directions, prior = self.directions(raw), np.log(sense_counts(training))[raw.senses]
            # An only sense would take in the unlisted uses, and has no rival to be told from.
            rivalled = raw.frames.spread(raw.frames.sizes > 1)
            for _ in range(RAW_ROUNDS):
                scores = self.load(arrays).score(raw).values
                shares = _shares(raw, raw.frames.softmax(scores + prior) * rivalled)
                totals = shares.sum(axis=1)
                scale = RAW_LABELS / (totals + 2 * RAW_LABELS)
                more = sums + scale[:, None] * (shares @ directions), counts + scale * totals
                arrays = _moved(frames, pooling, starts, usual, *more)
        return arrays

    def load(self, arrays: Arrays) -> SenseVectors:
        vectors, scales, bias = (arrays[name] for name in ("vectors", "scales", "bias"))
        clues = _word_clues if self.vectors else None
        return SenseVectors(self.directions, vectors, SHARPNESS, scales, bias, word_clues=clues)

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

    def described(self, training: Training) -> Floats | float:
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

    def _bare_terms(self, training: Training) -> Floats:
        """Each described lemma's unit vector, with no context: (lemmas, width)."""

        def alone(told: Contexts) -> Floats:
            _, firsts, rows = np.unique(told.lemmas, return_index=True, return_inverse=True)
            spans = list(map(told.tokens.span, told.starts[firsts], told.ends[firsts]))
            # Static vectors read only the words around a target, so there the term is repeated.
            copies = 2 if self.vectors else 1
            tokens = Tokens([Doc(one.vocab, [t.text for t in one] * copies) for one in spans])
            starts = tokens.by_doc.starts
            ends = starts + tokens.by_doc.sizes // copies
            bare = Contexts(tokens, starts, ends, told.lemmas[firsts], told.inventory, told.encoder)
            return unit(self.directions(bare))[rows]

        width = self.directions(training.contexts).shape[1]
        vectors = np.zeros((len(training.contexts.inventory.lemmas), width), dtype=np.float32)
        if told := training.descriptions:
            vectors[told.contexts.lemmas] = told.contexts.cached((self, "alone"), alone)
        return vectors

    def _told_directions(self, told: Descriptions) -> Floats:
        if self.vectors is not None:  # sums of words are alike in any wording
            return self.directions(told.contexts)

        def summed(_: Contexts) -> Floats:
            contexts, rows = reworded(told)
            return sums_by(rows, len(told)) @ self.directions(contexts)

        return told.contexts.cached((self, "reworded"), summed)


# For code that reads descriptions by the package's word vectors, whatever the config's sources.
STATIC = Definitions(StaticVectors(), 0.25, 1.0)


def _word_clues(senses: SenseVectors, contexts: Contexts) -> dict[str, Floats]:
    tokens, places = contexts.tokens, np.delete(contexts.around(FAR)[0], FAR)
    places = places[places >= 0]
    words = vocabulary().of_tokens(tokens, places)
    words *= SHARPNESS / np.hypot(np.linalg.norm(words.sum(axis=0)), QUIET_LENGTH)
    return {
        tokens.text(place, LOWER): senses.support(contexts, word[None], biased=False)
        for place, word in zip(places, words)
        if not tokens.column(IS_STOP)[place]
    }


def _moved(
    frames: Ragged, pooling: float, starts: Floats, bias: Floats, sums: Floats, counts: Floats
) -> Arrays:
    """From each sense's summed contexts. What a lemma's contexts share says nothing of a sense."""
    usual = sums.sum(axis=0) / (counts.sum() + PRIOR_LABELS)
    by_lemma = frames.sum(sums.T) + pooling * usual[:, None]  # (width, lemmas)
    usual = frames.spread(by_lemma / (frames.sum(counts) + pooling)).T
    moves = REACH * (sums - counts[:, None] * usual) / (counts[:, None] + PRIOR_LABELS)
    vectors, bias = starts + moves, bias - np.vecdot(moves, usual + CROWDING * moves)
    scales = np.abs(vectors).max(axis=1, initial=0) / 127
    return {
        "vectors": np.rint(vectors / np.maximum(scales, 1e-12)[:, None]).astype(np.int8),
        "scales": scales.astype(np.float32),
        "bias": bias.astype(np.float32),
    }


def _shares(contexts: Contexts, probs: Floats) -> Any:
    """A sparse (senses, targets) matrix of how much each target belongs to each sense."""
    from scipy.sparse import csr_array

    cells: tuple[Ints, Ints] = contexts.senses, contexts.frames.rows
    shape = len(contexts.inventory.senses), len(contexts)
    return csr_array((probs.astype(np.float32), cells), shape=shape)
