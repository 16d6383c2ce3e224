"""How accurate a model is on the user's text, and what more labels would gain. Arrays only."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import expit

from ..evidence.arrays import Floats, Ints
from ..learn.linear import logit

# A model is surer after a few labels than it should be. The share of its rise in confidence that
# is not believed decays exponentially, by a factor of e for this many labels.
DISBELIEF_LABELS = 20
# Before any label, confidence may be off by this much in log odds (one standard deviation).
SHIFT_SPREAD = 0.25
# A term's errors go together, as if this many independent uses stood behind its confidence.
PRIOR_USES = 4
Z_90 = 1.645
# A term's label number n mends this share of its errors, divided by n: a power law.
MENDED = 0.3
NEXT_LABELS = 50


@dataclass(frozen=True)
class Estimate:
    """Of accuracy. low, high: a 90% interval. gain: from the next `NEXT_LABELS` labels."""

    accuracy: float
    low: float
    high: float
    before: float | None
    gain: float


@dataclass(frozen=True)
class TermProgress:
    """One value for each term.

    tried: its labels and skips. left: the distinct occurrences that have neither.
    accuracy: expected on new text. unlisted: the expected share of uses with no listed sense.
    """

    occurrences: Ints
    tried: Ints
    left: Ints
    accuracy: Floats
    unlisted: Floats

    @property
    def errors(self) -> Floats:
        """Frequency times doubt. A term with nothing left to label causes none in this text."""
        return self.occurrences * (1 - self.accuracy) * (self.left > 0)

    def turns(self) -> Iterator[tuple[int, float]]:
        """The term of each next label, and the errors that it should mend. Greedy."""
        errors, tried, left = self.errors.tolist(), self.tried.tolist(), self.left.tolist()
        heap = [(-errors[at] / (tried[at] + 1), at) for at in np.flatnonzero(self.left).tolist()]
        heapq.heapify(heap)
        while heap:
            worth, term = heapq.heappop(heap)
            yield term, -MENDED * worth
            errors[term] += MENDED * worth
            tried[term], left[term] = tried[term] + 1, left[term] - 1
            if left[term]:
                heapq.heappush(heap, (-errors[term] / (tried[term] + 1), term))

    def mean(self, values: Floats) -> float:
        return float(np.average(values, weights=self.occurrences))

    def estimate(self, shift_spread: float, before: float | None) -> Estimate:
        accuracy, shares = self.mean(self.accuracy), self.occurrences / self.occurrences.sum()
        variances = self.accuracy * (1 - self.accuracy)
        by_term = shares**2 @ (variances / (PRIOR_USES + self.tried))
        spread = np.sqrt(by_term + (shift_spread * self.mean(variances)) ** 2)
        reach = Z_90 * spread / max(accuracy * (1 - accuracy), 1e-6)
        low, high = expit(logit(accuracy) + np.array([-reach, reach])).tolist()
        gain = sum(mended for _, mended in islice(self.turns(), NEXT_LABELS))
        return Estimate(accuracy, low, high, before, gain / int(self.occurrences.sum()))


def shift_of(confidence: Floats, right: Floats) -> tuple[float, float]:
    """The log odds by which held-out confidence is too low, and the standard deviation of that.

    It is one Newton step of logistic regression with a Gaussian prior.
    """
    precision = SHIFT_SPREAD**-2 + float(confidence @ (1 - confidence))
    return float((right - confidence).sum()) / precision, precision**-0.5


def corrected(now: Floats, before: Floats, labels: int, shift: float) -> Floats:
    """Each term's accuracy, from its mean confidence now and with no labels."""
    believed = 1 - np.exp(-labels / DISBELIEF_LABELS)
    blend = np.minimum(now, before + believed * (now - before))
    return expit(logit(blend) + shift)
