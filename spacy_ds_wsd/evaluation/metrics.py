"""Accuracy, calibration and the rest, from grades."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..evidence.arrays import Bools, Floats
from ..evidence.masses import IGNORANCE
from .grading import Grade
from .thresholds import Thresholds

ECE_BINS = 15


def calibration_bins(confidence: Floats, right: Bools) -> tuple[Floats, Floats, Floats]:
    """Per equal-width bin: its count, its summed confidence and its number right."""
    bins = np.minimum((confidence * ECE_BINS).astype(int), ECE_BINS - 1)
    counts, confident, correct = (np.bincount(bins, w, ECE_BINS) for w in (None, confidence, right))
    return counts.astype(float), confident.astype(float), correct.astype(float)


def ece(confidence: Floats, right: Bools) -> float:
    """Expected calibration error."""
    counts, confident, correct = calibration_bins(confidence, right)
    return float(np.abs(confident - correct).sum() / counts.sum())


def accuracy_at(coverage: float, confidence: Floats, right: Bools) -> float:
    """Accuracy on the most confident share of the examples."""
    kept = max(round(coverage * len(right)), 1)
    return float(right[np.argsort(-confidence, kind="stable")[:kept]].mean())


def confidence_and_right(grades: Sequence[Grade]) -> tuple[Floats, Bools]:
    """Each confidence, and whether its sense is right, even if the model abstains."""
    return (
        np.array([grade.confidence for grade in grades]),
        np.array([one.answer is not None and one.answer.best in one.gold for one in grades]),
    )


def gold_for(grade: Grade) -> str:
    """Of several right answers, the one that was given, or else the first."""
    return grade.sense if grade.sense in grade.gold else grade.gold[0]


def sense_scores(grades: Sequence[Grade]) -> dict[str, dict[str, float]]:
    """Precision, recall and F1 of each sense of one lemma."""
    gold = Counter(map(gold_for, grades))
    given = Counter(grade.sense for grade in grades if grade.sense is not None)
    right = Counter(grade.sense for grade in grades if grade.right)
    return {
        sense: {
            "n": gold[sense],
            "precision": right[sense] / max(given[sense], 1),
            "recall": right[sense] / max(gold[sense], 1),
            "f1": 2 * right[sense] / (given[sense] + gold[sense]),
        }
        for sense in sorted({*gold, *given})
    }


def rival_accuracies(grades: Sequence[Grade]) -> dict[str, float]:
    """Of the baseline and of each source alone, none of which ever abstains."""
    right: Counter[str] = Counter()
    for grade in grades:
        for name, sense in grade.rivals.items():
            right[name] += sense in grade.gold
    return {name: count / len(grades) for name, count in right.items()}


def scores(grades: Sequence[Grade]) -> dict[str, Any]:
    confidence, top_is_right = confidence_and_right(grades)
    size = len(grades)
    sets = [() if one.answer is None else one.answer.sense_set for one in grades]
    # A set holds listed senses only.
    covered = [
        not set(s).isdisjoint(g.gold) for g, s in zip(grades, sets) if g.gold != (IGNORANCE,)
    ]
    answered = [grade for grade in grades if grade.sense is not None]
    listed = [grade for grade, right in zip(grades, top_is_right) if right]
    return {
        "n": size,
        "accuracy": sum(grade.right for grade in grades) / size,
        "withheld": sum(one.withheld for one in listed) / max(len(listed), 1),
        "ece": ece(confidence, top_is_right),
        "answered": len(answered) / size,
        "precision": sum(one.right for one in answered) / len(answered) if answered else None,
        "accuracy_at_100": float(top_is_right.mean()),
        "accuracy_at_80": accuracy_at(0.8, confidence, top_is_right),
        "accuracy_at_50": accuracy_at(0.5, confidence, top_is_right),
        "set_coverage": sum(covered) / max(len(covered), 1),
        "set_size": sum(map(len, sets)) / size,
        "baselines": rival_accuracies(grades),
        "baselines_answered": rival_accuracies(answered),
    }


def grouped(grades: Sequence[Grade], key: Callable[[Grade], str]) -> dict[str, list[Grade]]:
    groups = defaultdict(list)
    for grade in grades:
        groups[key(grade)].append(grade)
    return dict(groups)


def summarise(grades: Sequence[Grade]) -> dict[str, Any]:
    """The object that `--json` prints."""
    by_lemma, all_f1 = {}, []
    for lemma, group in grouped(grades, lambda grade: grade.lemma).items():
        senses = sense_scores(group)
        f1 = [sense["f1"] for sense in senses.values()]
        by_lemma[lemma] = {**scores(group), "macro_f1": sum(f1) / len(f1), "senses": senses}
        all_f1 += f1
    by_pos = grouped([grade for grade in grades if grade.pos], lambda one: one.pos)
    outcomes = [
        (one.confidence, one.answer.best in one.gold)
        if one.answer and one.answer.decided(0)
        else None
        for one in grades
    ]
    return {
        **scores(grades),
        **Thresholds(outcomes).summary(),
        "macro_f1": sum(all_f1) / len(all_f1),
        "by_pos": {pos: scores(group) for pos, group in by_pos.items()},
        "by_lemma": by_lemma,
    }
