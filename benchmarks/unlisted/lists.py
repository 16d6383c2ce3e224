"""Saying "none of these" with glossaries that are incomplete, complete and padded."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score, roc_curve

from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.evaluation.grading import Grade
from spacy_ds_wsd.evaluation.metrics import scores
from spacy_ds_wsd.evidence.masses import IGNORANCE
from spacy_ds_wsd.report.scores import print_table

from ..common import run, save_metrics
from ..glossary.cosine import cosines
from ..glossary.mixes import PADDED_SENSES, Mix, Prepared
from ..glossary.tasks import all_tasks

TURNS = 5  # a term's first senses, of which each is the listed one in turn

Figures = dict[str, float]


def one_sense(data: Prepared, mix: Mix) -> Figures:
    sizes = {term.lemma: len(term.senses) for term in data.trainer.terms}
    grades: list[Grade] = []
    plain: list[float] = []
    for turn in range(TURNS):
        listing = data.incomplete(1, turn)
        listing.test = data.test[[sizes[data.lemma(row)] > turn for row in data.test]]
        grades += listing.grades(mix)
        plain += cosines(listing, listing.given(mix, data.pool)[1])[0].tolist()
    answers = [grade.answer for grade in grades if grade.answer]
    unlisted = [one.best not in grade.gold for one, grade in zip(answers, grades, strict=True)]
    wrong, found, _ = roc_curve(unlisted, np.negative(plain))
    return {
        "AUROC": roc_auc_score(unlisted, [one.bpa[IGNORANCE] for one in answers]),
        "balanced": balanced_accuracy_score(unlisted, [grade.withheld for grade in grades]),
        "right answers withheld": scores(grades)["withheld"],
        "ECE": scores(grades)["ece"],
        "cosine's AUROC": roc_auc_score(unlisted, np.negative(plain)),
        "cosine's best balanced": (1 + (found - wrong).max()) / 2,
    }


def listed(data: Prepared, mix: Mix) -> Figures:
    """Where every right sense is listed. A withheld answer is a wrong one."""
    grades = data.grades(mix)
    figures = scores(grades)
    plain = cosines(data, data.given(mix, data.pool)[1])[1].mean() if mix.glossary else np.nan
    return {
        "accuracy": np.mean([grade.right and not grade.withheld for grade in grades]).item(),
        "right answers withheld": figures["withheld"],
        "ECE": figures["ece"],
        "cosine's accuracy": plain,
    }


def main(glossaries: Path, senseval: Path, config: str = "default", dev: bool = False) -> None:
    """dev: score a third of each pool, and leave the tests alone."""
    warnings.simplefilter("ignore", WsdWarning)
    sets = [Prepared(task, config) for task in all_tasks(glossaries, senseval)]
    sets = [data.for_development() for data in sets] if dev else sets
    acronyms, padded = sets[:2], sets[0].padded(PADDED_SENSES)

    def mixes(labels: Sequence[int], raws: Sequence[bool] = (False, True)) -> list[Mix]:
        return [Mix(True, count, raw) for count in labels for raw in raws]

    complete = [*mixes((0, 1, 5)), Mix(False, 1, False), Mix(False, 5, False)]
    tables = {
        "One sense listed": [(one_sense, data, mix) for data in acronyms for mix in mixes([0])],
        "Complete": [(listed, data, mix) for data in sets for mix in complete],
        "Complete, with one sense a term": [
            (listed, data.padded(1), mix) for data in acronyms for mix in mixes((0, 1))
        ],
        "Padded": [(listed, padded, mix) for mix in mixes([1])],
    }
    metrics = {}
    for title, rows in tables.items():
        metrics[title] = table = {f"{data.name}: {mix}": f(data, mix) for f, data, mix in rows}
        cells = [[name, *(f"{x:.3f}" for x in one.values())] for name, one in table.items()]
        print_table(f"{title}, `{config}`", ["", *next(iter(table.values()))], cells)
    save_metrics(f"unlisted-{config}" + "-dev" * dev, metrics)


if __name__ == "__main__":
    run(main)
