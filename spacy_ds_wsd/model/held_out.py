"""What the sources said of labelled examples that they were not fitted on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.ragged import Ragged

# A group's reliability counts this many examples' worth of the accuracy over all groups.
POOLED_EXAMPLES = 2.0

SHAPES = {
    "sizes": "examples",
    "singletons": "sources cells",
    "ignorance": "sources examples",
    "support": "sources supported",
    "labels": "examples < cells",
    "groups": "examples < groups",
    "answerable": "examples",
    "defaults": "sources",
}


@dataclass(frozen=True)
class HeldOut:
    """Every combiner is fitted on this. It is stored, so that swapping one needs no training.

    masses, support: stacked by source. A source that gives no support has zeros.
    labels: each example's true sense, as a slot.
    groups: each example's group of lemmas, out of `n_groups`.
    answerable: whether the true sense was known to the sources that judged the example.
    defaults: each source's weight before seeing any data.
    group_defaults: the same for each group, (groups, sources), where it was learned beforehand.
    """

    masses: Masses
    support: Floats
    labels: Ints
    groups: Ints
    answerable: Bools
    n_groups: int
    defaults: Floats
    group_defaults: Floats | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def reliability(self) -> Floats:
        """Each source's accuracy where it had something to say: (groups, sources)."""
        spoke = self.masses.ignorance < 1
        right = spoke & (self.masses.frames.argmax(self.masses.singletons) == self.labels)
        pooled = (right.sum(axis=1) + 1) / (spoke.sum(axis=1) + 2)
        hits, tries = self.sum_by_group(right), self.sum_by_group(spoke)
        return (hits + POOLED_EXAMPLES * pooled) / (tries + POOLED_EXAMPLES)

    def sum_by_group(self, values: Floats | Bools) -> Floats:
        """From (columns, examples) to (groups, columns)."""
        return np.array([np.bincount(self.groups, row, self.n_groups) for row in values], float).T

    def take(self, rows: Ints) -> "HeldOut":
        return replace(
            self,
            masses=self.masses.take(rows),
            support=self.support[:, self.masses.frames.take(rows)[1]],
            labels=self.labels[rows],
            groups=self.groups[rows],
            answerable=self.answerable[rows],
        )

    def of_sources(self, sources: Ints) -> "HeldOut":
        return replace(
            self,
            masses=self.masses.of_sources(sources),
            support=self.support[sources],
            defaults=self.defaults[sources],
            group_defaults=None if self.group_defaults is None else self.group_defaults[:, sources],
        )

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {
            "sizes": self.masses.frames.sizes.astype(np.uint16),
            "singletons": self.masses.singletons.astype(np.float32),
            "ignorance": self.masses.ignorance.astype(np.float32),
            "support": (self.support if self.support.any() else self.support[:, :0]).astype("f2"),
            "labels": self.labels.astype(np.uint16),
            "groups": self.groups.astype(np.int32),
            "answerable": self.answerable,
            "defaults": self.defaults,
        }
        return arrays | (
            {} if self.group_defaults is None else {"group_defaults": self.group_defaults}
        )

    @classmethod
    def from_arrays(cls, arrays: Arrays, n_groups: int) -> "HeldOut":
        singletons, support = arrays["singletons"].astype(float), arrays["support"]
        return cls(
            Masses(Ragged(arrays["sizes"]), singletons, arrays["ignorance"].astype(float)),
            support.astype(float).reshape(singletons.shape)
            if support.size
            else np.zeros_like(singletons),
            arrays["labels"].astype(np.intp),
            arrays["groups"].astype(np.intp),
            arrays["answerable"],
            n_groups,
            arrays["defaults"],
            arrays.get("group_defaults"),
        )
