"""How far to trust each source before held-out labels say, learned across terms and data sets.

With one label a sense or none, folds cannot judge a source. So `recipes/trust` fits a table for
each named config: a source's trust by what the term has. That is a description or none, and some
number of labels a sense, between whose knots the table is interpolated.
"""

from collections.abc import Collection, Mapping

import numpy as np

from ..evidence.arrays import Floats
from ..learn.settings import learned_settings
from ..sources.base import Source, Training, weight_of

LABELS_A_SENSE = (0, 1, 5, 25)
# With fewer raw occurrences of a term, there is no graph to speak of.
MUCH_RAW_TEXT = 30
# Without the lexicon, then with it; each without much raw text, then with it.
CELLS = (2, 2, len(LABELS_A_SENSE))


def table_name(sources: Collection[str]) -> str:
    """The other sources matter more where these two, which need vectors, are missing."""
    return "+".join(name for name in ("definitions", "encoder") if name in sources) or "words"


def labels_a_sense(training: Training) -> Floats:
    """For each lemma, the mean over the senses that have any."""
    frames, counts = training.contexts.inventory.frames, training.counts
    return frames.sum(counts) / np.maximum(frames.sum(np.sign(counts)), 1)


def situations(training: Training) -> Floats:
    """Each lemma's shares of a table's cells: (lemmas, cells)."""
    n_lemmas = len(training.contexts.inventory.lemmas)
    described, raw = np.zeros((2, n_lemmas), dtype=np.intp)
    if training.descriptions:
        described[training.descriptions.contexts.lemmas] = 1
    if training.unlabelled:
        raw += np.bincount(training.unlabelled.lemmas, minlength=n_lemmas) >= MUCH_RAW_TEXT
    places, knots = np.log1p(labels_a_sense(training)), np.log1p(LABELS_A_SENSE)
    shares = np.zeros((n_lemmas, *CELLS))
    between = [np.interp(places, knots, one) for one in np.eye(len(knots))]
    shares[np.arange(n_lemmas), described, raw] = np.transpose(between)
    return shares.reshape(n_lemmas, -1)


def learned_trust(sources: Mapping[str, Source], training: Training) -> Floats:
    """Of shape (lemmas, sources). A source that the table lacks keeps its `weight`."""
    table = learned_settings()["trust"][table_name(sources)]
    cells = [np.broadcast_to(table.get(n, weight_of(one)), CELLS) for n, one in sources.items()]
    return situations(training) @ np.reshape(cells, (len(sources), -1)).T
