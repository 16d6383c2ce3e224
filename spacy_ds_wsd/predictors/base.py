"""What a fitted source does."""

from dataclasses import dataclass
from typing import NamedTuple

from ..evidence.arrays import Bools, Floats
from ..evidence.masses import Masses
from ..views.contexts import Contexts

# The clue that stands for all that lies outside the target's sentence.
ELSEWHERE = "the rest of the text"


@dataclass(frozen=True)
class SupportedMasses(Masses):
    """Masses from a source that can also tell how well each sense suits a context.

    Masses compare the senses with each other, so they cannot say that none of them is meant.
    `support` can: it has one value per sense, on any fixed scale, and higher suits better.
    """

    support: Floats

    @classmethod
    def of(cls, masses: Masses, support: Floats) -> "SupportedMasses":
        return cls(masses.frames, masses.singletons, masses.ignorance, support)


class Predictor:
    """A fitted source."""

    def __call__(self, contexts: Contexts) -> Masses:
        """Total ignorance where it has nothing to say."""
        raise NotImplementedError

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        """For one target, what each of its features adds to the score of each sense."""
        return {}


class Scores(NamedTuple):
    """A leading axis, where there is one, runs over sources."""

    values: Floats  # (..., senses), on a log scale
    informed: Bools | bool = True  # (..., targets): whether there was anything to go by
    support: Floats | float = 0.0  # (..., senses), as in `SupportedMasses`


class Scorer(Predictor):
    """A predictor whose masses are a softmax, which an ensemble takes of all its own at once."""

    def score(self, contexts: Contexts) -> Scores:
        raise NotImplementedError

    def __call__(self, contexts: Contexts) -> Masses:
        values, informed, _ = self.score(contexts)
        return Masses.from_scores(contexts.frames, values, informed)
