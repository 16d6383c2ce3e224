"""How many labels `suggest` saves, with gold labels standing in for the user.

Each trial holds out a third of a word's examples. The rest are the raw text, from which
`suggest` picks batches from zero labels on, and from which the rival draws at random.
"""

import time
from collections.abc import Sequence
from itertools import islice
from typing import Annotated

import numpy as np
from spacy.language import Language
from typer import Option

from spacy_ds_wsd.cli.options import chosen_base
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.model.model import Model
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.workbench.advisor import Advisor
from spacy_ds_wsd.workbench.pool import Pool

from ..common import FOUR_WORDS, read_senseval_word, run, save_metrics

BATCH = 20  # the default of `suggest`
SIZES = range(BATCH, 201, BATCH)
TEST_FOLDS = 3


class Word:
    """One word's examples, prepared once for all trials."""

    def __init__(self, nlp: Language, word: str) -> None:
        self.data = CrossValidation(nlp, read_senseval_word(word), retag=True)

    def trial(self, seed: int) -> dict[str, list[float]]:
        """The held-out accuracy at each of `SIZES`, by the way the labels were chosen.

        estimate: what the labelling page would show for the suggested labels.
        """
        data = self.data
        held_out = data.folds(TEST_FOLDS, seed) == 0
        raw, test = np.flatnonzero(~held_out), np.flatnonzero(held_out)
        gold = [data.labelled.marks[row].labels for row in raw]
        hidden = Pool(data.labelled, data.whole).labelled(dict.fromkeys(raw.tolist(), ("?",)))
        advisor = Advisor(Pool(*hidden), data.trainer, data.grader.policy)

        def fit(rows: Sequence[int]) -> Model | None:
            return advisor.fit({row: gold[row] for row in rows})

        def accuracy(model: Model | None) -> float:
            assert model is not None
            grades = data.grader(model, data.labelled, test, data.whole)
            return sum(grade.right for grade in grades) / len(grades)

        # Random labels are spared the duplicates too.
        order = np.random.default_rng(seed).permutation(np.flatnonzero(advisor.pool.still_open(())))
        random = [accuracy(fit(order[:size].tolist())) for size in SIZES]
        suggested, estimated = [], []
        labels: dict[int, tuple[str, ...]] = {}
        assessment = advisor.assess(None)
        for _ in SIZES:
            labels |= {row: gold[row] for row in islice(advisor.rank(assessment, labels), BATCH)}
            model = advisor.fit(labels)
            assessment = advisor.assess(model)
            suggested.append(accuracy(model))
            # A model that has met one sense gives no estimate.
            estimate = advisor.estimate(assessment, advisor.progress(assessment, labels))
            estimated.append(estimate.accuracy if estimate else np.nan)
        return {"random": random, "suggest": suggested, "estimate": estimated}


def labels_to_reach(accuracy: float, curve: Sequence[float]) -> str:
    """The first size at which a curve reaches an accuracy."""
    return next((str(n) for n, one in zip(SIZES, curve) if one >= accuracy), f"over {SIZES[-1]}")


def main(
    trials: Annotated[int, Option(min=1)] = 20,
    words: str = ",".join(FOUR_WORDS),
    base: str = "blank:en",
    config: str = "default",
) -> None:
    """The settings of `suggest` were chosen on interest and line."""
    started = time.process_time()
    nlp = new_pipeline(chosen_base(base), config)
    curves = {}
    for name in words.split(","):
        word = Word(nlp, name)
        runs = [word.trial(seed) for seed in track(range(trials), name)]
        curves[name] = {way: np.nanmean([one[way] for one in runs], 0).tolist() for way in runs[0]}
    curves["mean"] = {
        way: np.mean([one[way] for one in curves.values()], 0).tolist()
        for way in ("random", "suggest", "estimate")
    }
    print_table(
        f"Held-out accuracy by number of labels, mean of {trials} trial(s)",
        ["", *map(str, SIZES), f"labels to match {SIZES[-1]} random"],
        (
            [
                f"{name}, {way}",
                *map(percent, curve),
                "" if way == "estimate" else labels_to_reach(ways["random"][-1], curve),
            ]
            for name, ways in curves.items()
            for way, curve in ways.items()
        ),
    )
    print(f"{time.process_time() - started:.0f} s of CPU time")
    save_metrics("suggest", curves)


if __name__ == "__main__":
    run(main)
