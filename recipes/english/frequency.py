"""Fitting the prior of WordNet's senses, from SemCor and from the teacher's view of raw text."""

from dataclasses import dataclass

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays, Floats, Ints
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.sources.wordnet.frequency import Capital, SenseFrequency, capitals, with_no_fields

from .texts import WordNetTraining

# The sense of rank r (from 1) counts as seen RANK_COUNT / r ** RANK_DECAY more times.
RANK_COUNT, RANK_DECAY = 1.5, 0.7
# What a written sentence counts for, beside a label in SemCor.
WRITTEN_COUNT = 0.5
# The share of the prior that raw text has at most, and how many sightings give it half of that.
RAW_SHARE, RAW_SIGHTINGS = 0.5, 10
EM_ROUNDS, EM_PRIOR_WEIGHT = 3, 0.5


def smoothed(counts: Floats, ranks: Ints) -> Floats:
    return counts + RANK_COUNT / (1 + ranks) ** RANK_DECAY


def expected_counts(senses: Ragged, entries: Ints, fits: Floats, prior: Floats) -> Floats:
    """How often each sense occurs among some targets, by EM on the prior (Saerens et al. 2002).

    senses: the inventory's layout. fits: flat, for the senses of each target's entry.
    """
    frames, listed = senses.take(entries)
    for _ in range(EM_ROUNDS):
        posterior = frames.softmax(fits + EM_PRIOR_WEIGHT * prior[listed])
        counts = np.bincount(listed, posterior, senses.total)
        prior = np.log(senses.normalise(counts + RAW_SIGHTINGS * np.exp(prior)))
    return counts


@dataclass(frozen=True)
class FitSenseFrequency(SenseFrequency):
    """raw_counts: how often each sense id is expected in the raw text."""

    raw_counts: Floats

    def fit(self, training: WordNetTraining) -> Arrays:  # type: ignore[override]
        lexicon, contexts = training.lexicon, training.contexts
        frames, running = lexicon.inventory.frames, training.in_running_text(contexts)
        counts = np.bincount(training.senses[running], minlength=frames.total)
        written = np.bincount(
            training.senses[training.written[contexts.docs]], minlength=frames.total
        )
        ranks = frames.slots
        if (held_out := training.held_out) is not None:
            affected = np.isin(
                np.arange(len(frames)), held_out.lemmas[training.in_running_text(held_out)]
            )
            ranks = _blind_ranks(frames, counts, lexicon.counts, affected)
        shares = frames.normalise(smoothed(counts + WRITTEN_COUNT * written, ranks))
        sightings = frames.spread(frames.sum(self.raw_counts))
        shares += RAW_SHARE * (self.raw_counts - shares * sightings) / (sightings + RAW_SIGHTINGS)
        named = np.array([sense.cased != sense.cased.lower() for sense in lexicon.senses])
        # Only a lemma with both kinds of sense shows what a capital says.
        mixed = (frames.max(named) > frames.min(named))[contexts.lemmas]
        seen = np.ones((2, len(Capital)))
        np.add.at(seen, (named[training.senses][mixed].astype(int), capitals(contexts)[mixed]), 1)
        odds = np.log(seen / seen.sum(axis=1, keepdims=True))
        by_capital = (odds[1] - odds[0]) * [one != Capital.FORCED for one in Capital]
        scores = (np.rint(16 * np.log(shares)) / 16).astype(np.float16)
        spelling = {"named": named.astype(np.uint8), "by_capital": np.outer([0, 1], by_capital)}
        return {"scores": scores, **spelling, **with_no_fields(frames.total)}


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
