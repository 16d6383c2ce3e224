"""What a model answered for each marked target, beside the right answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from spacy.tokens import Span

from ..evidence.arrays import Floats, Ints
from ..evidence.ragged import Ragged
from ..model.answers import Answer, answers
from ..model.combiners import Combiner
from ..model.decisions import Decisions
from ..model.ensemble import Policy
from ..model.model import Model
from ..training.labelled import Labelled
from ..views.contexts import Contexts

MOST_FREQUENT = "most frequent sense"


@dataclass(frozen=True)
class Grade:
    """row: the target's row in its `Labelled`.

    answer: None where the model does not know the target.
    sense: None also where it abstains.
    key: the answer's WordNet sense key, if it has one.
    rivals: the senses chosen by the baseline, by each source alone and by other combiners.
    """

    row: int
    lemma: str
    pos: str
    gold: tuple[str, ...]
    place: str
    span: Span
    answer: Answer | None = None
    sense: str | None = None
    rivals: Mapping[str, str] = field(default_factory=dict)
    key: str | None = None

    @property
    def right(self) -> bool:
        return self.sense in self.gold

    @property
    def confidence(self) -> float:
        return 0.0 if self.answer is None else self.answer.confidence


@dataclass(frozen=True)
class Grader:
    """combiners: further ones, whose choices are recorded as rivals."""

    policy: Policy
    min_confidence: float = 0.0
    combiners: Mapping[str, Combiner] = field(default_factory=dict)

    def __call__(
        self, model: Model, labelled: Labelled, rows: Ints, whole: Contexts | None = None
    ) -> list[Grade]:
        """The grades of some rows. `whole` is `labelled.contexts(…)`, if it holds a cache."""
        marks = [labelled.marks[row] for row in rows.tolist()]
        grades = [
            Grade(
                row,
                mark.lemma or " ".join(labelled.forms[row]),
                mark.pos or "",
                tuple(dict.fromkeys(map(model.finder.sense_name, mark.labels))),
                mark.place or labelled.records[row].place,
                labelled.spans[row],
            )
            for row, mark in zip(rows.tolist(), marks)
        ]
        tokens = labelled.tokens
        known, targets = model.finder.resolve(
            tokens, labelled.starts[rows], labelled.ends[rows], marks
        )
        if not len(known):
            return grades
        ensemble, readings = model.ensemble, targets.readings
        inventory = ensemble.inventory
        whole = labelled.contexts(model.encoder) if whole is None else whole
        contexts = whole.take(readings.spread(rows[known])).with_lemmas(inventory, targets.lemmas)
        evidence = ensemble.evidence(contexts)
        decisions = (
            ensemble.fuse(contexts, evidence, self.policy)
            if self.policy.cascade is None
            else ensemble.decide(contexts, self.policy)
        )
        decisions = self._revised(model, contexts, decisions)
        chances = model.chances(targets, decisions, self.policy)
        decisions = decisions.mix(readings, chances)

        frames, merged = contexts.frames, decisions.frames
        commonest = frames.slots == frames.spread(ensemble.arrays["commonest"][contexts.lemmas])
        opinions = {MOST_FREQUENT: commonest.astype(float)}
        # A source with nothing to say falls back on the most frequent sense.
        opinions |= dict(zip(ensemble.sources, evidence[0].pignistic() + 1e-12 * commonest))
        for name, combiner in self.combiners.items():
            opinions[name] = ensemble.fuse(contexts, evidence, Policy(combiner)).probs
        weights = frames.spread(targets.chances)
        choices = [
            [inventory.senses[sense] for sense in _best(merged, probs * weights, contexts.senses)]
            for probs in opinions.values()
        ]
        results = zip(known.tolist(), answers(decisions, inventory.senses), zip(*choices))
        for index, answer, chosen in results:
            grades[index] = replace(
                grades[index],
                lemma=marks[index].lemma or model.finder.lemma_name(answer.sense_id),
                answer=answer,
                sense=answer.best if answer.decided(self.min_confidence) else None,
                rivals=dict(zip(opinions, chosen)),
                key=dict(model.finder.extras(answer.sense_id)).get("sense_key"),
            )
        return grades

    def _revised(self, model: Model, marked: Contexts, decisions: Decisions) -> Decisions:
        """With the evidence of the same terms' other mentions, which the data need not mark."""
        contexts, tokens = marked, marked.tokens
        if model.ensemble.revisers:
            found = model.contexts(tokens, model.finder.find(tokens))
            size = len(marked.inventory.lemmas)
            wanted = np.isin(found.docs * size + found.lemmas, marked.docs * size + marked.lemmas)
            others = found.part(np.flatnonzero(wanted & ~np.isin(found.starts, marked.starts)))
            if len(others):
                decisions = Decisions.join([decisions, model.ensemble.decide(others, self.policy)])
                places = ((one.starts, one.ends, one.lemmas) for one in (marked, others))
                starts, ends, lemmas = map(np.concatenate, zip(*places))
                contexts = Contexts(tokens, starts, ends, lemmas, marked.inventory)
        return model.revise(contexts, decisions)[0].take(np.arange(len(marked)))


def _best(frames: Ragged, probs: Floats, senses: Ints) -> Iterator[int]:
    return iter(senses[frames.starts + frames.argmax(probs)].tolist())
