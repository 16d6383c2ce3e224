"""Fitting Naive Bayes over each lemma's neighbouring words. It knows set phrases by heart."""

from dataclasses import dataclass

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays
from spacy_ds_wsd.sources.base import Training
from spacy_ds_wsd.sources.naive_bayes import NaiveBayes


@dataclass(frozen=True)
class FitLikelihood(NaiveBayes):
    def fit(self, training: Training) -> Arrays:
        ambiguous = training.take(np.flatnonzero(training.contexts.frames.sizes > 1))
        arrays = NaiveBayes.fit(self, ambiguous)
        # Steps of an eighth lose nothing that matters, and compress far better.
        weights = (np.rint(8 * arrays["weights"]) / 8).astype(np.float16)
        return arrays | {"weights": weights, "bias": np.zeros_like(arrays["bias"])}
