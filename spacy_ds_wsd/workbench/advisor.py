"""What a model makes of a pool, and which of its rows to label next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ..config.blocks import resolve
from ..config.presets import DEFAULT_VIEWS
from ..evidence.arrays import Floats, Ints
from ..evidence.masses import IGNORANCE
from ..model.answers import Answer, answers
from ..model.combiners import Learned
from ..model.decisions import Decisions
from ..model.ensemble import Policy
from ..model.model import Model
from ..model.unlisted import USUAL_SHARE
from ..sources.linear import feature_matrix
from ..training.trainer import Trainer
from ..views.features import View
from .pool import Labels, Pool
from .progress import Estimate, TermProgress, corrected, shift_of
from .selection import choose, doubt


def variety_views() -> list[View]:
    """The views in which examples count as alike, whatever sources the model has."""
    return list(resolve(DEFAULT_VIEWS).values())


@dataclass(frozen=True)
class Assessment:
    """doubts, chances, unlisted, places: one per row. Its chance is that of a right answer. Its
    place is in `decisions`, or −1 while it has no answer.

    A row has no answer until its term has a listed sense, or two labelled ones. All stays in
    arrays, as making thousands of objects in a background refit would hold up the labelling page.
    held_out: (3, labels), each one's term, its confidence when held out, and whether it was right.
    """

    doubts: Floats
    chances: Floats
    unlisted: Floats
    places: Ints
    model: Model | None
    decisions: Decisions | None = None
    held_out: Floats = field(default_factory=lambda: np.zeros((3, 0)))

    def answer(self, row: int) -> Answer | None:
        if self.model is None or self.decisions is None or self.places[row] < 0:
            return None
        senses = self.model.ensemble.inventory.senses
        return next(answers(self.decisions.take(self.places[[row]]), senses, Policy(Learned())))

    def reason(self, row: int) -> str:
        """Why a row is worth a label, in the user's words."""
        answer = self.answer(row)
        if answer is None:
            return "typical of contexts with no label yet"
        if answer.bpa[IGNORANCE] >= 0.5:
            return "may have none of these senses"
        if len(answer.probs) == 1:
            return "its one listed sense may not fit"
        first, second, *_ = answer.probs.values()
        return "a close call" if first - second < 0.5 else "unlike the labelled examples"


