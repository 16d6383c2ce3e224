"""A combiner, fitted to some sources."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.conformal import cutoffs
from ..evidence.masses import Masses
from .combiners import Combiner, Verdict
from .held_out import HeldOut

SHAPES = {"trust": "groups sources", "true_probs": "examples", "groups": "examples < groups"}


@dataclass(frozen=True)
class Fusion:
    """arrays: the `trust`, and each held-out example's group and true sense's probability."""

    combiner: Combiner
    arrays: Arrays

    @classmethod
    def fit(cls, combiner: Combiner, held_out: HeldOut) -> "Fusion":
        trust = np.asarray(combiner.fit(held_out), dtype=float)
        verdict = combiner(held_out.masses, trust[held_out.groups].T)
        arrays = {
            "trust": trust,
            "true_probs": verdict.probs[held_out.masses.frames.starts + held_out.labels],
            "groups": held_out.groups.astype(np.int32),
        }
        return cls(combiner, arrays)

    @property
    def trust(self) -> Floats:
        return self.arrays["trust"]

    @cached_property
    def _cutoffs(self) -> dict[float, Floats]:
        return {}

    def cutoffs(self, coverage: float) -> Floats:
        """Per group, the least probability that puts a sense in the set."""
        if coverage not in self._cutoffs:
            held_out = self.arrays["true_probs"], self.arrays["groups"]
            self._cutoffs[coverage] = cutoffs(*held_out, len(self.trust), coverage)
        return self._cutoffs[coverage]

    def __call__(self, sources: Masses, groups: Ints) -> Verdict:
        return self.combiner(sources, self.trust.take(groups, axis=0).T)
