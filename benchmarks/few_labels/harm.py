"""What unlabelled text does to accuracy on examples that training never saw."""

from collections import defaultdict
from statistics import mean

import numpy as np

from spacy_ds_wsd.evaluation.few_labels import draw_per_sense
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.training.folds import assign_folds, text_ids

from ..common import FOUR_WORDS, run, save_metrics
from .criteria import Figures
from .data import KeptEncoder, recipe, word_examples
from .trials import Trials

FOLDS = 4
PER_SENSE = (5, 15, 50)


def experiment(word: str, base: str, config: str, n_trials: int, seed: int) -> dict[int, Figures]:
    """The trials take turns over the folds. The held-out one is not even unlabelled text."""
    trials = Trials(word_examples(word, base), KeptEncoder())
    folds = assign_folds(trials.senses, text_ids(trials.whole), FOLDS, seed)
    results: dict = {count: defaultdict(list) for count in PER_SENSE}
    for trial in track(range(n_trials), word):
        held_out = np.flatnonzero(folds == trial % FOLDS)
        rows = np.delete(trials.rows, held_out)
        for count, figures in results.items():
            rng = np.random.default_rng([seed, count, trial])
            drawn = draw_per_sense(trials.senses[rows], count, rng)
            for name, unlabelled in {"without": None, "with": np.delete(rows, drawn)}.items():
                answers = trials.answers(recipe(config), rows[drawn], held_out, unlabelled)
                figures[name].append(trials.accuracy(answers, held_out))
    return results


def main(
    base: str = "auto",
    config: str = "default",
    words: str = ",".join(FOUR_WORDS),
    trials: int = 20,
    seed: int = 0,
) -> None:
    """Train with and without the unlabelled examples, on the same labels."""
    results = {word: experiment(word, base, config, trials, seed) for word in words.split(",")}
    save_metrics(f"semi-supervised-harm-{config}", results)

    def cell(figures: Figures) -> str:
        before, after = mean(figures["without"]), mean(figures["with"])
        return f"{percent(before)} → {percent(after)} ({100 * (after - before):+.1f})"

    print_table(
        f"Held-out accuracy of `{config}` without → with unlabelled text, {trials} trials",
        ["labels a sense", *map(str, PER_SENSE)],
        ([word, *map(cell, by_count.values())] for word, by_count in results.items()),
    )


if __name__ == "__main__":
    run(main)
