"""What an inventory file is worth on the four words, with no labels and with a few."""

from pathlib import Path
from statistics import mean

import numpy as np

from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.evaluation.metrics import summarise
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.training.folds import link

from ..common import FOUR_WORDS, four_words, run, save_metrics


def main(trials: int = 5) -> None:
    terms = read_inventory(Path(__file__).with_name("four_words_inventory.yml"))
    records, nlp = four_words(), new_pipeline("blank:en")
    setups = {
        "inventory": CrossValidation(nlp, records, terms=terms),
        "no inventory": CrossValidation(nlp, records),
    }
    senses = link([(m.lemma, m.labels[0]) for m in setups["inventory"].labelled.marks])
    figures = {}
    for n_labels, name in [(0, "inventory"), *((n, name) for n in (2, 5) for name in setups)]:
        runs = []
        for seed in range(trials if n_labels else 1):
            order = np.random.default_rng(seed).permutation(len(senses))
            train = np.concatenate([order[senses[order] == s][:n_labels] for s in set(senses)])
            runs.append(summarise(setups[name].split(train, np.setdiff1d(order, train))))
        scores = [mean(r["by_lemma"][word]["accuracy"] for r in runs) for word in FOUR_WORDS]
        figures[f"{n_labels} labels a sense, {name}"] = scores, mean(r["ece"] for r in runs)
    rows = [
        [name, *map(percent, [*scores, mean(scores)]), f"{ece:.3f}"]
        for name, (scores, ece) in figures.items()
    ]
    print_table("Accuracy on all other examples", ["", *FOUR_WORDS, "mean", "ECE"], rows)
    save_metrics("inventory", figures)


if __name__ == "__main__":
    run(main)
