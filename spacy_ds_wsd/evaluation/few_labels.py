"""The protocol of Niu, Ji and Tan (2005): a few labels are shown, and the rest are hidden."""

from dataclasses import replace

import numpy as np

from ..evidence.arrays import Ints
from ..training.labelled import Labelled
from ..views.contexts import Encoder


def draw_per_sense(senses: Ints, count: int, rng: np.random.Generator) -> Ints:
    """The sorted indices of `count` random examples of each sense, or of all that it has."""
    order = rng.permutation(len(senses))
    chosen = [order[senses[order] == sense][:count] for sense in np.unique(senses)]
    return np.sort(np.concatenate(chosen))


class Examples:
    """Labelled examples, of which a few at a time are shown. Features are computed once.

    A row's sense is its first label, as an id in the inventory of all the rows.
    """

    def __init__(self, labelled: Labelled, encoder: Encoder | None = None) -> None:
        marks = [replace(mark, labels=mark.labels[:1]) for mark in labelled.marks]
        self.labelled = replace(labelled, marks=marks)
        self.whole = self.labelled.contexts(encoder)
        self.rows = np.arange(len(labelled))
        self.inventory = self.labelled.inventory(self.rows)
        everything = self.labelled.training(self.whole, self.rows, self.inventory, 0)
        self.contexts, self.senses = everything.contexts, everything.senses
        self.slots = everything.labels
