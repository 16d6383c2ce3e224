"""An all-words model on the test sets of Raganato, Camacho-Collados and Navigli (2017)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.grading import MOST_FREQUENT, Grade
from spacy_ds_wsd.evaluation.metrics import grouped, scores
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.loading import component_of
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics, wsd_eval
from .models import BASES, open_model


def title_case(text: str) -> str:
    """Unlike `str.title`, it leaves the "s" of "it's" small, and acronyms whole."""
    return re.sub(r"(?<![\w'])\w", lambda letter: letter[0].upper(), text)


CASES = {"": str, ", in capitals": str.upper, ", in Title Case": title_case}


def as_raw_text(record: Record, case: Callable[[str], str] = str) -> Record:
    """No tokens, lemmas or tags: the marks only say where the right answers lie."""
    marks = [replace(mark, lemma=None, pos=None) for mark in record.marks]
    text = case(record.text)
    assert len(text) == len(record.text)
    return replace(record, text=text, marks=marks, words=None)


def breakdown(grades: Sequence[Grade], records: Sequence[Record]) -> dict[str, list[Grade]]:
    sets = [str(mark.id).split(".")[0] for record in records for mark in record.marks]
    by_set = grouped(grades, lambda one: sets[one.row])
    first = grouped(grades, lambda one: str(one.rivals.get(MOST_FREQUENT) in one.gold))
    return {
        **(by_set if all(name.startswith("se") for name in by_set) else {}),
        **grouped(grades, lambda one: one.pos),
        "first sense is right": first["True"],
        "first sense is wrong": first["False"],
    }


def main(folder: Path, model: str = "fast", test_set: str = "ALL", raw: bool = True) -> None:
    """A missed target counts as wrong, so with given targets accuracy equals F1."""
    records = wsd_eval(folder, test_set)
    grades = evaluate(nlp := open_model(model), records)
    groups = {test_set: grades, **breakdown(grades, records)}
    # A key file names the best of WordNet's own senses where a present-day one wins.
    name_of = component_of(nlp).models[0].finder.sense_name
    groups["as a key file"] = [replace(one, sense=name_of(one.key or "")) for one in grades]
    for base in BASES if raw else ():
        nlp = open_model(model, base)
        for name, case in CASES.items():
            texts = (as_raw_text(record, case) for record in records)
            groups[f"raw text, {base}{name}"] = evaluate(nlp, texts, retag=True)
    figures = {name: scores(group) for name, group in groups.items()}
    header = ["", "n", "F1", "first sense", "ECE", "top half", "set coverage", "set size", "found"]
    rows = [
        [
            name,
            one["n"],
            percent(one["accuracy"]),
            percent(one["baselines"][MOST_FREQUENT]),
            f"{one['ece']:.3f}",
            percent(one["accuracy_at_50"]),
            percent(one["set_coverage"]),
            f"{one['set_size']:.2f}",
            percent(one["answered"]),
        ]
        for name, one in figures.items()
    ]
    print_table(model, header, rows)
    save_metrics(f"all-words-{Path(model).name}", figures)


if __name__ == "__main__":
    run(main)
