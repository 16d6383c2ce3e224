"""Combiners: from the masses of several sources to one verdict."""

from dataclasses import dataclass

import numpy as np

from ..evidence.arrays import Floats
from ..evidence.masses import Masses
from ..evidence.rules import add_weights, average, dempster
from ..learn.pooling import fit_weights
from .held_out import HeldOut


@dataclass(frozen=True)
class Verdict:
    masses: Masses
    probs: Floats  # one per sense
    conflict: Floats  # one per target


class Combiner:
    # Whether the model puts the chance of an unlisted sense in place of its ignorance.
    doubts_novelty: bool = False

    def fit(self, held_out: HeldOut) -> Floats:
        """How far to trust each source for each group of lemmas: (groups, sources)."""
        return held_out.reliability

    def __call__(self, sources: Masses, trust: Floats) -> Verdict:
        """Fuse masses stacked by source, given trust of shape (sources, targets)."""
        raise NotImplementedError


@dataclass(frozen=True)
class Dempster(Combiner):
    """Discount each source by its reliability, then apply Dempster's rule."""

    def __call__(self, sources: Masses, trust: Floats) -> Verdict:
        masses, conflict = dempster(sources.discount(trust))
        return Verdict(masses, masses.pignistic(), conflict)


@dataclass(frozen=True)
class Average(Combiner):
    """Discount each source by its reliability, then average. Conflict is Dempster's."""

    def __call__(self, sources: Masses, trust: Floats) -> Verdict:
        discounted = sources.discount(trust)
        masses = average(discounted)
        return Verdict(masses, masses.pignistic(), dempster(discounted)[1])


@dataclass(frozen=True)
class Learned(Combiner):
    """Dempster's rule over weights of evidence, scaled to predict the held-out labels.

    Probabilities are the normalised plausibilities, which is softmax(Σ β · score).
    """

    doubts_novelty = True

    def fit(self, held_out: HeldOut) -> Floats:
        # A sense that its fold never saw says nothing of how the full model will do.
        fair = held_out.take(np.flatnonzero(held_out.answerable))
        masses = fair.masses
        defaults = fair.defaults if fair.group_defaults is None else fair.group_defaults
        return fit_weights(
            masses.weights(), masses.frames, fair.labels, fair.groups, fair.n_groups, defaults
        )

    def __call__(self, sources: Masses, trust: Floats) -> Verdict:
        masses, conflict = add_weights(sources, trust)
        return Verdict(masses, masses.frames.normalise(masses.plausibility()), conflict)
