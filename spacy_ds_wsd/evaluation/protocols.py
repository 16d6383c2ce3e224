"""Scoring a trained pipeline on test data, and an untrained one by cross-validation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from spacy.language import Language

from ..corpora.records import Mark, Record, reviewed
from ..errors import DataError
from ..evidence.arrays import Ints
from ..finders.terms import Terms
from ..lexicon.glossary import Term
from ..loading import component_of
from ..model.combiners import Combiner
from ..model.model import Model
from ..pipeline.finding import Chain
from ..progress import track
from ..training.folds import assign_folds, link, text_ids
from ..training.labelled import Labelled
from ..training.upstream import Upstream
from ..views.contexts import Contexts
from .grading import Grade, Grader


def evaluate(nlp: Language, records: Iterable[Record], *, retag: bool = False) -> list[Grade]:
    """Judge the targets that the data marks."""
    wsd = component_of(nlp)
    prepared = Upstream(nlp, wsd.name, wsd.attrs).prepare(records, retag=retag)
    labelled = Labelled.gather(prepared, wsd.attrs)
    if not len(labelled):
        raise DataError("The data has no labels to score against. Is its key file missing (--key)?")
    grader = Grader(wsd.policy, wsd.min_confidence, consulting=wsd.consulting)
    rows = np.arange(len(labelled))
    grades: dict[int, Grade] = {}
    chain = wsd.chain
    for model in chain.models:
        if model is chain.general and not chain.everywhere:
            rows = np.array([row for row in rows.tolist() if grades[row].withheld], dtype=np.intp)
        for grade in grader(model, labelled, rows):
            if grade.answer is not None or grade.row not in grades:
                grades[grade.row] = grade
        left = (row for row in rows.tolist() if _is_left(grades[row], model, chain))
        rows = np.array(list(left), dtype=np.intp)
    return list(grades.values())


def _is_left(grade: Grade, model: Model, chain: Chain) -> bool:
    """For the next model: an unknown target, or a withheld one whose label is none of ours."""
    if grade.answer is None:
        return True
    inventory = model.ensemble.inventory
    if not grade.withheld or grade.right or grade.answer.probs.keys() & grade.gold:
        return False
    if grade.answer.best not in inventory.senses[grade.answer.sense_id : grade.answer.sense_id + 1]:
        return True  # an earlier model's, which handed it on
    return bool(chain.hands_on(model, inventory.frames.rows[[grade.answer.sense_id]]))


def answer_marks(nlp: Language, records: Sequence[Record]) -> list[tuple[Mark, str]]:
    """The marks that the pipeline answers, labelled or not, each with its sense key or label."""
    asked = [replace(r, marks=[replace(m, labels=("?",)) for m in r.marks]) for r in records]
    marks = [mark for record in records for mark in record.marks]
    grades = evaluate(nlp, asked) if marks else []
    return [
        (mark, one.key or one.sense)
        for mark, one in zip(marks, grades)
        if one.sense and not one.withheld
    ]


class CrossValidation:
    """Labelled data, read and tagged once, on which a pipeline's recipe is trained many times."""

    def __init__(
        self,
        nlp: Language,
        records: Iterable[Record],
        *,
        retag: bool = False,
        terms: Sequence[Term] = (),
        combiners: Mapping[str, Combiner] | None = None,
    ) -> None:
        wsd = component_of(nlp)
        self.trainer = wsd.settings.trainer(nlp, terms)
        marked = [one for one in reviewed(records) if any(mark.labels for mark in one.marks)]
        named = all(mark.lemma for record in marked for mark in record.marks)
        attrs = self.trainer.attrs if named else (*self.trainer.attrs, *Terms.attrs)
        self.upstream = Upstream(nlp, wsd.name, attrs)
        self.labelled = self.trainer.gather(self.upstream.prepare(marked, retag=retag))
        self.whole: Contexts = self.labelled.contexts(self.trainer.encoder)
        self.grader = Grader(wsd.policy, wsd.min_confidence, combiners or {})

    def folds(self, n_folds: int, seed: int) -> Ints:
        """Each row's fold. One document's examples, and duplicates, share theirs."""
        labelled = self.labelled
        documents = [record.group for record in labelled.records]
        groups = (
            link(text_ids(self.whole).tolist(), documents) if len(labelled) else np.zeros(0, int)
        )
        if len(np.unique(groups)) < 2:
            raise DataError(
                "Cross-validation needs labels in at least two documents, as it keeps each "
                "document in one fold."
            )
        senses = link([(mark.lemma, mark.labels[0]) for mark in labelled.marks])
        return assign_folds(senses, groups, min(n_folds, len(labelled)), seed)

    def split(self, train: Ints, test: Ints) -> list[Grade]:
        model = self.trainer.fit(self.labelled, self.whole, train)
        return self.grader(model, self.labelled, test, self.whole)

    def run(self, n_folds: int = 10, seed: int = 0) -> list[Grade]:
        """Every row's grade."""
        folds = self.folds(n_folds, seed)
        grades = []
        for fold in track(np.unique(folds).tolist(), "Cross-validating"):
            grades += self.split(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold))
        return sorted(grades, key=lambda grade: grade.row)
