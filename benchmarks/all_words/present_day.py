"""How often a model is plainly wrong on model-labelled words of present-day text."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from recipes.present_day.real_text import SOURCES, labelled_texts
from spacy_ds_wsd.loading import component_of
from spacy_ds_wsd.pipeline.bundled import wordnet_model
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from .models import BASES, open_model

FIRST_SENSE = "first sense"

Label = Mapping[str, Any]


def answers(
    nlp: Language, labels: Sequence[Label], texts: Mapping[str, str]
) -> Iterator[str | None]:
    """Each labelled word's synset, or `lemma:synset` for a sense of the present-day lexicon."""
    urls = list(dict.fromkeys(label["url"] for label in labels))
    docs = dict(zip(urls, nlp.pipe((texts[url] for url in urls), batch_size=16)))
    for label in labels:
        token = docs[label["url"]].char_span(label["start"], label["end"], alignment_mode="expand")[
            0
        ]
        sense, about = token._.sense, token._.sense_target or {}
        yield f"{about['lemma']}:{sense}" if sense in about.get("is_a", ()) else sense


def error_rates(
    nlp: Language, labels: Sequence[Label], said: Sequence[str | None], lexicon: bool
) -> dict[str, float]:
    """No answer is right only where no listed sense fits. `lenient` accepts a name's literal one.

    lexicon: whether the present-day senses are among the listed ones.
    """
    name_of = component_of(nlp).models[0].finder.sense_name
    rows = []
    for label, sense in zip(labels, said):
        fitting = [*map(name_of, label["keys"]), *label.get("present_day", ()) * lexicon]
        wrong, silent = sense not in (fitting or [None]), sense is None
        literal = sense in map(name_of, label.get("literal_keys", ()))
        lacking = label.get("lacking", False) and not label["keys"]
        rows.append((wrong, literal, label.get("name", False), silent, lacking))
    wrong, literal, names, silent, lacking = np.array(rows).T
    rates = {
        "wrong": wrong.mean(),
        "lenient": (wrong & ~literal).mean(),
        "names": wrong[names].mean(),
        "other words": wrong[~names].mean(),
        "of those, unanswered": (wrong & silent)[~names].mean(),
    }
    if lacking.any():
        rates["not in WordNet: right or withheld"] = (~wrong | silent)[lacking].mean()
        kinds = np.array([SOURCES[label["file"]].kind for label in labels])
        rates |= {kind: wrong[kinds == kind].mean() for kind in dict.fromkeys(kinds)}
        unseen = np.array([SOURCES[label["file"]].test_only for label in labels])
        rates |= {"sources used only here": wrong[unseen].mean()} if unseen.any() else {}
    return rates


def main(
    text: Path,
    models: list[str],
    real_text: Path | None = None,
    split: str = "test",
    blank: bool = True,
) -> None:
    """text: the folder of Wikipedia and Wikinews. With `real_text`, that is scored instead."""
    name = "real-text" if real_text else "present-day"
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    labels = [label for label in map(json.loads, lines) if label["split"] == split]
    texts = labelled_texts(labels, split, real_text or text, text)
    figures: dict[str, dict[str, float]] = {}
    for base in BASES[: 1 + blank]:
        for model in models:
            nlp = open_model(model, base)
            lexicon = bool(component_of(nlp).models[0].finder.parents)
            said = list(answers(nlp, labels, texts))
            figures[f"{model}, {base}"] = error_rates(nlp, labels, said, lexicon)
    inventory = wordnet_model("fast").ensemble.inventory
    entries = (inventory.index.get(f"{one['lemma']}.{one['pos']}") for one in labels)
    firsts = [None if entry is None else inventory.senses_of(entry)[0] for entry in entries]
    figures[FIRST_SENSE] = error_rates(nlp, labels, firsts, False)
    rows = [[model, *map(percent, one.values())] for model, one in figures.items()]
    print_table(f"{len(labels)} {split} targets", ["", *next(iter(figures.values()))], rows)
    save_metrics(f"{name}-{split}", figures)


if __name__ == "__main__":
    run(main)
