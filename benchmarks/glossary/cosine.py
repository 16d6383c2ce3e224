"""What a user could write in minutes: the nearest sense by the cosine of sentence vectors."""

import numpy as np

from spacy_ds_wsd.evidence.arrays import Bools, Floats, Ints
from spacy_ds_wsd.learn.linear import sums_by, unit
from spacy_ds_wsd.training.trainer import without_labels
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.static_vectors import StaticVectors

from .mixes import Prepared


def cosines(data: Prepared, shown: Ints) -> tuple[Floats, Bools]:
    """For each test example, its cosine with the nearest sense, and whether that is right.

    A sense's vector is its description's plus the sum of its labelled sentences'. The vectors are
    the config's own: MiniLM's, or static ones.
    """
    finder = data.trainer.finder(data.labelled, shown)
    training = data.trainer.training(finder, data.labelled, data.whole, shown, None)
    told, inventory = training.descriptions, finder.inventory
    assert told is not None
    encodes = any(source.uses_encoder for source in data.trainer.sources.values())

    def vectors(contexts: Contexts) -> Floats:
        return unit((contexts.vectors() if encodes else StaticVectors()(contexts))[:, 1])

    senses = unit(sums_by(told.senses, len(inventory.senses)) @ vectors(told.contexts))
    if len(shown):
        senses += sums_by(training.senses, len(senses)) @ vectors(training.contexts)
    test = without_labels(data.labelled, data.whole, data.test, inventory)
    scores = np.vecdot(unit(senses)[test.senses], vectors(test)[test.frames.rows])
    best = test.senses[test.frames.starts + test.frames.argmax(scores)]
    labels = [data.labelled.marks[row].labels for row in data.test]
    right = [inventory.senses[one] in gold for one, gold in zip(best, labels, strict=True)]
    return test.frames.max(scores), np.array(right)
