"""What sparing the encoder saves and costs: by a cascade, and by quantising it."""

from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy as np

from spacy_ds_wsd.config.presets import block
from spacy_ds_wsd.evaluation.metrics import summarise
from spacy_ds_wsd.evaluation.protocols import CrossValidation, evaluate
from spacy_ds_wsd.loading import component_of, new_pipeline, open_pipeline
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import four_words, run, save_metrics, wsd_eval
from ..vector_cache import remember_vectors
from .timing import on_copies, seconds

FILES = {"": "onnx/model.onnx", "quantised, ": "onnx/model_quantized.onnx"}


def on_four_words(rounds: int) -> dict[str, tuple[float, float]]:
    """Mean accuracy in ten folds, and the time to tag the last fold."""
    accuracy, trials = {}, {}
    for prefix, file in FILES.items():
        settings = {"encoder": block("OnnxEncoder", file=file, threads=1)}
        data = CrossValidation(new_pipeline("blank:en", "encoder", **settings), four_words())
        remember_vectors(data)
        folds, grades = data.folds(10, seed=0), {cascade: [] for cascade in (None, 0.9, 0.8)}
        for fold in range(10):
            model = data.trainer.fit(data.labelled, data.whole, np.flatnonzero(folds != fold))
            test = np.flatnonzero(folds == fold)
            for cascade, found in grades.items():
                grader = replace(data.grader, policy=replace(data.grader.policy, cascade=cascade))
                found += grader(model, data.labelled, test, data.whole)
        docs = [data.labelled.spans[row].doc for row in test]
        for cascade, found in grades.items():
            wsd = component_of(new_pipeline("blank:en", "encoder", **settings, cascade=cascade))
            wsd.trained = model
            wsd(docs[0].copy())  # fits the cascade's combiner
            name = prefix + _name(cascade)
            accuracy[name] = mean(one["accuracy"] for one in summarise(found)["by_lemma"].values())
            trials[name] = on_copies(wsd.pipe, docs)
    return {name: (accuracy[name], time) for name, time in seconds(trials, rounds).items()}


def on_all_words(model: str, folder: Path, rounds: int) -> dict[str, tuple[float, float]]:
    """F1 on the marked targets, and the time to tag every word of the same texts."""
    records, accuracy, trials = wsd_eval(folder), {}, {}
    for cascade in (None, 0.9, 0.5, 0.3):
        nlp = open_pipeline(model, cascade=cascade)
        accuracy[_name(cascade)] = mean(one.right for one in evaluate(nlp, records))
        trials[_name(cascade)] = on_copies(nlp.pipe, [nlp.make_doc(one.text) for one in records])
    return {name: (accuracy[name], time) for name, time in seconds(trials, rounds).items()}


def _name(cascade: float | None) -> str:
    return f"cascade {cascade}" if cascade else "always encoding"


def main(model: str | None = None, folder: Path | None = None, rounds: int = 3) -> None:
    """With an all-words `model` and the `folder` of its test sets, that model is measured."""
    title = "all-words" if model and folder else "four-words"
    figures = on_all_words(model, folder, rounds) if model and folder else on_four_words(rounds)
    best, slowest = figures[_name(None)]
    rows = [
        [name, percent(accuracy), f"{100 * (best - accuracy):.2f}", f"{slowest / time:.2f}"]
        for name, (accuracy, time) in figures.items()
    ]
    print_table(title, ["", "accuracy", "points lost", "times as fast"], rows)
    save_metrics(f"cascade-{title}", figures)


if __name__ == "__main__":
    run(main)
