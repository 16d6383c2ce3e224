"""Stand-ins for labels: the unlabelled examples that a lexicon's descriptions are surest of."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..evidence.arrays import Ints
from ..evidence.masses import Masses
from ..views.contexts import Contexts
from .base import Training
from .cues import Cues, Overlap
from .definitions import STATIC

# Guesses top a lemma's labels up to this many a sense, so that they fade as labels come.
SEEDS_PER_SENSE = 15
# Of the examples that favour a sense, at most this share is guessed.
SUREST_SHARE = 0.25


def lexicon_predictor(training: Training) -> Callable[[Contexts], Masses]:
    """What the lexicon alone says, with no label."""
    alone = replace(training.take(np.arange(0)), unlabelled=None)
    sources = Cues(1.0), Overlap(1.0), STATIC
    predictors = [one.load(one.fit(alone)) for one in sources if alone.suits(one)]

    def predict(contexts: Contexts) -> Masses:
        weights = np.sum([one(contexts).weights() for one in predictors], axis=0)
        return Masses.from_scores(contexts.frames, weights)

    return predict


def surest(masses: Masses, n_labels: int) -> tuple[Ints, Ints]:
    """Some of one lemma's targets, and the slot that each is guessed to have."""
    frames = masses.frames
    slots, sureness = frames.argmax(masses.singletons), frames.max(masses.singletons)
    order = np.argsort(-sureness, kind="stable")
    order = order[(sureness > frames.min(masses.singletons))[order]]
    n_senses = int(frames.sizes.max(initial=1))
    wanted = max(SEEDS_PER_SENSE - n_labels // n_senses, 0)
    by_sense = (order[slots[order] == slot] for slot in range(n_senses))
    rows = np.concatenate([one[: min(wanted, int(len(one) * SUREST_SHARE))] for one in by_sense])
    return rows, slots[rows]
