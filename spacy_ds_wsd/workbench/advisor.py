"""What a model makes of a pool, and which of its rows to label next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..config.blocks import resolve
from ..config.presets import DEFAULT_VIEWS
from ..evidence.arrays import Floats, Ints
from ..evidence.masses import IGNORANCE
from ..model.answers import Answer, answers
from ..model.combiners import Learned
from ..model.decisions import Decisions
from ..model.ensemble import Policy
from ..model.model import Model
from ..sources.linear import feature_matrix
from ..training.trainer import Trainer
from ..views.features import View
from .pool import Labels, Pool
from .selection import choose, doubt


def variety_views() -> list[View]:
    """The views in which examples count as alike, whatever sources the model has."""
    return list(resolve(DEFAULT_VIEWS).values())


@dataclass(frozen=True)
class Assessment:
    """doubts, places: one per row. Its place is in `decisions`, or −1 while it has no answer.

    A row has no answer until two senses of its term are known. All stays in arrays, as making
    thousands of objects in a background refit would hold up the labelling page.
    """

    doubts: Floats
    places: Ints
    decisions: Decisions | None = None
    senses: Sequence[str] = ()

    def answer(self, row: int) -> Answer | None:
        if self.decisions is None or self.places[row] < 0:
            return None
        return next(
            answers(self.decisions.take(self.places[[row]]), self.senses, Policy(Learned()))
        )

    def reason(self, row: int) -> str:
        """Why a row is worth a label, in the user's words."""
        answer = self.answer(row)
        if answer is None:
            return "typical of contexts with no label yet"
        if answer.bpa[IGNORANCE] >= 0.5:
            return "may have none of these senses"
        first, second = list(answer.probs.values())[:2]
        return "a close call" if first - second < 0.5 else "unlike the labelled examples"


@dataclass(frozen=True)
class Advisor:
    pool: Pool
    trainer: Trainer
    policy: Policy

    @cached_property
    def _features(self) -> dict[str, Any]:
        matrix, _ = feature_matrix(variety_views(), self.pool.whole)
        parts = {lemma: matrix[rows] for lemma, rows in self.pool.by_lemma.items()}
        return {lemma: part[:, np.unique(part.indices)] for lemma, part in parts.items()}

    def fit(self, labels: Labels) -> Model | None:
        """The model that `train` would give, or None if there is nothing to learn from."""
        labelled, contexts = self.pool.labelled(labels)
        senses = (sense for term in self.trainer.terms for sense in term.senses)
        named = any(mark.labels != (IGNORANCE,) for mark in labelled.marks)
        if not named and not any(sense.definition or sense.cues for sense in senses):
            return None
        return self.trainer.fit(labelled, contexts, np.arange(len(labelled)))

    def assess(self, model: Model | None) -> Assessment:
        pool = self.pool
        doubts, places = np.ones(len(pool)), np.full(len(pool), -1)
        if model is None:
            return Assessment(doubts, places)
        inventory = model.ensemble.inventory
        lemmas = np.full(len(pool), -1)
        for name, rows in pool.by_lemma.items():
            # A model that has met one sense is sure of it, which says nothing of the others.
            if (
                name in inventory.index
                and len({*inventory.senses_of(inventory.index[name])} - {IGNORANCE}) > 1
            ):
                lemmas[rows] = inventory.index[name]
        known = np.flatnonzero(lemmas >= 0)
        if not len(known):
            return Assessment(doubts, places)
        contexts = pool.whole.take(known).with_lemmas(inventory, lemmas[known])
        decisions = model.listed_only(contexts, model.ensemble.decide(contexts, self.policy))
        frames = decisions.frames
        ranked = decisions.probs[np.lexsort((-decisions.probs, frames.rows))]
        margin = ranked[frames.starts] - ranked[frames.starts + 1]
        ignorance = decisions.masses.discount(1 - decisions.unlisted).ignorance
        doubts[known] = doubt(margin, ignorance, decisions.conflict)
        places[known] = np.arange(len(known))
        return Assessment(doubts, places, decisions, inventory.senses)

    def estimates(
        self, model: Model | None, assessment: Assessment, labels: Labels
    ) -> dict[str, float]:
        """Each term's expected accuracy on text like the pool. `model` was fitted on `labels`.

        An open row counts with its confidence, and a labelled one with whether it was answered
        rightly when held out. Either alone misleads, as the hard rows are the ones labelled.
        """
        if model is None or assessment.decisions is None:
            return {}
        ensemble, decisions = model.ensemble, assessment.decisions
        confidence = decisions.frames.max(decisions.probs)
        held, inventory = ensemble.held_out, ensemble.inventory
        right = np.zeros(0, dtype=bool)
        if len(held):
            verdict = ensemble.fusion(self.policy.combiner)(held.masses, held.groups)
            right = held.masses.frames.argmax(verdict.probs) == held.labels
        is_open, estimates = self.pool.still_open(labels), {}
        for lemma, rows in self.pool.by_lemma.items():
            if assessment.places[rows[0]] >= 0:
                chances = np.concatenate(
                    [
                        confidence[assessment.places[rows[is_open[rows]]]],
                        right[held.groups == inventory.groups[inventory.index[lemma]]],
                    ]
                )
                if len(chances):
                    estimates[lemma] = float(chances.mean())
        return estimates

    def rank(self, assessment: Assessment, labels: Labels) -> Iterator[int]:
        """The open rows, best first. Terms get labels in proportion to their mean doubt."""
        is_open = self.pool.still_open(labels)
        labelled = np.zeros(len(self.pool), dtype=bool)
        labelled[[row for row in labels if labels[row]]] = True
        choices, need, given = {}, {}, {}
        for lemma, rows in self.pool.by_lemma.items():
            if is_open[rows].any():
                doubts = assessment.doubts[rows]
                choices[lemma] = choose(
                    self._features[lemma], doubts, labelled[rows], is_open[rows]
                )
                need[lemma], given[lemma] = doubts[is_open[rows]].mean(), labelled[rows].sum()
        while choices:
            lemma = max(choices, key=lambda name: need[name] / (1 + given[name]))
            if (chosen := next(choices[lemma], None)) is None:
                del choices[lemma]
            else:
                given[lemma] += 1
                yield int(self.pool.by_lemma[lemma][chosen])
