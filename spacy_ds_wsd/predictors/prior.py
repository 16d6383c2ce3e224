"""One score for each sense, whatever the words around the target."""

from collections.abc import Callable
from dataclasses import dataclass

from ..evidence.arrays import Floats
from ..views.contexts import Contexts
from .base import Scorer, Scores


@dataclass(frozen=True)
class SensePrior(Scorer):
    """scores: the log share of each sense id.

    comparable: whether they are on one scale for all lemmas, and so can serve as support.
    corrects: whether they only correct another prior, so that equal ones say nothing.
    shift: what a target's own spelling adds to each of its senses.
    """

    scores: Floats
    comparable: bool = False
    corrects: bool = False
    shift: Callable[[Contexts], Floats] | None = None

    def score(self, contexts: Contexts) -> Scores:
        frames, scores = contexts.frames, self.scores.take(contexts.senses)
        if self.shift is not None:
            scores = scores + self.shift(contexts)
        informed = frames.max(scores) > frames.min(scores) if self.corrects else True
        return Scores(scores, informed, scores if self.comparable else 0.0)
