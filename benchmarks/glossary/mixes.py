"""Training on one set of terms with each mix of glossary, labels and raw text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from spacy_ds_wsd.evaluation.grading import Grade
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.lexicon.glossary import Term
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.training.folds import link
from spacy_ds_wsd.training.trainer import Trainer

from ..vector_cache import remember_vectors
from .tasks import Task

PADDED_SENSES = 30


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
    """A task's pool and test, tokenised by the base and encoded once.

    natural: whether labels come as the text does, and not evenly by sense.
    """

    def __init__(self, task: Task, config: str, base: str = "blank:en") -> None:
        nlp = new_pipeline(base, config)
        super().__init__(nlp, [*task.pool, *task.test], retag=True, terms=task.terms)
        self.pool, self.test = np.split(np.arange(len(self.labelled)), [len(task.pool)])
        self.name, self.natural = task.name, False
        self._omitted: set[tuple[str | None, str]] = set()
        remember_vectors(self)

    def parts(self, count: int) -> Ints:
        """Each pool row's part. A document stays in one."""
        documents = link([self.labelled.records[row].group for row in self.pool])
        return np.random.default_rng(0).integers(count, size=len(self.pool))[documents]

    def lemma(self, row: int) -> str:
        return str(self.labelled.marks[row].lemma)

    def lists(self, row: int) -> bool:
        return self._senses(np.array([row]))[0] not in self._omitted

    def grades(self, mix: Mix, draw: int = 0) -> list[Grade]:
        """Of the test, after training on the pool."""
        trainer, shown, raw = self.given(mix, self.pool, draw)
        model = trainer.fit(self.labelled, self.whole, shown, raw)
        return self.grader(model, self.labelled, self.test, self.whole)

    def for_development(self) -> "Prepared":
        """A third of the pool takes the place of the test."""
        other, held = copy(self), self.parts(3) == 0
        other.pool, other.test = self.pool[~held], self.pool[held]
        return other

    def as_text_comes(self) -> "Prepared":
        """Each term gets as many labels as before, from random examples."""
        other = self._variant("natural labels", self.trainer.terms)
        other.natural = True
        return other

    def skewed(self) -> "Prepared":
        """The pool keeps to each term's first senses: a sense's share falls as 1 / rank³."""
        senses = self._senses(self.pool)
        ranked, chances = defaultdict(list), {}
        for sense, count in Counter(senses).most_common():
            (rivals := ranked[sense[0]]).append(count)
            chances[sense] = max(rivals[0] / len(rivals) ** 3, 3) / count
        other = self._variant("skewed", self.trainer.terms)
        drawn = np.random.default_rng(0).random(len(senses))
        other.pool = self.pool[drawn < [chances[sense] for sense in senses]]
        return other

    def incomplete(self, omitted: float, turn: int | None = None) -> "Prepared":
        """Each term lists one sense, and omits each other one with this chance.

        That sense is the one whose turn it is, or a random one. An omitted sense gets no label,
        but stays in the raw text and the test.
        """
        random, terms = np.random.default_rng(0), []
        for term in self.trainer.terms:
            stays = random.random(len(term.senses)) >= omitted
            stays[random.integers(len(stays)) if turn is None else turn % len(stays)] = True
            terms.append(replace(term, senses=tuple(compress(term.senses, stays))))
        other = self._variant("one sense" if omitted == 1 else "incomplete", terms)
        listed = {(term.lemma, one.label) for term in terms for one in term.senses}
        other._omitted = set(self._senses(np.arange(len(self.labelled)))) - listed
        return other

    def padded(self, size: int, n_terms: int | None = None) -> "Prepared":
        """The text has each term's commonest sense alone, and others fill its list to this size."""
        random, terms = np.random.default_rng(0), []
        strangers = list({one.label: one for t in self.trainer.terms for one in t.senses}.values())
        counts = Counter(self._senses(np.arange(len(self.labelled)))).most_common()
        lemmas = {term.lemma for term in self.trainer.terms[:n_terms]}
        commonest = {lemma: (lemma, sense) for (lemma, sense), _ in counts[::-1] if lemma in lemmas}
        for term in self.trainer.terms[:n_terms]:
            own = sorted(
                term.senses, key=lambda one: (term.lemma, one.label) != commonest.get(term.lemma)
            )
            drawn = (strangers[at] for at in random.permutation(len(strangers))[:size])
            senses = {one.label: one for one in (*own, *drawn)}
            terms.append(replace(term, senses=tuple(senses.values())[:size]))
        other = self._variant("padded" if size > 1 else "commonest sense", terms)
        other.pool, other.test = (
            rows[[commonest.get(pair[0]) == pair for pair in self._senses(rows)]]
            for rows in (self.pool, self.test)
        )
        return other

    def _variant(self, name: str, terms: Sequence[Term]) -> "Prepared":
        other = copy(self)
        other.name, other.trainer = f"{self.name}, {name}", replace(self.trainer, terms=terms)
        return other

    def _senses(self, rows: Ints) -> list[tuple[str | None, str]]:
        return [(mark.lemma, mark.labels[0]) for mark in (self.labelled.marks[at] for at in rows)]

    def given(self, mix: Mix, rows: Ints, draw: int = 0) -> tuple[Trainer, Ints, Ints | None]:
        """The trainer, and of some rows those that keep their label and those that are raw text.

        Draw 0 labels the first rows of each sense, and the others random ones.
        """
        rows = np.random.default_rng(draw).permutation(rows) if draw else rows
        sizes = {term.lemma: len(term.senses) for term in self.trainer.terms}
        seen: Counter[object] = Counter()
        first = np.zeros(len(rows), dtype=bool)
        for at, sense in enumerate(self._senses(rows)):
            kind, most = (sense[0], sizes.get(sense[0], 1)) if self.natural else (sense, 1)
            seen[kind] += 1
            first[at] = seen[kind] <= mix.labels * most and sense not in self._omitted
        trainer = self.trainer if mix.glossary else replace(self.trainer, terms=())
        return trainer, np.sort(rows[first]), np.sort(rows[~first]) if mix.raw else None
