"""Every mix of glossary, labels and raw text, on four sets of terms. More should never hurt."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.evaluation.metrics import scores
from spacy_ds_wsd.progress import track
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from .cosine import cosines
from .mixes import PADDED_SENSES, Mix, Prepared, additions, all_mixes
from .tasks import Task, all_tasks

MOST_HARM = 0.01


Figures = dict[Mix, dict[str, float]]


def scored(data: Prepared, mix: Mix, draws: range) -> dict[str, float]:
    """Accuracy is that of the best listed sense, but for the senses that a variant omits."""
    figures = []
    for draw in draws if mix.labels else draws[:1]:
        figures.append(scores([one for one in data.grades(mix, draw) if data.lists(one.row)]))
        if mix.glossary and not mix.raw:
            figures[-1]["cosine"] = cosines(data, data.given(mix, data.pool, draw)[1])[1].mean()
    keys = figures[0].keys() & {"accuracy", "ece", "set_coverage", "cosine"}
    return {key: mean(float(one[key]) for one in figures) for key in keys}


def on_task(task: Task, config: str, dev: bool) -> Iterator[tuple[str, Figures]]:
    """The task as it is. Then, for acronyms, with senses missing and with senses to spare."""
    data = Prepared(task, config).for_development() if dev else Prepared(task, config)
    draws = range(1, task.draws + 1) if task.draws > 1 else range(1)
    yield task.name, {mix: scored(data, mix, draws) for mix in track(all_mixes(), task.name)}
    variants = data.incomplete(0.4), data.padded(PADDED_SENSES)
    for other in {"science": variants, "wikipedia": variants[:1]}.get(task.name, ()):
        mixes = [mix for mix in all_mixes() if mix.glossary]
        yield other.name, {mix: scored(other, mix, draws) for mix in track(mixes, other.name)}


def main(glossaries: Path, senseval: Path, config: str = "default", dev: bool = False) -> None:
    """dev: score a third of each pool, and leave the tests alone. Exits with 1 if more hurts."""
    warnings.simplefilter("ignore", WsdWarning)
    tasks = all_tasks(glossaries, senseval)
    results = dict(pair for task in tasks for pair in on_task(task, config, dev))
    metrics = {name: {str(mix): x for mix, x in one.items()} for name, one in results.items()}
    save_metrics(f"glossary-{config}" + "-dev" * dev, metrics)

    def cell(one: dict[str, float]) -> str:
        cosine = f" [{percent(one['cosine'])}]" if "cosine" in one else ""
        return f"{percent(one['accuracy'])} ({one['ece']:.3f}){cosine}"

    names = [task.name for task in tasks]
    rows = [[str(mix), *(cell(results[name][mix]) for name in names)] for mix in all_mixes()]
    print_table(f"`{config}`: accuracy (ECE) [plain cosine]", ["", *names], rows)
    worst = {
        name: min(
            (one[more]["accuracy"] - one[less]["accuracy"], less, more)
            for less, more in additions(list(one))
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
