"""What a user could write in minutes: the nearest sense by the cosine of MiniLM's vectors."""

import numpy as np

from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.learn.linear import sums_by, unit
from spacy_ds_wsd.training.trainer import without_labels

from .mixes import Prepared


def cosine_accuracy(data: Prepared, shown: Ints) -> float:
    """A sense's vector is its description's plus the sum of its labelled sentences'."""
    finder = data.trainer.finder(data.labelled, shown)
    training = data.trainer.training(finder, data.labelled, data.whole, shown, None)
    told, inventory = training.descriptions, finder.inventory
    assert told is not None
    senses = unit(sums_by(told.senses, len(inventory.senses)) @ unit(told.contexts.vectors()[:, 1]))
    senses += sums_by(training.senses, len(senses)) @ unit(training.contexts.vectors()[:, 1])
    test = without_labels(data.labelled, data.whole, data.test, inventory)
    scores = np.vecdot(unit(senses)[test.senses], test.vectors()[test.frames.rows, 1])
    best = test.senses[test.frames.starts + test.frames.argmax(scores)]
    marks = [data.labelled.marks[row] for row in data.test]
    return float(
        np.mean(
            [inventory.senses[one] in mark.labels for one, mark in zip(best, marks, strict=True)]
        )
    )
