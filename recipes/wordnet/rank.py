"""Fitting the prior of WordNet's senses."""

from dataclasses import dataclass

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays, Floats, Ints
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.sources.wordnet.rank import Case, SenseRank, letter_case

from .common import (
    ambiguous,
)
from .training_set import WordNetTraining

# The sense of rank r (from 1) counts as seen RANK_COUNT / r ** RANK_DECAY more times.
RANK_COUNT, RANK_DECAY = 1.5, 0.7


def prior_scores(counts: Ints, ranks: Ints) -> Floats:
    return np.log(counts + RANK_COUNT / (1 + ranks) ** RANK_DECAY)


def running_counts(training: WordNetTraining) -> Ints:
    """How often each sense id is seen in running text."""
    running = training.in_running_text(training.contexts)
    return np.bincount(training.senses[running], minlength=len(training.contexts.inventory.senses))


@dataclass(frozen=True)
class FitSenseRank(SenseRank):
    def fit(self, training: WordNetTraining) -> Arrays:
        lexicon = training.lexicon
        frames, counts = lexicon.inventory.frames, running_counts(training)
        ranks = frames.slots
        if (held_out := training.held_out) is not None:
            affected = np.isin(np.arange(len(frames)), held_out.lemmas)
            ranks = _blind_ranks(frames, counts, lexicon.counts, affected)
        named = np.array([sense.cased != sense.cased.lower() for sense in lexicon.senses])
        some = ambiguous(training)
        seen = np.ones((2, len(Case)))
        np.add.at(seen, (named[some.senses].astype(int), letter_case(some.contexts)), 1)
        odds = np.log(seen / seen.sum(axis=1, keepdims=True))
        scores = prior_scores(counts, ranks).astype(np.float16)
        return {"scores": scores, "named": named, "case": odds[1] - odds[0]}


def _blind_ranks(frames: Ragged, counts: Ints, tagged: Ints, affected: Ints) -> Ints:
    """Ranks as they would be had WordNet never seen the held-out documents.

    WordNet orders senses by their counts in SemCor, so its ranks give held-out answers away,
    and the combiner would trust them too much. Here seen senses go by the training counts,
    and those that only the held-out part shows drop to a random place among the unseen.
    """
    chance = np.random.default_rng(0).random(frames.total)
    first = frames.spread(frames.sum((tagged > 0).astype(int))) - 0.5
    dropped = first + chance**2 * (frames.spread(frames.sizes) - first)
    order = np.where(counts > 0, chance / 2 - counts, np.where(tagged > 0, dropped, frames.slots))
    ranks = np.empty(frames.total, dtype=np.intp)
    ranks[np.lexsort((order, frames.rows))] = frames.slots
    return np.where(frames.spread(affected), ranks, frames.slots)
