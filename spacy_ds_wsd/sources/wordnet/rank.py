"""How common each WordNet sense is, and whether the target's capital letter suits it."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import IS_LOWER, IS_TITLE

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.masses import Masses
from ...evidence.ragged import Ragged
from ...views.contexts import Contexts
from ..base import Training
from .common import ambiguous, background_of

# The sense of rank r (from 1) counts as seen RANK_COUNT / r ** RANK_DECAY more times.
RANK_COUNT, RANK_DECAY = 1.5, 0.7
N_CASES = 3


def prior_scores(counts: Ints, ranks: Ints) -> Floats:
    return np.log(counts + RANK_COUNT / (1 + ranks) ** RANK_DECAY)


def running_counts(training: Training) -> Ints:
    """How often each sense id is seen in running text."""
    running = background_of(training).in_running_text(training.contexts)
    return np.bincount(training.senses[running], minlength=len(training.contexts.inventory.senses))


def letter_case(contexts: Contexts) -> Ints:
    """0 for lower case, 1 for a capital straight after a lower-case word, 2 for the rest."""
    tokens, starts = contexts.tokens, contexts.starts
    lower = tokens.column(IS_LOWER)
    inside = (starts > contexts.bounds[0]) & (lower.take(starts - 1) != 0)
    marked = inside & (tokens.column(IS_TITLE).take(starts) != 0)
    return (lower.take(starts) == 0) * (2 - marked)


@dataclass(frozen=True)
class RankPredictor:
    arrays: Arrays

    def __call__(self, contexts: Contexts) -> Masses:
        frames, senses = contexts.frames, contexts.senses
        by_case = frames.spread(self.arrays["case"].take(letter_case(contexts)))
        scores = self.arrays["scores"].take(senses) + by_case * self.arrays["named"].take(senses)
        return Masses.from_scores(frames, scores)


@dataclass(frozen=True)
class SenseRank:
    weight: float
    attrs = (IS_LOWER, IS_TITLE)

    def fit(self, training: Training) -> Arrays:
        entries = background_of(training).entries
        frames, counts = entries.inventory.frames, running_counts(training)
        everything = training.contexts.whole()
        ranks = frames.slots
        if len(everything) > len(training.contexts):
            running = background_of(training).in_running_text(everything)
            by_lemma = np.bincount(everything.lemmas[running], minlength=len(frames))
            ranks = _blind_ranks(frames, counts, entries.counts, by_lemma > frames.sum(counts))
        named = np.array([sense.cased != sense.cased.lower() for sense in entries.senses])
        some = ambiguous(training)
        seen = np.ones((2, N_CASES))
        np.add.at(seen, (named[some.senses].astype(int), letter_case(some.contexts)), 1)
        odds = np.log(seen / seen.sum(axis=1, keepdims=True))
        scores = prior_scores(counts, ranks).astype(np.float16)
        return {"scores": scores, "named": named, "case": odds[1] - odds[0]}

    def load(self, arrays: Arrays) -> RankPredictor:
        return RankPredictor(arrays | {"scores": arrays["scores"].astype(float)})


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