@dataclass(frozen=True)
class Advisor:
    """absent: the terms that were looked for and never occur."""

    pool: Pool
    trainer: Trainer
    policy: Policy
    absent: Sequence[str] = ()

    @cached_property
    def _features(self) -> Any:
        return feature_matrix(variety_views(), self.pool.whole)[0]

    @cached_property
    def untaught(self) -> Assessment:
        """With the inventory alone."""
        return self.assess(self.fit({}))

    def taught(self, labels: Labels) -> Assessment:
        """With the inventory and these labels."""
        return self.assess(self.fit(labels)) if labels else self.untaught

    def fit(self, labels: Labels) -> Model | None:
        """The model that `train` would give, or None if there is nothing to learn from."""
        labelled, contexts = self.pool.labelled(labels)
        named = any(mark.labels != (IGNORANCE,) for mark in labelled.marks)
        if not named and not any(term.senses for term in self.trainer.terms):
            return None
        return self.trainer.fit(labelled, contexts, np.arange(len(labelled)))

    def assess(self, model: Model | None) -> Assessment:
        pool = self.pool
        doubts, places = np.ones(len(pool)), np.full(len(pool), -1)
        chances, unlisted = np.zeros((2, len(pool)))
        ids = np.full(len(pool.lemmas), -1) if model is None else self._lemma_ids(model)
        known = np.flatnonzero(ids[pool.terms] >= 0)
        if model is None or not len(known):
            return Assessment(doubts, chances, unlisted, places, model)
        inventory = model.ensemble.inventory
        contexts = pool.whole.take(known).with_lemmas(inventory, ids[pool.terms[known]])
        said, _ = model.revise(contexts, model.ensemble.decide(contexts, self.policy), self.policy)
        frames = said.frames
        ranked = np.append(said.probs[np.lexsort((-said.probs, frames.rows))], 0)
        margin = ranked[frames.starts] - ranked[frames.starts + 1] * (frames.sizes > 1)
        ignorance = said.masses.discount(1 - said.unlisted).ignorance
        doubts[known] = doubt(margin, ignorance, said.conflict)
        # Every use is given some chance of an unlisted sense. Only more than that is a doubt.
        listed = np.minimum((1 - said.unlisted) / (1 - USUAL_SHARE), 1)
        chances[known] = np.where(said.withheld, said.unlisted, said.top * listed)
        places[known], unlisted[known] = np.arange(len(known)), said.unlisted
        held_out = self._held_out(model, ids)
        return Assessment(doubts, chances, unlisted, places, model, said, held_out)

    def progress(self, assessment: Assessment, labels: Labels) -> TermProgress:
        """The model has learned the labelled rows by heart, so the others speak for a term."""
        pool, is_open = self.pool, self.pool.still_open(labels)
        found = np.arange(len(pool)) >= pool.given
        unseen = found & is_open[pool.originals]
        rows = np.fromiter(labels, np.intp)

        def count(chosen: Sequence[bool]) -> Ints:
            return np.bincount(pool.terms[rows[np.flatnonzero(chosen)]], minlength=len(pool.lemmas))

        def mean(values: Floats) -> Floats:
            return pool.per_term(values * unseen) / np.maximum(pool.per_term(unseen), 1)

        given = count([bool(one) for one in labels.values()])
        terms, confidence, right = assessment.held_out
        hits, tries = (np.bincount(terms.astype(int), one, len(given)) for one in (right, None))
        now = np.where(pool.per_term(unseen), mean(assessment.chances), (hits + 1) / (tries + 2))
        before = mean(self.untaught.chances)
        before = np.where(before, before, np.where(pool.per_term(unseen), 0.5, now))
        accuracy = corrected(now, before, given.sum(), shift_of(confidence, right)[0])
        # With one sense met so far, Laplace's rule gives the chance that the next use has it too.
        answered = pool.per_term(assessment.places >= 0) > 0
        accuracy = np.where(answered, accuracy, (given > 0) * (given + 1) / (given + 2))
        none = count([IGNORANCE in one for one in labels.values()])
        return TermProgress(
            pool.per_term(found).astype(int),
            count([True] * len(labels)),
            pool.per_term(is_open).astype(int),
            accuracy,
            (none + 2 * mean(assessment.unlisted)) / (given + 2),
        )

    def estimate(self, assessment: Assessment, progress: TermProgress) -> Estimate | None:
        """For the whole text. None while the model answers nothing."""
        if assessment.decisions is None:
            return None
        before = None
        if self.untaught.decisions is not None:
            before = float(self.untaught.chances[self.pool.given :].mean())
        return progress.estimate(shift_of(*assessment.held_out[1:])[1], before)

    def rank(
        self, assessment: Assessment, labels: Labels, term: str | None = None
    ) -> Iterator[int]:
        """The open rows, best first: of all terms by their expected errors, or of one."""
        pool, is_open = self.pool, self.pool.still_open(labels)
        labelled = np.zeros(len(pool), dtype=bool)
        labelled[[row for row in labels if labels[row]]] = True

        @cache
        def choices(lemma: str) -> Iterator[int]:
            rows = pool.by_lemma[lemma]
            part = self._features[rows]
            columns, inverse = np.unique(part.indices, return_inverse=True)
            part = csr_matrix((part.data, inverse, part.indptr), (len(rows), len(columns)))
            chosen = choose(part, assessment.doubts[rows], labelled[rows], is_open[rows])
            return map(rows.item, chosen)

        if term is not None:
            return choices(term)
        turns = self.progress(assessment, labels).turns()
        return (next(choices(pool.lemmas[at])) for at, _ in turns)

    def _lemma_ids(self, model: Model) -> Ints:
        """The model's id of each of the pool's terms, or −1 if it has no answer to believe.

        A model that has met one sense is sure of it, which says nothing of the others.
        """
        inventory = model.ensemble.inventory
        listed = {term.lemma for term in self.trainer.terms if term.senses}

        def is_believed(name: str) -> bool:
            senses = inventory.senses_of(inventory.index[name])
            return name in listed or len(senses) - (IGNORANCE in senses) > 1

        names = self.pool.lemmas
        return np.array(
            [inventory.index[n] if n in inventory.index and is_believed(n) else -1 for n in names]
        )

    def _held_out(self, model: Model, ids: Ints) -> Floats:
        ensemble, held = model.ensemble, model.ensemble.held_out
        if not len(held):
            return np.zeros((3, 0))
        frames, terms = held.masses.frames, np.full(held.n_groups, -1)
        terms[ensemble.inventory.groups[ids[ids >= 0]]] = np.flatnonzero(ids >= 0)
        probs = ensemble.fusion(self.policy.combiner)(held.masses, held.groups).probs
        table = np.array(
            [terms[held.groups], frames.max(probs), frames.argmax(probs) == held.labels]
        )
        return table[:, table[0] >= 0]
