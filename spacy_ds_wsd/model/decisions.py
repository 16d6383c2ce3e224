"""What a model concludes about a batch of targets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..evidence.arrays import Bools, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.ragged import Ragged

LEAST_DOUBT = 1e-6


@dataclass(frozen=True)
class Decisions:
    """`senses` (ids), `probs` and `in_set` have one value per sense, laid out by `frames`.

    cutoffs: for each target, the probability that puts a sense in its set.
    """

    masses: Masses
    senses: Ints
    probs: Floats
    in_set: Bools
    conflict: Floats
    cutoffs: Floats

    @classmethod
    def of(
        cls, masses: Masses, senses: Ints, probs: Floats, conflict: Floats, cutoffs: Floats
    ) -> "Decisions":
        frames = masses.frames
        least = np.minimum(cutoffs, frames.max(probs))
        in_set = (probs >= frames.spread(least)) & (probs > 0)
        return cls(masses, senses, probs, in_set, conflict, cutoffs)

    def __len__(self) -> int:
        return len(self.conflict)

    @property
    def frames(self) -> Ragged:
        return self.masses.frames

    @property
    def confidence(self) -> Floats:
        return self.frames.max(self.probs)

    def take(self, targets: Ints) -> "Decisions":
        flat = self.frames.take(targets)[1]
        return Decisions(
            self.masses.take(targets),
            self.senses[flat],
            self.probs[flat],
            self.in_set[flat],
            self.conflict[targets],
            self.cutoffs[targets],
        )

    @classmethod
    def join(cls, parts: Sequence["Decisions"]) -> "Decisions":
        if len(parts) == 1:
            return parts[0]
        masses = Masses(
            Ragged(np.concatenate([part.frames.sizes for part in parts])),
            np.concatenate([part.masses.singletons for part in parts]),
            np.concatenate([part.masses.ignorance for part in parts]),
        )
        columns = zip(
            *((one.senses, one.probs, one.in_set, one.conflict, one.cutoffs) for one in parts)
        )
        return cls(masses, *map(np.concatenate, columns))

    def overruled(self, targets: Ints, others: "Decisions") -> "Decisions":
        """With the decisions on some targets replaced."""
        rows = np.arange(len(self))
        rows[targets] = len(self) + np.arange(len(targets))
        return Decisions.join([self, others]).take(rows)

    def revised(self, evidence: Masses, *, keep_ignorance: bool = False) -> "Decisions":
        """Given more evidence, whose plausibilities multiply the probabilities."""
        frames, spoke = self.frames, evidence.ignorance < 1
        # No verdict is taken as certain, or even conclusive evidence could not overturn it.
        probs = (self.probs + frames.spread(spoke * LEAST_DOUBT)) * evidence.plausibility()
        # The more it sets the senses apart, the less ignorance is left, as in Dempster's rule.
        plausible = evidence.plausibility()
        left = 1 if keep_ignorance else frames.min(plausible) / frames.max(plausible)
        return self._with(probs, self.masses.ignorance * left, spoke)

    def without(self, ruled_out: Bools) -> "Decisions":
        """Given that some senses are impossible. The others share what those had."""
        probs = np.where(ruled_out, 0, np.maximum(self.probs, 1e-300))
        return self._with(probs, self.masses.ignorance, self.frames.max(ruled_out))

    def calibrated(self, slope: float, shift: float) -> "Decisions":
        """Platt scaling of each best sense's log odds. Ties, ignorance and the sets stay."""
        frames, top = self.frames, self.confidence
        best = self.probs == frames.spread(top)
        rest = frames.sum(self.probs * ~best)
        changed = (frames.sum(best.astype(int)) == 1) & (rest > 0)
        odds = np.exp(shift) * top**slope * rest ** (1 - slope)
        scaled = self._with(
            np.where(best & frames.spread(changed), frames.spread(odds), self.probs),
            self.masses.ignorance,
            changed,
        )
        return replace(scaled, in_set=self.in_set)

    def _with(self, odds: Floats, ignorance: Floats, changed: Bools) -> "Decisions":
        """For the `changed` targets, what is not ignorance is shared in proportion to the odds."""
        frames, by_sense = self.frames, self.frames.spread(changed)
        probs = np.where(by_sense, frames.normalise(odds), self.probs)
        singletons = np.where(
            by_sense, probs * frames.spread(1 - ignorance), self.masses.singletons
        )
        masses = Masses(frames, singletons, ignorance)
        return Decisions.of(masses, self.senses, probs, self.conflict, self.cutoffs)

    def mix(self, readings: Ragged, chances: Floats) -> "Decisions":
        """Merge runs of rows, each a rival reading of one target, weighed by their chances."""
        if len(readings) == len(self):
            return self
        by_sense = self.frames.spread(chances)
        masses = Masses(
            Ragged(readings.sum(self.frames.sizes)),
            self.masses.singletons * by_sense,
            readings.sum(self.masses.ignorance * chances),
        )
        conflict = readings.sum(self.conflict * chances).clip(0, 1)
        return Decisions(
            masses,
            self.senses,
            self.probs * by_sense,
            self.in_set,
            conflict,
            readings.min(self.cutoffs),
        )
