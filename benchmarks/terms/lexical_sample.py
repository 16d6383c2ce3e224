"""Accuracy and calibration of a config on the four words, and on Senseval-3's lexical sample."""

from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from spacy.language import Language

from spacy_ds_wsd.config.presets import block
from spacy_ds_wsd.evaluation.metrics import summarise
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import four_words, run, save_metrics, senseval3
from ..vector_cache import remember_vectors

COLUMNS = {
    "accuracy": "accuracy",
    "ECE": "ece",
    "top 80%": "accuracy_at_80",
    "set coverage": "set_coverage",
    "set size": "set_size",
}


def on_four_words(nlp: Language) -> dict[str, Any]:
    """Ten folds, with the corpus's own tokens and tags."""
    data = CrossValidation(nlp, four_words())
    remember_vectors(data)
    words = summarise(data.run())["by_lemma"]
    means = {key: mean(one[key] for one in words.values()) for key in COLUMNS.values()}
    return {**words, "mean": means}


def on_senseval3(nlp: Language, folder: Path, words: int | None) -> dict[str, Any]:
    """The test set; or five folds of the training set of some words, for choosing settings."""
    train = senseval3(folder, "train")
    if words is not None:
        lemmas = sorted({str(record.marks[0].lemma) for record in train})
        chosen = set(np.random.default_rng(0).permutation(lemmas)[:words])
        data = CrossValidation(nlp, [one for one in train if one.marks[0].lemma in chosen])
        remember_vectors(data)
        return {"training folds": summarise(data.run(5))}
    test = senseval3(folder, "test")
    data = CrossValidation(nlp, train + test)
    remember_vectors(data)
    rows = np.arange(len(data.labelled))
    return {"test": summarise(data.split(rows[: -len(test)], rows[-len(test) :]))}


def main(
    config: str = "default",
    senseval: Path | None = None,
    words: int | None = None,
    encoder: str | None = None,
    encoder_file: str = "onnx/model.onnx",
) -> None:
    """senseval: Senseval-3's folder. encoder: a folder or name, in place of the default one."""
    settings = {"encoder": block("OnnxEncoder", name=encoder, file=encoder_file)} if encoder else {}
    nlp = new_pipeline("en_core_web_sm" if senseval else "blank:en", config, **settings)
    figures = on_senseval3(nlp, senseval, words) if senseval else on_four_words(nlp)
    rows = [
        [name, one.get("n", ""), *(_cell(key, one[key]) for key in COLUMNS.values())]
        for name, one in figures.items()
    ]
    title = f"{'senseval3' if senseval else 'four-words'}-{Path(encoder or config).stem}"
    print_table(title, ["", "n", *COLUMNS], rows)
    save_metrics(title + ("" if words is None else "-folds"), figures)


def _cell(key: str, value: float) -> str:
    return {"ece": f"{value:.3f}", "set_size": f"{value:.2f}"}.get(key) or percent(value)


if __name__ == "__main__":
    run(main)
