"""Every mix of glossary, labels and raw text, on four sets of terms. More should never hurt."""

import warnings
from pathlib import Path
from statistics import mean

import numpy as np

from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.evaluation.metrics import scores
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from .cosine import cosine_accuracy
from .mixes import Mix, Prepared, additions, all_mixes
from .tasks import Task, all_tasks

MOST_HARM = 0.01


def scored(data: Prepared, mix: Mix, draws: range, dev: bool) -> dict[str, float]:
    figures = []
    for draw in draws if mix.labels else draws[:1]:
        pool, test = data.pool, data.test
        if dev:
            test, pool = np.split(np.random.default_rng(0).permutation(pool), [len(pool) // 3])
        trainer, shown, raw = data.given(mix, pool, draw)
        model = trainer.fit(data.labelled, data.whole, shown, raw)
        figures.append(scores(data.grader(model, data.labelled, np.sort(test), data.whole)))
    return {key: mean(one[key] for one in figures) for key in ("accuracy", "ece", "set_coverage")}


def on_task(task: Task, config: str, dev: bool) -> dict[Mix, dict[str, float]]:
    data = Prepared(task, config)
    draws = range(1, task.draws + 1) if task.draws > 1 else range(1)
    figures = {mix: scored(data, mix, draws, dev) for mix in track(all_mixes(), task.name)}
    for mix in figures if config == "encoder" and not dev else ():
        if mix.glossary and not mix.raw:
            shown = (data.given(mix, data.pool, draw)[1] for draw in draws)
            figures[mix]["cosine"] = mean(cosine_accuracy(data, rows) for rows in shown)
    return figures


def main(glossaries: Path, senseval: Path, config: str = "default", dev: bool = False) -> None:
    """dev: score a third of each pool, and leave the tests alone. Exits with 1 if more hurts."""
    warnings.simplefilter("ignore", WsdWarning)
    results = {task.name: on_task(task, config, dev) for task in all_tasks(glossaries, senseval)}
    save_metrics(
        f"glossary-{config}" + "-dev" * dev,
        {
            name: {str(mix): one for mix, one in figures.items()}
            for name, figures in results.items()
        },
    )
    mixes = all_mixes()

    def cell(one: dict[str, float]) -> str:
        cosine = f" [{percent(one['cosine'])}]" if "cosine" in one else ""
        return f"{percent(one['accuracy'])} ({one['ece']:.3f}){cosine}"

    rows = [[str(mix), *(cell(figures[mix]) for figures in results.values())] for mix in mixes]
    print_table(f"`{config}`: accuracy (ECE) [plain cosine]", ["", *results], rows)
    worst = {
        name: min(
            (one[more]["accuracy"] - one[less]["accuracy"], less, more)
            for less, more in additions(mixes)
        )
        for name, one in results.items()
    }
    rows = [
        [name, f"{100 * change:+.1f}", less, more] for name, (change, less, more) in worst.items()
    ]
    print_table("The worst addition", ["", "points", "from", "to"], rows)
    if min(change for change, _, _ in worst.values()) < -MOST_HARM:
        raise SystemExit(1)


if __name__ == "__main__":
    run(main)
