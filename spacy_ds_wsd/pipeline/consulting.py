"""Putting a model's doubtful targets to `ask`, and fusing what it answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from spacy.tokens import Span

from ..asking.chat import ChatModel
from ..asking.questions import Ask, Question, digest, shuffled
from ..asking.reliability import PRESUMED, Tally, fused
from ..asking.usage import NOT_OFFERED, Usage
from ..corpora.records import Record
from ..errors import ConfigError
from ..evidence.masses import IGNORANCE
from ..finders.base import Finder
from ..lexicon.taxonomy import node
from ..model.decisions import Decisions
from ..model.model import Model
from ..model.tagged_batch import Asked
from ..training.labelled import Labelled
from .meanings import known_meaning

# In a model's `meta`: by a digest of who was asked, the tally on the model's own labels.
TALLIES = "tallies"
CHECKED_LABELS = 100


@dataclass
class Consultant:
    """quiet: something else reports the failures, so that no warning does."""

    ask: Ask
    quiet: bool = False
    usage: Usage = field(default_factory=Usage)

    def __post_init__(self) -> None:
        if not callable(self.ask):
            raise ConfigError("`ask` must resolve to a function from questions to answers.")
        if isinstance(self.ask, ChatModel):
            self.usage = self.ask.usage

    @property
    def name(self) -> str:
        own = getattr(self.ask, "name", None) or getattr(self.ask, "__name__", None)
        return str(own or type(self.ask).__name__)

    @property
    def key(self) -> str:
        return digest(self.name).hex()[:16]

    def answers(self, questions: list[Question]) -> list[str | None]:
        """Each is one of its question's senses, "*" or None."""
        reply = self.ask(questions)
        given = list(reply) if isinstance(reply, Iterable) else []
        if len(given) != len(questions):
            raise ConfigError(f"`ask` gave {len(given)} answers to {len(questions)} questions.")
        kept = [
            answer if isinstance(answer, str) and answer in (IGNORANCE, *one.senses) else None
            for answer, one in zip(given, questions)
        ]
        if not isinstance(self.ask, ChatModel):
            self.usage.questions += len(questions)
        self.usage.unanswered[NOT_OFFERED] += kept.count(None) - sum(one is None for one in given)
        return kept

    def reliability(self, model: Model) -> float:
        prior = self.ask.take_quiz() if isinstance(self.ask, ChatModel) else PRESUMED
        return prior.plus(model.meta.get(TALLIES, {}).get(self.key, Tally())).reliability


@dataclass(frozen=True)
class Consulting:
    """below: only targets with less confidence are asked about."""

    consultant: Consultant
    below: float
    closed: bool

    def __call__(
        self, model: Model, decisions: Decisions, span_of: Callable[[int], Span | None]
    ) -> tuple[Decisions, dict[int, Asked]]:
        """span_of: each target's, or None for one whose answer is not wanted."""
        confidence = decisions.top if self.closed else decisions.confidence
        spans = {row: span_of(row) for row in (confidence < self.below).nonzero()[0].tolist()}
        rows = np.array([row for row, span in spans.items() if span is not None], dtype=np.intp)
        if not len(rows):
            return decisions, {}
        own, reliability = decisions.take(rows), self.consultant.reliability(model)
        cells = map(own.frames.row, range(len(own)))
        questions = [
            question(model.finder, span, own.senses[at][own.probs[at] > 0].tolist(), best)
            for span, at, best in zip(filter(None, spans.values()), cells, own.best.tolist())
        ]
        answers = self.consultant.answers(questions)
        asked = {
            row: Asked(self.consultant.name, one.senses, answer, reliability)
            for row, one, answer in zip(rows.tolist(), questions, answers)
        }
        names = model.ensemble.inventory.senses
        pairs = zip(own.senses.tolist(), own.frames.rows.tolist())
        chosen = np.array([names[sense] == answers[at] for sense, at in pairs])
        none = np.array([one == IGNORANCE and not self.closed for one in answers])
        heard = np.flatnonzero(own.frames.max(chosen) | none)
        if not (len(heard) and reliability):
            return decisions, asked
        new = fused(own, chosen, none, reliability).take(heard)
        return decisions.overruled(rows[heard], new), asked


def with_tally(model: Model, consultant: Consultant, records: Sequence[Record]) -> Model:
    """Put some of a person's labels to `ask`. The model keeps only the count of right answers."""
    labelled = Labelled.gather((one for one in records if not one.labeller), model.attrs)
    rows = np.random.default_rng(0).permutation(len(labelled))[:CHECKED_LABELS]
    rows = np.sort(rows)
    marks = [labelled.marks[row] for row in rows.tolist()]
    if not marks:
        return model
    places = labelled.starts[rows], labelled.ends[rows]
    known, targets = model.finder.resolve(labelled.tokens, *places, marks)
    lemmas = targets.lemmas[targets.readings.starts].tolist()
    questions = [
        question_on_lemma(model.finder, labelled.spans[row], lemma)
        for row, lemma in zip(rows[known].tolist(), lemmas)
    ]
    golds = [set(map(model.finder.sense_name, marks[at].labels)) for at in known.tolist()]
    tally = Tally.of(questions, consultant.answers(questions), golds)
    return replace(model, meta=model.meta | {TALLIES: {consultant.key: list(tally)}})


def question(finder: Finder, span: Span, senses: Iterable[int], best: int) -> Question:
    """senses, best: ids. The best gives only the lemma."""
    names = finder.inventory.senses
    described = {names[one]: _described(finder, one) for one in senses if names[one] != IGNORANCE}
    definitions = {label: definition for label, (definition, _) in described.items()}
    synonyms = {label: words for label, (_, words) in described.items()}
    return Question(span, finder.facts(best).lemma, shuffled(definitions, span), synonyms)


def question_on_lemma(finder: Finder, span: Span, lemma: int) -> Question:
    """It offers all the lemma's senses."""
    ids = finder.inventory.frames.row(lemma)
    return question(finder, span, range(ids.start, ids.stop), ids.start)


def _described(finder: Finder, sense: int) -> tuple[str, Sequence[str]]:
    """Where WordNet's definitions are not installed, a synset's parents stand in."""
    name, facts = finder.inventory.senses[sense], finder.facts(sense)
    if not finder.is_exact(sense):
        return facts.definition, (facts.lemma.replace("_", " "), *(facts.synonyms or ()))
    if (synset := node(name)) is None:
        return facts.definition, (name,)
    parents = [word for one in map(node, synset.hypernyms) if one for word in one.words[:2]]
    kind = f"a kind of {', '.join(parents)}" if parents else synset.supersense
    found = known_meaning(name, "")
    return facts.definition or (found and found.definition) or kind, synset.words
