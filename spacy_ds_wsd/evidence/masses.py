"""Mass functions whose focal sets are single senses and the whole frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Floats, Ints
from .ragged import Ragged

# The name of the whole frame, Θ, beside those of the senses.
IGNORANCE = "*"
# No sense falls further than this below the best one, so that float32 holds every mass.
MAX_LOG_ODDS = 80.0


@dataclass(frozen=True)
class Masses:
    """One mass function per target.

    frames: how many senses each target has.
    singletons: m({c}), of shape (..., frames.total).
    ignorance: m(Θ), of shape (..., len(frames)).

    A leading axis, where there is one, runs over sources.
    """

    frames: Ragged
    singletons: Floats
    ignorance: Floats

    def __post_init__(self) -> None:
        shapes = self.singletons.shape[-1], self.ignorance.shape[-1]
        if shapes != (self.frames.total, len(self.frames)):
            raise ValueError(f"Masses of sizes {shapes} do not fit their frames.")

    @classmethod
    def vacuous(cls, frames: Ragged) -> "Masses":
        """Total ignorance."""
        return cls(frames, np.zeros(frames.total), np.ones(len(frames)))

    @classmethod
    def from_scores(
        cls, frames: Ragged, scores: Floats, informed: Bools | bool | None = None
    ) -> "Masses":
        """The softmax of log-scale scores; total ignorance for targets that are not `informed`."""
        odds = np.exp(np.maximum(scores - frames.spread(frames.max(scores)), -MAX_LOG_ODDS))
        totals = frames.sum(odds)
        committed = np.ones(totals.shape) * (informed is None or informed)
        return cls(frames, odds * frames.spread(committed / totals), 1 - committed)

    @classmethod
    def from_weights(cls, frames: Ragged, weights: Floats) -> "Masses":
        """m({c}) ∝ exp(w(c)) − 1 and m(Θ) ∝ 1, for weights of evidence w ≥ 0.

        Dempster's rule adds such weights.
        """
        top = frames.max(weights)
        ignorance = np.exp(-top)
        singletons = np.maximum(np.exp(weights - frames.spread(top)) - frames.spread(ignorance), 0)
        total = frames.sum(singletons) + ignorance
        return cls(frames, singletons / frames.spread(total), ignorance / total)

    @classmethod
    def stack(cls, sources: Sequence["Masses"]) -> "Masses":
        return cls(
            sources[0].frames,
            np.array([masses.singletons for masses in sources]),
            np.array([masses.ignorance for masses in sources]),
        )

    def of_sources(self, index: int | Ints) -> "Masses":
        return Masses(self.frames, self.singletons[index], self.ignorance[index])

    def take(self, targets: Ints) -> "Masses":
        frames, flat = self.frames.take(targets)
        return Masses(frames, self.singletons[..., flat], self.ignorance[..., targets])

    def discount(self, reliability: Floats) -> "Masses":
        """Shafer's discounting: keep the share α of each mass, and move the rest to Θ."""
        return Masses(
            self.frames,
            self.singletons * self.frames.spread(reliability),
            1 - reliability * (1 - self.ignorance),
        )

    def belief(self) -> Floats:
        """Bel({c}). A frame of one sense is Θ, so its belief is 1."""
        return self.singletons + self.frames.spread(self.ignorance * (self.frames.sizes == 1))

    def plausibility(self) -> Floats:
        """Pl({c}) = m({c}) + m(Θ)."""
        return self.singletons + self.frames.spread(self.ignorance)

    def pignistic(self) -> Floats:
        """BetP(c) = m({c}) + m(Θ) / |Θ|."""
        return self.singletons + self.frames.spread(self.ignorance / self.frames.sizes)

    def weights(self) -> Floats:
        """Weights of evidence: log plausibilities, less the smallest of each frame."""
        scores = np.log(np.maximum(self.plausibility(), np.exp(-MAX_LOG_ODDS)))
        return scores - self.frames.spread(self.frames.min(scores))
