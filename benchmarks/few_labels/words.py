"""Propagation against bootstrapping on *interest* and *line*, and the distance to choose."""

from collections import defaultdict
from statistics import mean, pstdev

import numpy as np

from spacy_ds_wsd.evaluation.few_labels import draw_per_sense
from spacy_ds_wsd.learn.distances import DISTANCES
from spacy_ds_wsd.learn.entropy import CRITERIA
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from .criteria import Figures, entropy_name, print_criteria
from .data import KeptEncoder, recipe, word_examples
from .rivals import AllRivals
from .trials import Trials

PER_SENSE = 15
K = 10
# Each word, and how many of its commonest senses the paper keeps.
WORDS = {"interest": 4, "line": 6}
PUBLISHED = {
    "majority": (54.6, 53.5),
    "svm": None,
    "bootstrapping, decision list": (54.7, 55.6),
    "bootstrapping, Naive Bayes": (69.3, 54.1),
    "bootstrapping, nearest neighbour": None,
    "bootstrapping, bilingual": (75.5, 62.7),
    "cosine": (80.2, 60.3),
    "js": (79.8, 59.4),
}


def experiment(word: str, base: str, configs: list[str], n_trials: int, seed: int) -> Figures:
    trials = Trials(word_examples(word, base), KeptEncoder())
    commonest = np.argsort(-np.bincount(trials.senses))
    rows = np.flatnonzero(np.isin(trials.senses, commonest[: WORDS[word]]))
    rivals = AllRivals([trials.contexts.take(rows)], K)
    figures = defaultdict(list)
    for trial in track(range(n_trials), word):
        rng = np.random.default_rng([seed, trial])
        shown = rows[draw_per_sense(trials.senses[rows], PER_SENSE, rng)]
        hidden, seeds = ~np.isin(rows, shown), trials.seeds(rows, shown)
        answers = {
            "majority": np.full(len(rows), commonest[0]),
            "svm": rivals.svm(seeds),
            "bootstrapping, decision list": rivals.decision_list(seeds),
            "bootstrapping, Naive Bayes": rivals.naive_bayes(seeds),
            "bootstrapping, nearest neighbour": rivals.nearest_neighbour(seeds),
        }
        for distance in DISTANCES:
            graph = rivals.graph(seeds, distance)
            answers[distance] = rivals.propagated(graph)
            for criterion in CRITERIA:
                figures[entropy_name(criterion, distance)].append(graph.entropy(criterion))
        rest = rows[hidden]
        answers = {name: slots[hidden] for name, slots in answers.items()}
        for name in configs:
            answers[f"{name}, labels only"] = trials.answers(recipe(name), shown, rest)
            answers[name] = trials.answers(recipe(name), shown, rest, rest)
        for name, senses in answers.items():
            figures[name].append(trials.accuracy(senses, rest))
    return figures


def main(
    base: str = "auto", configs: str = "paper,default,encoder", trials: int = 20, seed: int = 0
) -> None:
    """15 labels a sense. The other examples are unlabelled, and are scored."""
    names = configs.split(",")
    results = {word: experiment(word, base, names, trials, seed) for word in WORDS}
    save_metrics("semi-supervised-words", results)
    rows = []
    for name in [*PUBLISHED, *(f"{one}{kind}" for one in names for kind in (", labels only", ""))]:
        cells = [f"propagation, {name}" if name in DISTANCES else name]
        for figures, published in zip(results.values(), PUBLISHED.get(name) or "––"):
            scores = figures.get(name)
            cells += [f"{percent(mean(scores))} ± {percent(pstdev(scores))}" if scores else "–"]
            cells += [str(published)]
        rows.append(cells)
    header = ["", *(column for word in WORDS for column in (word, "published"))]
    print_table(f"Accuracy with {PER_SENSE} labels a sense, {trials} trials", header, rows)
    print_criteria(results)


if __name__ == "__main__":
    run(main)
