"""`evaluate --report` and `cv --report`: how good a model is, and where it goes wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.language import Language

from ..corpora.records import Record
from ..evaluation.grading import MOST_FREQUENT, Grade
from ..evaluation.metrics import (
    calibration_bins,
    confidence_and_right,
    gold_for,
    grouped,
)
from ..evaluation.thresholds import wilson_interval
from ..lexicon.glossary import Term
from ..loading import component_of
from .definitions import Sense, definitions_of
from .excerpts import excerpt, short_places
from .pages import render
from .scores import named_thresholds
from .source_names import plain_source

CONTEXT_CHARS = 120
EXAMPLE_CHARS = 50


@dataclass(frozen=True)
class Scored:
    """A finished run. A grade's `row` counts the labelled marks of `records`.

    terms: the inventory, where the pipeline is untrained and so does not hold it.
    """

    title: str
    nlp: Language
    records: Sequence[Record]
    grades: Sequence[Grade]
    warnings: Sequence[str] = ()
    terms: Sequence[Term] = ()


def scores_page(scored: Scored, summary: Mapping[str, Any]) -> str:
    grades, wsd = scored.grades, component_of(scored.nlp)
    confidence, right = confidence_and_right(grades)
    counts, confident, correct = calibration_bins(confidence, right)
    lowest = min((precision for _, precision in summary["precision_curve"]), default=1)
    senses = {(one.lemma, name) for one in grades for name in (*one.gold, one.sense) if name}
    # An untrained pipeline would stand in with the bundled model, whose senses are not these.
    models = wsd.models if any(one.key for one in grades) or wsd.trained else ()
    definitions = definitions_of(senses, models, scored.terms)
    return render(
        "scores.html",
        title=scored.title,
        warnings=scored.warnings,
        summary=summary,
        min_confidence=wsd.min_confidence,
        interval=wilson_interval(summary["accuracy"], summary["n"]),
        most_frequent=MOST_FREQUENT,
        thresholds=named_thresholds(summary),
        bins=[(c / n, r / n, int(n)) for n, c, r in zip(counts, confident, correct) if n],
        curve_floor=min(int(lowest * 5) / 5, 0.8),
        sources=contributions(grades),
        terms=[
            _term(lemma, group, summary["by_lemma"][lemma], definitions)
            for lemma, group in grouped(grades, lambda grade: grade.lemma).items()
        ],
        errors=_errors(scored),
    )


def contributions(grades: Sequence[Grade]) -> list[dict[str, Any]]:
    """How often each source goes against the others to good effect. The best comes first.

    rescued: it and the model's best sense are right, where most sources are wrong.
    overruled: it is right, and the model's best sense is wrong.
    """
    tallies: dict[str, Counter[str]] = {}
    for one, model_is_right in zip(grades, confidence_and_right(grades)[1].tolist()):
        said = {name: sense for name, sense in one.rivals.items() if name != MOST_FREQUENT}
        minority = 2 * sum(sense in one.gold for sense in said.values()) < len(said)
        for name, sense in said.items():
            tally, right = tallies.setdefault(name, Counter()), sense in one.gold
            tally["right"] += right
            tally["rescued"] += right and model_is_right and minority
            tally["overruled"] += right and not model_is_right
    ranked = sorted(tallies, key=lambda name: -tallies[name]["right"])
    return [{**plain_source(name), **tallies[name]} for name in ranked]


def _term(
    lemma: str, grades: Sequence[Grade], scores: Mapping[str, Any], definitions: Mapping[Sense, str]
) -> dict[str, Any]:
    """`matrix` lists [label in the data, answer or None, count], for the pairs that occur."""
    # The clearest example of a sense is the one that the model gets right most surely.
    clearest = {
        gold_for(one): one for one in sorted(grades, key=lambda one: (one.right, one.confidence))
    }
    others = {label for one in grades for label in one.gold} - scores["senses"].keys()
    counted = sorted(scores["senses"].items(), key=lambda item: -item[1]["n"])
    senses = []
    for label, own in [*counted, *((label, {"n": 0}) for label in sorted(others))]:
        sense = {"label": label, "n": own["n"], "definition": definitions.get((lemma, label))}
        if not sense["definition"] and label in clearest:
            sense["example"] = excerpt(clearest[label].span, EXAMPLE_CHARS)
        senses.append(sense)
    pairs = Counter((gold_for(one), one.sense) for one in grades)
    return {
        "term": lemma,
        "n": scores["n"],
        "errors": sum(not one.right for one in grades),
        "accuracy": round(scores["accuracy"], 4),
        "senses": senses,
        "matrix": [[*pair, count] for pair, count in pairs.items()],
    }


def _errors(scored: Scored) -> list[dict[str, Any]]:
    marks = [(record, mark) for record in scored.records for mark in record.marks if mark.labels]
    short = short_places(mark.place or record.place for record, mark in marks)
    errors = []
    for one in scored.grades:
        if not one.right:
            record, mark = marks[one.row]
            name = mark.id or record.fields.get("id")
            errors.append(
                {
                    "term": one.lemma,
                    "gold": one.gold,
                    "answer": one.sense,
                    "best": one.answer and one.answer.best,
                    "confidence": round(one.confidence, 4),
                    "text": excerpt(one.span, CONTEXT_CHARS),
                    "place": mark.place or record.place,
                    "cited": short[mark.place or record.place],
                    "id": None if name is None else str(name),
                }
            )
    return errors
