"""Fitting Naive Bayes over each lemma's neighbouring words."""

from dataclasses import dataclass

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays
from spacy_ds_wsd.sources.naive_bayes import NaiveBayes
from spacy_ds_wsd.sources.wordnet.collocations import Likelihood

from .common import (
    ambiguous,
)
from .training_set import WordNetTraining


@dataclass(frozen=True)
class FitLikelihood(Likelihood):
    def fit(self, training: WordNetTraining) -> Arrays:
        arrays = NaiveBayes.fit(self, ambiguous(training))
        # Steps of an eighth lose nothing that matters, and compress far better.
        weights = (np.rint(8 * arrays["weights"]) / 8).astype(np.float16)
        return arrays | {"weights": weights, "bias": np.zeros_like(arrays["bias"])}
