"""A combiner fitted to some sources, with the calibration that rests on it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints, prefixed, under
from ..evidence.conformal import cutoffs
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from .combiners import Combiner, Verdict
from .held_out import HeldOut
from .misfit import fit_misfit, misfit
from .novelty import fit_novelty, novelty


@dataclass(frozen=True)
class Fusion:
    """arrays: `trust`, `novelty/…` or `misfit`, and the held-out `true_probs` and `groups`."""

    combiner: Combiner
    arrays: Arrays

    @classmethod
    def fit(cls, combiner: Combiner, held_out: HeldOut, *, by_fit: bool = False) -> "Fusion":
        """by_fit: whether ignorance is to come from the sources that say if a sense fits."""
        trust = np.asarray(combiner.fit(held_out), dtype=float)
        verdict = combiner(held_out.masses, trust[held_out.groups].T)
        arrays = {
            "trust": trust,
            "true_probs": verdict.probs[held_out.masses.frames.starts + held_out.labels],
            "groups": held_out.groups.astype(np.int32),
        }
        if combiner.doubts_novelty and by_fit:
            arrays["misfit"] = fit_misfit(held_out, verdict.probs)
        elif combiner.doubts_novelty:
            arrays |= prefixed("novelty", fit_novelty(held_out, verdict))
        return cls(combiner, arrays)

    @property
    def trust(self) -> Floats:
        return self.arrays["trust"]

    @cached_property
    def _novelty(self) -> Arrays:
        return under("novelty", self.arrays)

    @cached_property
    def _cutoffs(self) -> dict[float, Floats]:
        return {}

    def cutoffs(self, coverage: float) -> Floats:
        """Per group, the least probability that puts a sense in the set."""
        if coverage not in self._cutoffs:
            held_out = self.arrays["true_probs"], self.arrays["groups"]
            self._cutoffs[coverage] = cutoffs(*held_out, len(self.trust), coverage)
        return self._cutoffs[coverage]

    def __call__(self, sources: Masses, support: Floats, groups: Ints) -> Verdict:
        verdict = self.combiner(sources, self.trust[groups].T)
        masses = verdict.masses
        if (weights := self.arrays.get("misfit")) is not None:
            # A close call shows in the senses' masses, and ignorance is left to say that none fits.
            frames = masses.frames
            doubt = misfit(weights, frames, verdict.probs, support)
            return replace(
                verdict, masses=Masses(frames, verdict.probs * frames.spread(1 - doubt), doubt)
            )
        if (alone := masses.frames.sizes == 1).any():
            # A lemma's only sense is the whole frame.
            masses = Masses(masses.frames, masses.belief(), masses.ignorance * ~alone)
        if self._novelty:
            masses = masses.discount(1 - novelty(self._novelty, verdict, support, groups))
        return replace(verdict, masses=masses)


def shapes(arrays: Arrays) -> Shapes:
    """What a fusion's arrays should look like. Only some have the signs of novelty."""
    always = {"trust": "groups sources", "true_probs": "examples", "groups": "examples < groups"}
    if "misfit" in arrays:
        return always | {"misfit": "2 2*sources+1"}
    signs = dict.fromkeys(("means", "slopes"), "groups sources+1")
    return always | (prefixed("novelty", signs) if under("novelty", arrays) else {})
