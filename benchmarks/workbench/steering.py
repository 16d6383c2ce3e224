"""Labelling a whole glossary as the workbench advises, with gold labels standing in for the user.

The constants of the estimate were chosen on the pools, and not on the tests.
"""

import warnings
from collections.abc import Mapping
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from statistics import mean

import numpy as np

from spacy_ds_wsd import WsdWarning
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.evaluation.protocols import CrossValidation, evaluate
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.loading import component_of, new_pipeline
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.workbench.advisor import Advisor
from spacy_ds_wsd.workbench.pool import Pool

from ..common import run, save_metrics
from ..glossary.tasks import Task, acronyms, four_words_task

SIZES, BATCH, DRAWS = (0, 20, 50, 100, 150, 200), 10, 3


class Simulation:
    def __init__(self, task: Task, dev: bool) -> None:
        self.nlp, self.test = new_pipeline("blank:en"), None if dev else task.test
        self.data = data = CrossValidation(self.nlp, task.pool, retag=True, terms=task.terms)
        self.advisor = Advisor(Pool(data.labelled, data.whole), data.trainer, data.grader.policy)
        self.gold = [mark.labels for mark in data.labelled.marks]

    def accuracies(self, labels: Mapping[int, tuple[str, ...]]) -> dict[str, float]:
        """On the rest of the pool, and on the test."""
        model = component_of(self.nlp).trained = self.advisor.fit(labels)
        assert model is not None
        rest = np.setdiff1d(np.arange(len(self.gold)), list(labels))
        grades = {"pool": self.data.grader(model, self.data.labelled, rest, self.data.whole)}
        grades["test"] = evaluate(self.nlp, self.test, retag=True) if self.test else grades["pool"]
        return {name: mean(one.right for one in each) for name, each in grades.items()}

    def advised(self) -> dict[int, dict[str, float]]:
        advisor, labels, figures = self.advisor, {}, {}
        for size in range(0, SIZES[-1] + 1, BATCH):
            assessment = advisor.assess(advisor.fit(labels))
            if size in SIZES:
                estimate = advisor.estimate(assessment, advisor.progress(assessment, labels))
                assert estimate is not None
                plain = {"mean confidence": assessment.chances.mean()}
                figures[size] = self.accuracies(labels) | asdict(estimate) | plain
            rows = islice(advisor.rank(assessment, labels), BATCH)
            labels |= {row: self.gold[row] for row in rows}
        return figures

    def at_once(self, size: int) -> float:
        """As one run of `suggest` chooses."""
        rows = islice(self.advisor.rank(self.advisor.untaught, {}), size)
        return self.accuracies({row: self.gold[row] for row in rows})["test"]

    def at_random(self, size: int) -> float:
        draws = (np.random.default_rng(seed).permutation(len(self.gold)) for seed in range(DRAWS))
        return mean(
            self.accuracies({row: self.gold[row] for row in order[:size].tolist()})["test"]
            for order in draws
        )


def main(glossaries: Path, dev: bool = False) -> None:
    """dev: score the pools in place of the tests."""
    warnings.simplefilter("ignore", WsdWarning)
    tasks = [acronyms(glossaries / name) for name in ("science", "wikipedia")]
    figures = {}
    for task in (*tasks, four_words_task(WordNet(open_corpus(fetch_corpus("wordnet"))))):
        simulation, last = Simulation(task, dev), SIZES[-1]
        curve = simulation.advised()
        rivals = {"at once": simulation.at_once(last), "at random": simulation.at_random(last)}
        figures[task.name] = {"advised": curve, **rivals}
        keys = ("test", "pool", "accuracy", "low", "high", "mean confidence", "gain")
        print_table(
            f"{task.name}. {last} labels "
            + ", ".join(f"{name}: {percent(value)}" for name, value in rivals.items()),
            ["labels", "test", "pool", "estimate", *keys[3:-1], "promised gain"],
            ([size, *(percent(one[key]) for key in keys)] for size, one in curve.items()),
        )
    save_metrics("steering" + "-dev" * dev, figures)


if __name__ == "__main__":
    run(main)
