"""Accuracy against the share of words asked about, with a frontier model's recorded answers.

Only the instances that have such an answer are scored, with their lemmas given.
"""

import random
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from unittest.mock import patch

import numpy as np
from spacy.language import Language

from spacy_ds_wsd import WsdWarning
from spacy_ds_wsd.asking import reliability
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.metrics import scores
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.loading import component_of, open_pipeline
from spacy_ds_wsd.plugins import ChatModel, Question
from spacy_ds_wsd.report.scores import percent, print_table
from tests.chat_server import serving

from ..common import run, save_metrics, wsd_eval

FITTED_ON, SETS = "senseval2", ("senseval2", "semeval2013")
THRESHOLDS = (0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
DEFAULT = 0.7
GUESSERS: dict[str, Callable[[list[int]], int]] = {
    "at random": random.Random(0).choice,
    "the first option": lambda options: options[0],
}


class Replay:
    """A function that gives the recorded answers, and the records of those instances."""

    def __init__(self, nlp: Language, records: Sequence[Record], key: Path) -> None:
        lines = dict(line.split()[:2] for line in key.read_text("utf-8").splitlines())
        name_of = component_of(nlp).models[0].finder.sense_name
        self.records = [replace(r, marks=[m for m in r.marks if m.id in lines]) for r in records]
        self._answers = {
            (record.text, mark.start): name_of(lines[str(mark.id)])
            for record in self.records
            for mark in record.marks
        }

    def __call__(self, questions: list[Question]) -> list[str]:
        texts = {doc: doc.text for doc in {one.span.doc for one in questions}}
        return [self._answers[texts[one.span.doc], one.span.start_char] for one in questions]


def measure(nlp: Language, records: Sequence[Record], ask: Callable, below: float) -> dict:
    wsd = component_of(nlp)
    wsd.ask, wsd.ask_below = ask, below
    grades = evaluate(nlp, records)
    assert wsd.consultant
    usage, figures = wsd.consultant.usage, scores(grades)
    chances = [sum(one.answer.probs.get(g, 0) for g in one.gold) for one in grades if one.answer]
    return {
        "asked": (usage.questions + usage.cached) / len(grades),
        "loss": mean(-np.log(np.maximum(chances, 1e-6))),
        **{name: figures[name] for name in ("accuracy", "ece", "set_coverage")},
    }


def draw(curves: dict[str, dict[float, dict]], path: Path) -> None:
    from matplotlib.figure import Figure

    axes = (figure := Figure((6, 3.6), layout="constrained")).subplots()
    for name, curve in curves.items():
        points = {at: (100 * one["asked"], 100 * one["accuracy"]) for at, one in curve.items()}
        axes.plot(*zip(*points.values()), marker="o", markersize=4, label=name)
        axes.annotate("default", points[DEFAULT], (4, -12), textcoords="offset points")
    axes.set(xlabel="Words asked about (%)", ylabel="F1")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def main(
    folder: Path, asked: Path, model: str = "fast", fit: bool = False, plot: Path | None = None
) -> None:
    """fit: only list the log loss of each reliability on senseval2."""
    warnings.simplefilter("ignore", WsdWarning)
    nlp = open_pipeline(model)
    replays = {name: Replay(nlp, wsd_eval(folder, name), asked / f"{name}.key") for name in SETS}
    rows, curves = {}, {}
    for value in (0.5, 0.6, 0.7, 0.8, 0.9) if fit else ():
        with patch.object(reliability, "BEST_RELIABILITY", value):
            replay = replays[FITTED_ON]
            rows[f"reliability {value}"] = measure(nlp, replay.records, replay, DEFAULT)
    for name, replay in () if fit else replays.items():
        curves[name] = {at: measure(nlp, replay.records, replay, at) for at in THRESHOLDS}
        rows |= {f"{name}, below {at}": one for at, one in curves[name].items()}
        for way, pick in GUESSERS.items():
            with serving(pick) as server:
                chat = ChatModel(server.url, way, cache=server.cache)
                rows[f"{name}, a server answers {way}"] = measure(
                    nlp, replay.records, chat, DEFAULT
                )
    print_table(
        model,
        ["", "asked", "F1", "ECE", "set coverage", "log loss"],
        (
            [
                name,
                *(percent(one[key]) for key in ("asked", "accuracy")),
                f"{one['ece']:.3f}",
                percent(one["set_coverage"]),
                f"{one['loss']:.3f}",
            ]
            for name, one in rows.items()
        ),
    )
    save_metrics("asking" + "-fit" * fit, rows)
    if plot:
        draw(curves, plot)


if __name__ == "__main__":
    run(main)
