"""What a model concludes about a batch of targets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..evidence.arrays import Bools, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.ragged import Ragged


@dataclass(frozen=True)
class Decisions:
    """`senses` (ids), `probs` and `in_set` have one value per sense, laid out by `frames`."""

    masses: Masses
    senses: Ints
    probs: Floats
    in_set: Bools
    conflict: Floats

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
        columns = zip(*((part.senses, part.probs, part.in_set, part.conflict) for part in parts))
        return cls(masses, *map(np.concatenate, columns))

    def overruled(self, targets: Ints, others: "Decisions") -> "Decisions":
        """With the decisions on some targets replaced."""
        rows = np.arange(len(self))
        rows[targets] = len(self) + np.arange(len(targets))
        return Decisions.join([self, others]).take(rows)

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
        return Decisions(masses, self.senses, self.probs * by_sense, self.in_set, conflict)
