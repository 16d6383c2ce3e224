"""What turns a model's fused evidence into figures that can be taken at their word."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Calibration:
    """The defaults change nothing, as suits a model whose held-out examples are like its text.

    slope, shift: Platt scaling of the best sense's log odds.
    miss_share: sense sets allow this share of the misses that `coverage` would, on the held-out
        examples. At 0.6, sets for a coverage of 95% are calibrated to 97%.
    fit_exponent: each part-of-speech candidate is weighted by odds(a listed sense is meant) to
        this power.
    most_unlisted: the sources' chance of an unlisted sense is scaled to stay below this.
    """

    slope: float = 1.0
    shift: float = 0.0
    miss_share: float = 1.0
    fit_exponent: float = 0.0
    most_unlisted: float = 1.0
