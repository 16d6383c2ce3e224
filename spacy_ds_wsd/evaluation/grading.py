"""What a model answered for each marked target, beside the right answers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from spacy.tokens import Span

from ..evidence.arrays import Bools, Floats, Ints
from ..evidence.masses import IGNORANCE
from ..evidence.ragged import Ragged
from ..finders.base import Finder
from ..model.answers import UNLISTED, Answer, answers
from ..model.combiners import Combiner
from ..model.decisions import Decisions
from ..model.ensemble import Policy
from ..model.model import Model
from ..pipeline.consulting import Consulting
from ..training.labelled import Labelled
from ..views.contexts import Contexts

MOST_FREQUENT = "most frequent sense"


@dataclass(frozen=True)
class Grade:
    """row: the target's row in its `Labelled`.

    answer: None where the model does not know the target.
    sense: the best listed sense, even if it is withheld, or "*" where that is rightly so. It is
        None where the model abstains.
    key: the WordNet sense key that stands for the answer, if any does.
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
    def withheld(self) -> bool:
        return self.answer is not None and self.answer.doubt == UNLISTED

    @property
    def confidence(self) -> float:
        return 0.0 if self.answer is None else self.answer.confidence


@dataclass(frozen=True)
class Grader:
    """combiners: further ones, whose choices are recorded as rivals."""

    policy: Policy
    min_confidence: float = 0.0
    combiners: Mapping[str, Combiner] = field(default_factory=dict)
    consulting: Consulting | None = None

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
        decisions = model.mix(targets, self._revised(model, contexts, decisions))
        if self.consulting is not None:
            spans = [grades[index].span for index in known.tolist()]
            decisions, _ = self.consulting(model, decisions, spans.__getitem__)

        frames = contexts.frames
        commonest = _commonest(model, contexts, [grades[row] for row in readings.spread(known)])
        opinions = {MOST_FREQUENT: commonest.astype(float)}
        # A source with nothing to say falls back on the most frequent sense.
        opinions |= dict(zip(ensemble.sources, evidence.masses.pignistic() + 1e-12 * commonest))
        for name, combiner in self.combiners.items():
            opinions[name] = ensemble.fuse(contexts, evidence, Policy(combiner)).probs
        weights, merged = frames.spread(targets.chances), Ragged(readings.sum(frames.sizes))
        choices = [
            [inventory.senses[sense] for sense in _best(merged, probs * weights, contexts.senses)]
            for probs in opinions.values()
        ]
        given = answers(decisions, inventory.senses, self.policy)
        for index, answer, chosen in zip(known.tolist(), given, zip(*choices)):
            facts = model.finder.facts(answer.sense_id)
            grades[index] = replace(
                grades[index],
                lemma=marks[index].lemma or facts.lemma,
                answer=answer,
                sense=self._graded_sense(answer, grades[index].gold),
                rivals=dict(zip(opinions, chosen)),
                key=facts.key or _nearest_key(model.finder, answer),
            )
        return grades

    def _graded_sense(self, answer: Answer, gold: tuple[str, ...]) -> str | None:
        if answer.doubt != UNLISTED:
            return answer.best if answer.decided(self.min_confidence) else None
        if IGNORANCE in gold:
            return IGNORANCE
        return answer.best if answer.confidence >= self.min_confidence else None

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
        return model.revise(contexts, decisions, self.policy)[0].take(np.arange(len(marked)))


def _nearest_key(finder: Finder, answer: Answer) -> str | None:
    """For a sense that WordNet lacks, that of the word's likeliest sense that it has."""
    if finder.is_exact(answer.sense_id):
        return None
    inventory = finder.inventory
    ids = inventory.frames.row(inventory.frames.rows[answer.sense_id])
    keys = {inventory.senses[one]: finder.facts(one).key for one in range(ids.start, ids.stop)}
    return next(filter(None, map(keys.get, answer.probs)), None)


def _commonest(model: Model, contexts: Contexts, grades: Sequence[Grade]) -> Bools:
    """Each frame's most frequent sense: in training, or where that is a tie, in the scored data."""
    frames, names = contexts.frames, contexts.inventory.senses
    lemmas = contexts.lemmas.tolist()
    counts = Counter((lemma, one) for lemma, grade in zip(lemmas, grades) for one in grade.gold)
    cells = zip(frames.spread(contexts.lemmas).tolist(), contexts.senses.tolist())
    seen = np.array([1 + counts[lemma, names[sense]] for lemma, sense in cells])
    leaders = model.ensemble.arrays["leaders"][contexts.senses]
    return frames.slots == frames.spread(frames.argmax(seen * leaders))


def _best(frames: Ragged, probs: Floats, senses: Ints) -> Iterator[int]:
    return iter(senses[frames.starts + frames.argmax(probs)].tolist())
