"""Fitting embeddings of a target's neighbours and of kinds of sense."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import LOWER
from spacy.strings import get_string_id

from spacy_ds_wsd.evidence.arrays import Arrays
from spacy_ds_wsd.learn.index import KeyIndex
from spacy_ds_wsd.sources.wordnet.patterns import Neighbourhood, SensePatterns

from .common import (
    ambiguous,
    kinship_of,
    lexname_ids,
    quantised,
    sense_vectors,
    word_table,
)
from .factors import Choices, fit_factors
from .rank import prior_scores, running_counts
from .training_set import WordNetTraining

MIN_COUNT = 5


@dataclass(frozen=True)
class FitSensePatterns(SensePatterns):
    def fit(self, training: WordNetTraining) -> Arrays:
        from scipy.sparse import csr_array

        lexicon, some = training.lexicon, ambiguous(training)
        firsts = lexname_ids(lexicon)[lexicon.synsets[lexicon.inventory.frames.starts]]
        kinds = {
            word: 1 + firsts[entry] for word, entry in training.lexicon.spellings.likeliest.items()
        }
        kind_keys, kind_values = word_table(_common(kinds, training), absent=0)
        arrays = {"kind_keys": kind_keys, "kinds": kind_values.astype(np.uint8)}
        described = Neighbourhood(arrays)(some.contexts)
        keys, counts = np.unique(described, return_counts=True)
        keys = keys[counts >= MIN_COUNT]
        columns = KeyIndex(keys)(described.ravel())
        offsets = np.arange(0, described.size + 1, described.shape[1])
        examples = csr_array((np.ones(described.size, "f4"), columns, offsets))[:, : len(keys)]
        kinship = kinship_of(lexicon)
        left, right = fit_factors(examples, kinship, choices_of(training, some), self.width)
        features = np.vstack([left, np.zeros(self.width)])
        return arrays | {
            "keys": keys,
            **quantised("features", features, steps=4),
            **sense_vectors(lexicon, kinship @ right, steps=6),
        }


def choices_of(training: WordNetTraining, some: WordNetTraining) -> Choices:
    """Some examples' synsets, over the prior that all the other examples give them."""
    frames = some.contexts.frames
    running = training.in_running_text(some.contexts)
    counts = running_counts(training)[some.contexts.senses]
    counts[frames.starts + some.labels] -= running
    offsets = prior_scores(counts, frames.slots) * frames.spread(running)
    return Choices(frames, training.lexicon.synsets[some.contexts.senses], some.labels, offsets)


def _common(kinds: dict[str, int], training: WordNetTraining) -> dict[str, int]:
    """Only words that SemCor or the glosses use, which keeps the table small."""
    batches = training.contexts.tokens, training.glosses.tokens
    used = {word for tokens in batches for word in np.unique(tokens.column(LOWER)).tolist()}
    return {word: kind for word, kind in kinds.items() if get_string_id(word) in used}
