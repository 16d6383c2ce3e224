"""How far an answer is trusted, and its fusion with a model's own decision."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..evidence.arrays import Bools, Floats
from ..evidence.masses import Masses
from ..model.decisions import Decisions
from .questions import Question

# The reliability of a frontier model on doubtful words. `benchmarks.asking.replay --fit` gives it.
BEST_RELIABILITY = 0.7


class Tally(NamedTuple):
    """Of answers whose truth is known. chance: how many a guesser would get right."""

    right: float = 0
    chance: float = 0
    total: float = 0

    @classmethod
    def of(
        cls, questions: Sequence[Question], answers: Sequence[str | None], golds: Sequence[set[str]]
    ) -> "Tally":
        """No opinion is not an error."""
        rows = [
            (answer in gold, min(len(gold) / max(len(one.senses), 2), 0.5), 1)
            for one, answer, gold in zip(questions, answers, golds)
            if answer is not None
        ]
        return cls(*map(sum, zip(*rows)))

    def plus(self, other: Sequence[float]) -> "Tally":
        return Tally(*(ours + theirs for ours, theirs in zip(self, other)))

    @property
    def reliability(self) -> float:
        """It scales with accuracy above chance, less a standard error so that luck earns none."""
        if not self.total:
            return 0.0
        error = math.sqrt(self.right * (1 - self.right / self.total))
        skill = (self.right - error - self.chance) / (self.total - self.chance)
        return BEST_RELIABILITY * max(skill, 0.0)


# A function that takes no quiz is presumed to be as good as the best, until labels say otherwise.
PRESUMED = Tally(10, 0, 10)


def fused(own: Decisions, chosen: Bools, none: Bools, reliability: float) -> Decisions:
    """By Dempster's rule, on a frame of the listed senses and "none of these".

    An answer c is the simple support function m({c}) = α, m(Θ) = 1 − α. The model's own verdict
    is first discounted to its confidence, so that an answer can win which it had all but ruled
    out. What is then left on Θ is shared out as the verdict was.

    chosen: by sense, those that were answered. none: by target, where the answer is "*".
    """
    frames, confidence = own.frames, own.confidence
    chances = own.probs * frames.spread(1 - own.unlisted)

    def combined(chance: Floats, answered: Bools, kept: Floats) -> Floats:
        return (1 - reliability) * chance + reliability * answered * (kept * chance + 1 - kept)

    listed = combined(chances, chosen, frames.spread(confidence))
    unlisted, totals = combined(own.unlisted, none, confidence), frames.sum(listed)
    # An answer of "*" says nothing of the listed senses.
    probs = np.where(frames.spread(none), own.probs, frames.normalise(listed + 1e-300))
    ignorance = own.masses.ignorance * np.where(none, 1, 1 - reliability)
    masses = Masses(frames, probs * frames.spread(1 - ignorance), ignorance)
    agreement = frames.sum(chances * chosen) + own.unlisted * none
    conflict = 1 - (1 - own.conflict) * (1 - reliability * confidence * (1 - agreement))
    unlisted = unlisted / (unlisted + totals)
    return Decisions.of(masses, own.senses, probs, conflict, own.cutoffs, unlisted)
