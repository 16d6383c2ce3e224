"""A glossary and raw text, labelled through `suggest --ask` by a simulated model, and then trained.

The simulated model knows the pool's labels, and errs at random. It has no opinion of occurrences
that the pool leaves unlabelled, though they count as questions.
"""

import random
import tempfile
import warnings
from itertools import islice
from pathlib import Path
from statistics import mean

from spacy_ds_wsd import WsdWarning, train
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evaluation.protocols import evaluate
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.outputs import OutputFile
from spacy_ds_wsd.pipeline.consulting import Consultant
from spacy_ds_wsd.plugins import Question
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.workbench.preparing import prepare
from spacy_ds_wsd.workbench.suggestions import asked_labels, write_suggestions

from ..common import run, save_metrics
from ..glossary.tasks import acronyms


def main(glossary: Path, right: float = 0.9, dev: bool = False) -> None:
    """dev: score a fifth of the pool, and ask about the rest."""
    warnings.simplefilter("ignore", WsdWarning)
    task, rng = acronyms(glossary), random.Random(0)
    test = task.pool[::5] if dev else task.test
    pool = [one for at, one in enumerate(task.pool) if at % 5 or not dev]
    gold = {(one.text, one.marks[0].lemma): one.marks[0].labels[0] for one in pool}

    def simulated(questions: list[Question]) -> list[str | None]:
        truths = [gold.get((one.span.doc.text, one.lemma)) for one in questions]
        wrongs = [[*one.senses.keys() - {truth}] for one, truth in zip(questions, truths)]
        return [
            truth and (truth if rng.random() < right else rng.choice(sorted(wrong) or ["*"]))
            for truth, wrong in zip(truths, wrongs)
        ]

    texts = list(dict.fromkeys(one.text for one in pool))
    advisor, _ = prepare(new_pipeline("blank:en"), map(Record, texts), terms=task.terms)
    advice, figures = advisor.untaught, {}
    for size in (0, 200, 500, 2000):
        rows = list(islice(advisor.rank(advice, {}), size))
        said = asked_labels(Consultant(simulated), advice.model, advisor.pool, rows) if size else {}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "labels.jsonl")
            write_suggestions(
                *(advisor.pool, advice, list(said), OutputFile(path)),
                table=False,
                labels=said,
                labeller="simulated",
            )
            figures[size] = {"answered": len(said)}
            for name, raw in {"labels": None, "and raw text": texts}.items():
                nlp = train([path] if said else [], inventory=task.terms, unlabelled=raw)
                figures[size][name] = mean(one.right for one in evaluate(nlp, test, retag=True))
    print_table(
        f"{task.name}, with a labeller that is right {right:.0%} of the time",
        ["questions", *figures[0]],
        (
            [size, n, *map(percent, rest)]
            for size, one in figures.items()
            for n, *rest in [one.values()]
        ),
    )
    save_metrics(f"labeller-{task.name}" + "-dev" * dev, figures)


if __name__ == "__main__":
    run(main)
