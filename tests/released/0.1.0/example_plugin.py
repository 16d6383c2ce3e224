"""An example plug-in: one view, one source and one combiner."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import IS_TITLE

from spacy_ds_wsd.plugins import Features, Masses, Verdict


@dataclass(frozen=True)
class Capitals:
    """A view: which of the words around the target are capitalised."""

    window: int = 1

    def __call__(self, contexts):
        flags = contexts.window(IS_TITLE, self.window)
        places = np.arange(flags.shape[1], dtype=np.uint64)
        return Features.from_matrix(flags + 2 * places)


@dataclass(frozen=True)
class TextLength:
    """A source: the nearer a text's length is to a sense's mean, the likelier that sense."""

    def fit(self, training):
        size = len(training.contexts.inventory.senses)
        totals = np.bincount(training.senses, lengths(training.contexts), size)
        return {"means": totals / np.maximum(np.bincount(training.senses, minlength=size), 1)}

    def load(self, arrays):
        def predict(contexts):
            gaps = arrays["means"][contexts.senses] - contexts.frames.spread(lengths(contexts))
            return Masses.from_scores(contexts.frames, -np.abs(gaps))

        return predict


def lengths(contexts):
    first, end = contexts.bounds
    return end - first


@dataclass(frozen=True)
class MostReliable:
    """A combiner: believe only the source that did best on held-out examples."""

    def fit(self, held_out):
        return held_out.reliability

    def __call__(self, sources, trust):
        frames, best = sources.frames, trust.argmax(axis=0)
        masses = Masses(
            frames,
            sources.singletons[frames.spread(best), np.arange(frames.total)],
            sources.ignorance[best, np.arange(len(frames))],
        ).discount(trust.max(axis=0))
        return Verdict(masses, masses.pignistic(), conflict=np.zeros(len(frames)))
