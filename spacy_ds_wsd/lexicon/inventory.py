"""The lemmas that a model knows, and the senses of each."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from ..evidence.arrays import Ints
from ..evidence.ragged import Ragged


class Inventory:
    """Lemma `i` has the senses `senses[frames.row(i)]`.

    A sense's *id* is its index in `senses`, and its *slot* is its place among its lemma's.
    Lemmas of one *group* share their combiner's weights; by default each is its own group.
    """

    def __init__(
        self, lemmas: list[str], sizes: Ints, senses: list[str], groups: Ints | None = None
    ) -> None:
        self.lemmas = lemmas
        self.frames = Ragged(sizes)
        self.senses = senses
        self.groups = np.arange(len(lemmas)) if groups is None else groups
        self.n_groups = int(self.groups.max(initial=-1)) + 1

    @classmethod
    def from_senses(cls, senses: Mapping[str, Iterable[str]]) -> "Inventory":
        """Sorted, so that the order of the training data does not matter."""
        frames = {lemma: sorted(set(senses[lemma])) for lemma in sorted(senses)}
        sizes = np.array([len(frame) for frame in frames.values()])
        return cls(list(frames), sizes, [sense for frame in frames.values() for sense in frame])

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.lemmas, range(len(self.lemmas))))

    def senses_of(self, lemma: int) -> list[str]:
        return self.senses[self.frames.row(lemma)]
