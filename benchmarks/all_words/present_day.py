"""How often a model is plainly wrong on model-labelled words of Wikipedia and Wikinews."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from recipes.present_day.held_out import read_documents
from spacy_ds_wsd.loading import component_of
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from .models import BASES, open_model

LABELS = Path(__file__).with_name("present-day.jsonl")
FIRST_SENSE = "first sense"

Label = Mapping[str, Any]


def answers(
    nlp: Language, labels: Sequence[Label], texts: Mapping[str, str]
) -> Iterator[str | None]:
    """The sense of each labelled word, when its whole document is tagged."""
    urls = list(dict.fromkeys(label["url"] for label in labels))
    docs = dict(zip(urls, nlp.pipe((texts[url] for url in urls), batch_size=16)))
    for label in labels:
        span = docs[label["url"]].char_span(label["start"], label["end"], alignment_mode="expand")
        yield span[0]._.sense


def error_rates(
    nlp: Language, labels: Sequence[Label], said: Sequence[str | None]
) -> dict[str, float]:
    """No answer is right only where no sense fits. `lenient` accepts a name's literal sense."""
    name_of = component_of(nlp).models[0].finder.sense_name
    rows = []
    for label, sense in zip(labels, said):
        wrong = sense not in ([*map(name_of, label["keys"])] or [None])
        literal = sense in map(name_of, label.get("literal_keys", ()))
        rows.append((wrong, wrong and not literal, label.get("name", False), sense is None))
    wrong, lenient, names, silent = np.array(rows).T
    return {
        "wrong": wrong.mean(),
        "lenient": lenient.mean(),
        "names": wrong[names].mean(),
        "other words": wrong[~names].mean(),
        "of those, unanswered": (wrong & silent)[~names].mean(),
    }


def main(folder: Path, models: list[str], split: str = "test", blank: bool = True) -> None:
    """folder: that of the raw text."""
    every = map(json.loads, LABELS.read_text(encoding="utf-8").splitlines())
    labels = [label for label in every if label["split"] == split]
    paths = {folder / label["file"] for label in labels}
    texts = {url: text for path in paths for url, text in read_documents(path, held_out=True)}
    figures: dict[str, dict[str, float]] = {}
    for base in BASES[: 1 + blank]:
        rates = {}
        for model in models:
            nlp = open_model(model, base)
            rates[model] = error_rates(nlp, labels, list(answers(nlp, labels, texts)))
        if base == BASES[0]:
            inventory = component_of(nlp).models[0].ensemble.inventory
            entries = (inventory.index[f"{one['lemma']}.{one['pos']}"] for one in labels)
            rates[FIRST_SENSE] = error_rates(
                nlp, labels, [inventory.senses_of(e)[0] for e in entries]
            )
        for model, one in rates.items():
            figures[f"{model}, {base}"] = one
    rows = [[name, *map(percent, one.values())] for name, one in figures.items()]
    print_table(f"{len(labels)} {split} targets", ["", *next(iter(figures.values()))], rows)
    save_metrics(f"present-day-{split}", figures)


if __name__ == "__main__":
    run(main)
