"""What each source is worth: leave it out, fit the others' trust again, and score the pools.

No test set is read. With few labels, trust is fitted as for the named configs. With all of a pool's
labels it is fitted on the scored examples, as the combiner would be.
"""

import warnings
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from recipes.trust.build import fitted_sources, listed_cases
from recipes.trust.cases import Case, cases_of, kept
from recipes.trust.tasks import fitting_tasks
from recipes.trust.trust import fit_table, fused
from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.evaluation.metrics import ece
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.report.scores import print_table
from spacy_ds_wsd.sources.base import Source

from .common import run, save_metrics
from .glossary.mixes import Mix, Prepared, all_mixes
from .glossary.tasks import Task, all_tasks

ALL_LABELS = Mix(False, 1000, False)
LEAST_POINTS, LEAST_ECE = 0.3, 0.01


def graded(
    sources: Mapping[str, Source], cases: Sequence[Case], table: Floats
) -> dict[str, Floats]:
    """By set of terms and mix: the accuracy in points, and the ECE."""
    found = defaultdict(list)
    for case in cases:
        frames, probs = case.contexts.frames, fused(sources, case, table)
        right = case.right[frames.starts + frames.argmax(probs)]
        found[f"{case.task}: {case.mix}"].append([frames.max(probs), right])
    pairs = {name: np.hstack(parts) for name, parts in found.items()}
    return {name: np.array([100 * one[1].mean(), ece(*one)]) for name, one in pairs.items()}


def main(glossaries: Path, senseval: Path, text: Path, config: str = "default") -> None:
    """Exits with 1 if a source is nowhere worth its place."""
    warnings.simplefilter("ignore", WsdWarning)

    def make(task: Task, base: str, mixes: list[Mix]) -> list[Case]:
        return list(cases_of(Prepared(task, "encoder", base), mixes, 3))

    tasks, fitting = all_tasks(glossaries, senseval), listed_cases(fitting_tasks(glossaries, text))
    few = [
        c for t in tasks for c in kept(f"dev {t.name}", partial(make, t, "blank:en", all_mixes()))
    ]
    full = [
        kept(f"dev {task.name}, tagged", partial(make, task, "en_core_web_sm", [ALL_LABELS]))
        for task in tasks[2:]
    ]
    every = fitted_sources(config)
    start = fit_table(every, fitting)

    def figures(without: str | None) -> dict[str, Floats]:
        sources = {name: one for name, one in every.items() if name != without}
        rows = start[[name != without for name in every]]
        found = graded(sources, few, fit_table(sources, fitting, rows))
        for cases in full:
            found |= graded(sources, cases, fit_table(sources, cases))
        return found

    base, worth = figures(None), {}
    for name in track(list(every), "Leaving out"):
        lost = {place: (base[place] - one) * [1, -1] for place, one in figures(name).items()}
        points, calibration = np.transpose(list(lost.values()))
        worth[name] = points.mean(), points.max(), list(lost)[points.argmax()], calibration.max()
    rows = [[n, f"{a:.2f}", f"{b:.2f}", where, f"{c:.3f}"] for n, (a, b, where, c) in worth.items()]
    print_table(f"What `{config}` loses without", ["", "mean", "most", "where", "most ECE"], rows)
    save_metrics(f"ablation-{config}", worth)
    if any(most < LEAST_POINTS and error < LEAST_ECE for _, most, _, error in worth.values()):
        raise SystemExit(1)


if __name__ == "__main__":
    run(main)
