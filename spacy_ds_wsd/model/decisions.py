"""What a model concludes about a batch of targets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..evidence.arrays import Bools, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.ragged import Ragged

LEAST_DOUBT = 1e-6
TIE = 1e-9


@dataclass(frozen=True)
class Decisions:
    """`senses` (ids), `probs` and `in_set` have one value per sense, laid out by `frames`.

    masses, probs: given that a listed sense is meant.
    unlisted: for each target, the chance that none is.
    cutoffs: for each target, the probability that puts a sense in its set.
    """

    masses: Masses
    senses: Ints
    probs: Floats
    in_set: Bools
    conflict: Floats
    cutoffs: Floats
    unlisted: Floats

    @classmethod
    def of(
        cls,
        masses: Masses,
        senses: Ints,
        probs: Floats,
        conflict: Floats,
        cutoffs: Floats,
        unlisted: Floats,
    ) -> "Decisions":
        frames = masses.frames
        least = np.minimum(cutoffs, frames.max(probs))
        in_set = (probs >= frames.spread(least)) & (probs > 0)
        return cls(masses, senses, probs, in_set, conflict, cutoffs, unlisted)

    def __len__(self) -> int:
        return len(self.conflict)

    @property
    def frames(self) -> Ragged:
        return self.masses.frames

    @cached_property
    def top(self) -> Floats:
        return self.frames.max(self.probs)

    @cached_property
    def leading(self) -> Bools:
        """The likeliest senses. Where no source has any evidence, they all tie."""
        return self.probs >= self.frames.spread(self.top - TIE)

    @cached_property
    def best(self) -> Ints:
        """Each target's first leading sense id."""
        cells = self.leading.nonzero()[0]
        return self.senses.take(cells.take(cells.searchsorted(self.frames.starts)))

    @property
    def confidence(self) -> Floats:
        """The chance that the best sense is the one meant."""
        return self.top * (1 - self.unlisted)

    @property
    def withheld(self) -> Bools:
        return self.unlisted > 0.5

    def take(self, targets: Ints) -> "Decisions":
        flat = self.frames.take(targets)[1]
        by_sense = self.senses[flat], self.probs[flat], self.in_set[flat]
        by_target = self.conflict[targets], self.cutoffs[targets], self.unlisted[targets]
        return Decisions(self.masses.take(targets), *by_sense, *by_target)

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
            *((p.senses, p.probs, p.in_set, p.conflict, p.cutoffs, p.unlisted) for p in parts)
        )
        return cls(masses, *map(np.concatenate, columns))

    def overruled(self, targets: Ints, others: "Decisions") -> "Decisions":
        """With the decisions on some targets replaced."""
        rows = np.arange(len(self))
        rows[targets] = len(self) + np.arange(len(targets))
        return Decisions.join([self, others]).take(rows)

    def revised(self, evidence: Masses) -> "Decisions":
        """Given more evidence, whose plausibilities multiply the probabilities."""
        frames, spoke, plausible = self.frames, evidence.ignorance < 1, evidence.plausibility()
        # No verdict is taken as certain, or even conclusive evidence could not overturn it.
        probs = (self.probs + frames.spread(spoke * LEAST_DOUBT)) * plausible
        # The more it sets the senses apart, the less ignorance is left, as in Dempster's rule.
        left = frames.min(plausible) / frames.max(plausible)
        return self._with(probs, self.masses.ignorance * left, spoke)

    def without(self, ruled_out: Bools) -> "Decisions":
        """Given that some senses are impossible. The others, if any, share what those had."""
        frames = self.frames
        none_left = frames.min(ruled_out)
        probs = np.where(ruled_out > frames.spread(none_left), 0, np.maximum(self.probs, 1e-300))
        others = self._with(probs, self.masses.ignorance, frames.max(ruled_out) > none_left)
        return replace(others, unlisted=np.maximum(self.unlisted, none_left))

    def listed_only(self, taught: Bools) -> "Decisions":
        """Without the `taught` senses, which stand for "none of these": it gets their chance."""
        listed = (1 - self.unlisted) * (1 - self.frames.sum(self.probs * taught)).clip(0)
        return replace(self.without(taught), unlisted=1 - listed)._only(~taught)

    def calibrated(self, slope: float, shift: float) -> "Decisions":
        """Platt scaling of each best sense's log odds. Ties, ignorance and the sets stay."""
        frames = self.frames
        top = frames.max(self.probs)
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

    def mix(self, readings: Ragged, chances: Floats) -> "Decisions":
        """Merge runs of rows, each a rival reading of one target, weighed by their chances."""
        by_sense = self.frames.spread(chances)
        weighed = np.array([self.masses.ignorance, self.conflict, self.unlisted]) * chances
        ignorance, conflict, unlisted = np.minimum(readings.sum(weighed), 1)
        frames = Ragged(readings.sum(self.frames.sizes))
        masses = Masses(frames, self.masses.singletons * by_sense, ignorance)
        probs, cutoffs = self.probs * by_sense, readings.min(self.cutoffs)
        return Decisions(masses, self.senses, probs, self.in_set, conflict, cutoffs, unlisted)

    def summed(self, rows: Iterable[int], names: Sequence[str]) -> "Decisions":
        """With one entry for a sense that two readings in those rows share, as *glass* and
        *glasses* may. The likelier reading keeps it."""
        shared = [
            cells
            for cells in map(self.frames.row, rows)
            if len({names[one] for one in self.senses[cells].tolist()}) < cells.stop - cells.start
        ]
        if not shared:
            return self
        probs, in_set = self.probs.copy(), self.in_set.copy()
        singletons = self.masses.singletons.copy()
        kept = np.ones(len(probs), dtype=bool)
        for cells in shared:
            firsts: dict[str, int] = {}
            for at in (cells.start + np.argsort(-probs[cells], kind="stable")).tolist():
                if (first := firsts.setdefault(names[self.senses[at]], at)) != at:
                    kept[at] = False
                    for values in (probs, singletons, in_set):
                        values[first] += values[at]
            in_set[cells.start + probs[cells].argmax()] = True
        masses = replace(self.masses, singletons=singletons)
        return replace(self, masses=masses, probs=probs, in_set=in_set)._only(kept)

    def _only(self, kept: Bools) -> "Decisions":
        frames = Ragged(self.frames.sum(kept.astype(np.intp)))
        masses = Masses(frames, self.masses.singletons[kept], self.masses.ignorance)
        senses, probs, in_set = self.senses[kept], self.probs[kept], self.in_set[kept]
        return replace(self, masses=masses, senses=senses, probs=probs, in_set=in_set)

    def _with(self, odds: Floats, ignorance: Floats, changed: Bools) -> "Decisions":
        """For the `changed` targets, what is not ignorance is shared in proportion to the odds."""
        frames, by_sense = self.frames, self.frames.spread(changed)
        probs = np.where(by_sense, frames.normalise(odds), self.probs)
        singletons = np.where(
            by_sense, probs * frames.spread(1 - ignorance), self.masses.singletons
        )
        masses = Masses(frames, singletons, ignorance)
        return Decisions.of(masses, self.senses, probs, self.conflict, self.cutoffs, self.unlisted)
