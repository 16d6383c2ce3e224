"""Training on one set of terms with each mix of glossary, labels and raw text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.training.trainer import Trainer

from ..vector_cache import remember_vectors
from .tasks import Task


class Mix(NamedTuple):
    glossary: bool
    labels: int  # of each sense
    raw: bool

    def __str__(self) -> str:
        parts = ["glossary"] * self.glossary + [f"{self.labels} a sense"] * bool(self.labels)
        return " + ".join(parts + ["raw text"] * self.raw)


def all_mixes(labels: Sequence[int] = (0, 1, 5)) -> list[Mix]:
    mixes = map(Mix._make, product((False, True), labels, (False, True)))
    return [mix for mix in mixes if mix.glossary or mix.labels]


def additions(mixes: Sequence[Mix]) -> Iterator[tuple[Mix, Mix]]:
    """Each two mixes of which the second has all that the first has, and more."""
    for less, more in product(mixes, mixes):
        if less != more and all(a <= b for a, b in zip(less, more)):
            yield less, more


class Prepared(CrossValidation):
    """A task's pool and test, tokenised by the base and encoded once."""

    def __init__(self, task: Task, config: str, base: str = "blank:en") -> None:
        nlp = new_pipeline(base, config)
        super().__init__(nlp, [*task.pool, *task.test], retag=True, terms=task.terms)
        self.pool, self.test = np.split(np.arange(len(self.labelled)), [len(task.pool)])
        self._without_glossary = replace(self.trainer, terms=())
        remember_vectors(self.whole)
        remember_vectors(self.trainer.descriptions.contexts)

    def given(self, mix: Mix, rows: Ints, draw: int = 0) -> tuple[Trainer, Ints, Ints | None]:
        """The trainer, and of some rows those that keep their label and those that are raw text.

        Draw 0 labels the first rows of each sense, and the others random ones.
        """
        rows = np.random.default_rng(draw).permutation(rows) if draw else rows
        seen: Counter[tuple[str | None, str]] = Counter()
        first = np.zeros(len(rows), dtype=bool)
        for at, mark in enumerate(self.labelled.marks[row] for row in rows):
            seen[mark.lemma, mark.labels[0]] += 1
            first[at] = seen[mark.lemma, mark.labels[0]] <= mix.labels
        trainer = self.trainer if mix.glossary else self._without_glossary
        return trainer, np.sort(rows[first]), np.sort(rows[~first]) if mix.raw else None
