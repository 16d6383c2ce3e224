"""Tagging raw text beside the bare encoder, which only splits and encodes the same sentences."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy

from benchmarks.common import run, save_metrics
from benchmarks.speed.timing import seconds
from spacy_ds_wsd.pipeline.languages import language_model

from .score import semeval, sentences


def main(language: str, folder: Path = Path("../shared/multilingual"), rounds: int = 5) -> None:
    records = semeval(folder, language)
    lines = [one.text.replace("_", " ") for record in records for one in sentences(record)]
    documents = [record.text.replace("_", " ") for record in records]
    nlp, model = spacy.blank(language), language_model(language)
    nlp.add_pipe("ds_wsd")
    nlp(lines[0])
    encoder = replace(model.encoder, threads=1)
    network = encoder.network

    def bare() -> None:
        deque(encoder.encode([np.array(network.split(line)) for line in lines]), maxlen=0)

    def tagging(texts: list[str]) -> Callable[[], object]:
        # Each round meets its words for the first time.
        model.finder._seen.clear()
        model.finder._reader._known.clear()
        network.running_text._shares.cache_clear()
        return lambda: deque(nlp.pipe(texts), maxlen=0)

    trials = {
        "bare encoder": lambda: bare,
        "sentences": lambda: tagging(lines),
        "documents": lambda: tagging(documents),
    }
    taken, n_words = seconds(trials, rounds), sum(len(line.split()) for line in lines)
    figures = {
        name: {"words_a_second": n_words / one, "ratio": taken["bare encoder"] / one}
        for name, one in taken.items()
    }
    for name, one in figures.items():
        print(f"{name:14}{one['words_a_second']:7.0f} words/s {one['ratio']:6.2f}")
    save_metrics("languages-speed", figures)


if __name__ == "__main__":
    run(main)
