"""Propagation against an SVM on the Senseval-3 lexical sample, and the distance to choose."""

from collections import defaultdict
from pathlib import Path
from statistics import mean

import numpy as np

from spacy_ds_wsd.evaluation.rivals import Rivals
from spacy_ds_wsd.evidence.arrays import Bools
from spacy_ds_wsd.learn.distances import DISTANCES
from spacy_ds_wsd.learn.entropy import CRITERIA
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.report.plots import check_plot_path, save_learning_curves
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.training.labelled import Labelled

from ..common import METRICS, run, save_metrics
from .criteria import Figures, entropy_name, p_text, print_criteria
from .data import UNASSIGNABLE, KeptEncoder, recipe, senseval3_examples
from .trials import Trials, draw_share

K = 5
PUBLISHED = {
    "svm": {1: 24.9, 10: 53.4, 25: 62.3, 50: 66.6, 75: 68.7, 100: 69.7},
    "cosine": {1: 27.5, 10: 54.4, 25: 62.3, 50: 65.7, 75: 67.3, 100: 68.4},
    "js": {1: 28.1, 10: 54.9, 25: 63.3, 50: 66.9, 75: 68.7, 100: 70.3},
}
PUBLISHED_COMMONEST = 55.2


class Experiment:
    """Labels are drawn from the rows that are not in `test`. All the others are unlabelled."""

    def __init__(self, trials: Trials, test: Bools) -> None:
        self.trials, self.test = trials, test
        self.words = [
            (rows, Rivals([trials.contexts.take(rows)], K)) for rows in trials.by_lemma.values()
        ]

    def commonest_sense(self) -> float:
        frames = self.trials.inventory.frames
        counts = np.bincount(self.trials.senses[~self.test], minlength=frames.total)
        answers = frames.argmax(counts)[self.trials.contexts.lemmas]
        return float((answers == self.trials.slots)[self.test].mean())

    def run(self, size: int, configs: list[str], n_trials: int, seed: int) -> Figures:
        trials, scored = self.trials, np.flatnonzero(self.test)
        figures = defaultdict(list)
        for trial in track(range(1 if size == 100 else n_trials), f"{size}% of the labels"):
            rng = np.random.default_rng([seed, size, trial])
            choices = [rows[~self.test[rows]] for rows, _ in self.words]
            drawn = [rows[draw_share(trials.senses[rows], size / 100, rng)] for rows in choices]
            shown = np.sort(np.concatenate(drawn))
            one = self._published_methods(shown)
            for name in configs:
                answers = trials.answers(recipe(name), shown, scored, np.delete(trials.rows, shown))
                one[name] = trials.accuracy(answers, scored)
            for name, value in one.items():
                figures[name].append(value)
        return figures

    def _published_methods(self, shown: np.ndarray) -> dict[str, float]:
        """Accuracies and entropies, with each word weighted by its number of test examples."""
        totals: dict[str, float] = defaultdict(float)
        for rows, rivals in self.words:
            seeds, test = self.trials.seeds(rows, shown), self.test[rows]
            answers = {"svm": rivals.svm(seeds)}
            for distance in DISTANCES:
                graph = rivals.graph(seeds, distance)
                answers[distance] = rivals.propagated(graph)
                for name in CRITERIA:
                    totals[entropy_name(name, distance)] += test.sum() * graph.entropy(name)
            for name, slots in answers.items():
                totals[name] += (slots == self.trials.slots[rows])[test].sum()
        return {name: float(total / self.test.sum()) for name, total in totals.items()}


def load(folder: Path, base: str, *, dev: bool) -> Experiment:
    train = senseval3_examples(folder, "train", base)
    if dev:
        test = [one for one in train[::3] if one.marks[0].labels != (UNASSIGNABLE,)]
        del train[::3]
    else:
        test = senseval3_examples(folder, "test", base)
    trials = Trials(Labelled.gather([*train, *test]), KeptEncoder())
    return Experiment(trials, trials.rows >= sum(len(one.marks) for one in train))


def main(
    folder: Path,
    base: str = "auto",
    configs: str = "default",
    sizes: str = "1,10,25,50,75,100",
    trials: int = 20,
    seed: int = 0,
    dev: bool = False,
) -> None:
    """With --dev, every third training example is scored, and the test set is not read."""
    name = "semi-supervised-senseval3" + "-dev" * dev
    check_plot_path(METRICS / f"{name}.png")
    experiment, names = load(folder, base, dev=dev), [one for one in configs.split(",") if one]
    results = {int(n): experiment.run(int(n), names, trials, seed) for n in sizes.split(",")}
    commonest = experiment.commonest_sense()
    save_metrics(name, {"most frequent sense": commonest, "by_size": results})
    curves = {
        method: {size: 100 * mean(figures[method]) for size, figures in results.items()}
        for method in [*PUBLISHED, *names]
    }
    rows = []
    for method, curve in curves.items():
        title = f"propagation, {method}" if method in DISTANCES else method
        rows.append([title, *(f"{score:.1f}" for score in curve.values())])
        if method in PUBLISHED and not dev:
            rows.append(["  published", *(PUBLISHED[method].get(size, "–") for size in curve)])
    for method in [*DISTANCES, *names]:
        rows.append([f"{method} − svm", *(p_text(f[method], f["svm"]) for f in results.values())])
    header = ["labelled", *(f"{size}%" for size in results)]
    print_table(f"Accuracy on {experiment.test.sum()} examples, {trials} trials", header, rows)
    print(f"Most frequent sense: {percent(commonest)} (published: {PUBLISHED_COMMONEST}).")
    print("Every sense has at least one label, so 1% means about one label a sense.\n")
    print_criteria({f"{size}%": figures for size, figures in results.items()})
    save_learning_curves(METRICS / f"{name}.png", curves, {} if dev else PUBLISHED, 100 * commonest)


if __name__ == "__main__":
    run(main)
