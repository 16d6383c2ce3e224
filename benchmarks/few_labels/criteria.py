"""Which distance each entropy criterion picks, and whether that was the better one."""

from collections.abc import Mapping, Sequence
from statistics import mean

from spacy_ds_wsd.learn.distances import DISTANCES
from spacy_ds_wsd.learn.entropy import CRITERIA
from spacy_ds_wsd.report.scores import print_table

from .trials import paired_p_value

SIGNIFICANT = 0.05
# A single trial has no t-test, and a gap below this is then a tie.
SMALLEST_GAP = 0.001
# One value a trial, by the name of a method or by `entropy_name`.
Figures = Mapping[str, Sequence[float]]


def entropy_name(criterion: str, distance: str) -> str:
    return f"H({criterion}) {distance}"


def p_text(first: Sequence[float], second: Sequence[float]) -> str:
    """The mean gap in points, with the p-value of a paired t-test."""
    gap, p = f"{100 * (mean(first) - mean(second)):+.1f}", paired_p_value(first, second)
    return gap if p is None else f"{gap} (p<0.001)" if p < 0.001 else f"{gap} (p={p:.3f})"


def print_criteria(settings: Mapping[str, Figures]) -> None:
    """As in the paper, a criterion picks the distance whose mean entropy is lower."""
    rows = []
    for name, figures in settings.items():
        better = max(DISTANCES, key=lambda distance: mean(figures[distance]))
        p = paired_p_value(figures["js"], figures["cosine"])
        gap = abs(mean(figures["js"]) - mean(figures["cosine"]))
        tied = gap < SMALLEST_GAP if p is None else p > SIGNIFICANT
        cells = []
        for criterion in CRITERIA:
            picked = min(DISTANCES, key=lambda one: mean(figures[entropy_name(criterion, one)]))
            cells.append(
                f"{picked}: {'either' if tied else 'right' if picked == better else 'wrong'}"
            )
        rows.append([name, p_text(figures["js"], figures["cosine"]), *cells])
    header = ["", "js − cosine", "H(W)", "H(D)", "H(Y_U)"]
    print_table("The distance that each criterion picks", header, rows)
