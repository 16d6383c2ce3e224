"""What each setting of `min_confidence` would give, and the settings that reach a precision."""

from collections.abc import Sequence
from typing import Any

import numpy as np

WANTED_PRECISIONS = (0.9, 0.95, 0.99)
ROUND_THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
# Only thresholds that can be typed are offered, so a figure holds for the number as it is
# printed. They are finer near 1, where Dempster's rule crowds its confidences.
_TYPED = np.array(
    [step / 1000 for step in range(1000)]
    + [round(1 - step / 10**places, places) for places in (4, 5, 6) for step in range(9, 0, -1)]
)
CURVE_POINTS = 50

Outcome = tuple[float, bool]


def wilson_interval(share: float, n: int, z: float = 1.96) -> tuple[float, float]:
    """The 95% score interval of a proportion (Wilson 1927)."""
    centre = share + z**2 / (2 * n)
    reach = z * (share * (1 - share) / n + z**2 / (4 * n**2)) ** 0.5
    return max(centre - reach, 0) / (1 + z**2 / n), min((centre + reach) / (1 + z**2 / n), 1)


class Thresholds:
    """outcomes: for each example, its confidence and whether its best sense is right, whatever
    `min_confidence` was. None for one that no threshold would answer.
    """

    def __init__(self, outcomes: Sequence[Outcome | None]) -> None:
        self._n = len(outcomes)
        answerable = [one for one in outcomes if one is not None]
        confidence = np.array([confidence for confidence, _ in answerable])
        right = np.array([right for _, right in answerable], dtype=bool)
        self._ascending = np.sort(confidence)
        # Entry k is the number right among the k surest.
        self._right = np.concatenate([[0], right[np.argsort(-confidence)].cumsum()])

    def summary(self) -> dict[str, Any]:
        """`precision_curve` lists [the share answered, precision], surest first."""
        steps = np.arange(1, CURVE_POINTS + 1) * len(self._ascending) / CURVE_POINTS
        counts = np.unique(np.ceil(steps)).astype(int).tolist()
        return {
            "thresholds": [self.at(threshold) for threshold in ROUND_THRESHOLDS],
            "for_precision": {str(one): self.lowest_for(one) for one in WANTED_PRECISIONS},
            "precision_curve": [(n / self._n, float(self._right[n] / n)) for n in counts if n],
        }

    def at(self, threshold: float) -> dict[str, Any]:
        """`n` examples, or the share `answered`, reach the threshold; `precision` is theirs."""
        n = int(self._reaching(threshold))
        precision = float(self._right[n] / n) if n else None
        return {
            "threshold": threshold,
            "precision": precision,
            "interval": None if precision is None else wilson_interval(precision, n),
            "answered": n / self._n,
            "n": n,
        }

    def lowest_for(self, precision: float) -> dict[str, Any] | None:
        """The row that answers most with at least this precision, or None if no row does."""
        counts = self._reaching(_TYPED)
        enough = self._right[counts] / np.maximum(counts, 1) >= precision
        if not enough.any():
            return None
        if enough[0]:
            return self.at(0.0)
        # Of thresholds that answer the same examples here, the highest is safest on new text.
        return self.at(float(_TYPED[counts == counts[enough].max()].max()))

    def _reaching(self, thresholds: Any) -> Any:
        return len(self._ascending) - self._ascending.searchsorted(thresholds)
