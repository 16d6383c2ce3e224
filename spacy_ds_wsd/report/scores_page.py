"""`evaluate --report` and `cv --report`: how good a model is, and where it goes wrong."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..evaluation.grading import MOST_FREQUENT, Grade
from ..evaluation.metrics import (
    accuracy_at,
    calibration_bins,
    confidence_and_right,
    gold_for,
    grouped,
    summarise,
)
from .excerpts import excerpt
from .pages import render

MAX_TERMS = 40
MAX_MATRICES = 12
MAX_MATRIX_SENSES = 10
MAX_ERRORS = 30
CONTEXT_CHARS = 120
# Keys that no label can equal.
OTHERS, NO_ANSWER = ("other senses",), ("no answer",)


def scores_page(grades: Sequence[Grade], title: str) -> str:
    summary = summarise(grades)
    by_lemma = grouped(grades, lambda grade: grade.lemma)
    lemmas = sorted(by_lemma, key=lambda lemma: -sum(not one.right for one in by_lemma[lemma]))
    errors = sorted((one for one in grades if not one.right), key=lambda one: -one.confidence)
    confidence, right = confidence_and_right(grades)
    counts, confident, correct = calibration_bins(confidence, right)
    shares = np.unique(np.ceil(np.linspace(0.02, 1, 50) * len(right))) / len(right)
    curve = [(share, accuracy_at(share, confidence, right)) for share in shares.tolist()]
    return render(
        "scores.html",
        title=title,
        summary=summary,
        interval=wilson_interval(summary["accuracy"], summary["n"]),
        baseline=summary["baselines"].get(MOST_FREQUENT),
        terms={lemma: summary["by_lemma"][lemma] for lemma in lemmas[:MAX_TERMS]},
        matrices={lemma: confusion(by_lemma[lemma]) for lemma in lemmas[:MAX_MATRICES]},
        bins=[(c / n, r / n, int(n)) for n, c, r in zip(counts, confident, correct) if n],
        curve=curve,
        curve_floor=min(int(min(accuracy for _, accuracy in curve) * 5) / 5, 0.8),
        sources=contributions(grades),
        n_errors=len(errors),
        errors=[(one, excerpt(one.span, CONTEXT_CHARS)) for one in errors[:MAX_ERRORS]],
    )


def wilson_interval(share: float, n: int, z: float = 1.96) -> tuple[float, float]:
    centre = share + z**2 / (2 * n)
    reach = z * (share * (1 - share) / n + z**2 / (4 * n**2)) ** 0.5
    return max(centre - reach, 0) / (1 + z**2 / n), (centre + reach) / (1 + z**2 / n)


def confusion(grades: Sequence[Grade]) -> dict[str, Any]:
    """One lemma's counts, with a row for each right sense and a column for each answer."""
    pairs = [(gold_for(one), one.sense) for one in grades]
    tally = Counter(sense for pair in pairs for sense in pair if sense is not None)
    senses: list[Any] = [sense for sense, _ in tally.most_common(MAX_MATRIX_SENSES)]

    def key(sense: str | None) -> Any:
        return NO_ANSWER if sense is None else sense if sense in senses else OTHERS

    cells = Counter((key(gold), key(given)) for gold, given in pairs)
    columns = senses + [one for one in (OTHERS, NO_ANSWER) if any(one in pair for pair in cells)]
    names = [column if isinstance(column, str) else f"({column[0]})" for column in columns]
    rows = [
        (name, [cells[gold, given] for given in columns], index if gold in senses else None)
        for index, (gold, name) in enumerate(zip(columns, names))
    ]
    return {"columns": names, "rows": [row for row in rows if any(row[1])]}


def contributions(grades: Sequence[Grade]) -> list[dict[str, Any]]:
    """How each source does alone, and how often it goes against the others to good effect.

    rescued: it and the model are right, where most sources are wrong.
    overruled: it is right, and the model is wrong.
    """
    tallies: dict[str, Counter[str]] = {}
    for one in grades:
        said = {name: sense for name, sense in one.rivals.items() if name != MOST_FREQUENT}
        minority = 2 * sum(sense in one.gold for sense in said.values()) < len(said)
        for name, sense in said.items():
            tally, right = tallies.setdefault(name, Counter()), sense in one.gold
            tally["right"] += right
            tally["rescued"] += right and one.right and minority
            tally["overruled"] += right and not one.right
    sources = [
        {"name": name, "accuracy": tally["right"] / len(grades), **tally}
        for name, tally in tallies.items()
    ]
    return sorted(sources, key=lambda source: -source["right"])  # type: ignore[operator]
