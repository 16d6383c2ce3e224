"""Why a model decided as it did."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..evidence.masses import IGNORANCE, Masses
from ..finders.base import TAGGER, SenseFacts
from ..predictors.base import ELSEWHERE
from .answers import UNLISTED, answers
from .tagged_batch import Asked, TaggedBatch

MAX_FEATURES = 5
SHOWN_SENSES = 3
DECISIVE_CHANGE = 0.2
_CAUSES = {
    "": "the context suits none of them",
    "abbreviations": "the document spells the term out as something else",
    "field": "the text is not of the glossary's field",
    "mentions": "the term's other mentions suit none of them",
}


@dataclass(frozen=True)
class SourceReport:
    """What one source said.

    reliability: its accuracy on held-out examples of this lemma. It is 1 for a document's evidence,
        which is not judged, and is listed only where there is some.
    trust: the combiner's weight for it.
    features: those that most favour its best sense over its second, with their log odds.
    """

    name: str
    masses: dict[str, float]
    reliability: float
    trust: float
    features: list[tuple[str, float]]


@dataclass(frozen=True)
class Explanation:
    """reason: why the token was skipped, and then the other fields are empty; or why its answer is
    withheld, where none of the listed senses seems to be meant.
    exact: False where `sense` is the nearest broader synset of the sense that `definition` gives.
    candidates: the chance of each lemma that the word may be, such as `book.n` and `book.v`.
    candidate_clues: what favours the first of them over the second, with its log odds.
    asked: the question that was put to `ask`, and its answer.
    """

    text: str
    reason: str | None = None
    lemma: str | None = None
    sense: str | None = None
    sense_key: str | None = None
    definition: str | None = None
    synonyms: tuple[str, ...] = ()
    bpa: dict[str, float] = field(default_factory=dict)
    probs: dict[str, float] = field(default_factory=dict)
    confidence: float = 0.0
    conflict: float = 0.0
    sources: list[SourceReport] = field(default_factory=list)
    exact: bool = True
    candidates: dict[str, float] = field(default_factory=dict)
    candidate_clues: list[tuple[str, float]] = field(default_factory=list)
    asked: Asked | None = None

    def __str__(self) -> str:
        if not self.sources:
            return f"{self.text}: skipped, because {self.reason}"
        answer = self.sense or f"no answer ({self.reason or 'a tie, or below min_confidence'})"
        lines = [
            f"{self.text} → {'' if self.exact else 'a kind of '}{answer}",
            *([f"  meaning      {self.definition}"] if self.definition else []),
            *([f"  synonyms     {', '.join(self.synonyms)}"] if self.synonyms else []),
            f"  probability  {_leaders(self.probs)}",
            f"  confidence   {self.confidence:.2f}",
            f"  ignorance    {self.bpa[IGNORANCE]:.2f}",
            f"  conflict     {self.conflict:.2f}",
        ]
        if len(self.candidates) > 1:
            lines.append(f"  read as      {_leaders(self.candidates)}")
            lines += [f"    from {_listed(self.candidate_clues)}"] * bool(self.candidate_clues)
        width = max(len(source.name) for source in self.sources)
        for source in self.sources:
            if source.masses[IGNORANCE] >= 1:
                lines.append(f"  {source.name:{width}}  has nothing to say")
                continue
            lines.append(
                f"  {source.name:{width}}  reliability {source.reliability:.2f}, "
                f"trust {source.trust:.2f}: {_leaders(source.masses)}"
            )
            if source.features:
                lines.append(f"  {'':{width}}    from {_listed(source.features)}")
        return "\n".join([*lines, *(_asked_lines(self.asked) if self.asked else ())])


class Explainer:
    """Explains any target of a batch."""

    def __init__(self, batch: TaggedBatch) -> None:
        self.batch, self.model, self.policy = batch, batch.model, batch.policy
        self.tokens, self.targets, self._revised = batch.tokens, batch.judged, batch.revised
        self.contexts = self.model.contexts(self.tokens, self.targets)

    def __call__(self, at: int, min_confidence: float) -> Explanation:
        """The sources are those of the reading that won."""
        finder, inventory = self.model.finder, self.model.ensemble.inventory
        decisions = self.batch.decisions.take(np.array([at]))
        (answer,) = answers(decisions, inventory.senses, self.policy)
        row = at if self.batch.rows is None else self.batch.rows.item(at)
        lemma, readings = (
            inventory.frames.rows.item(answer.sense_id),
            self.targets.readings.row(row),
        )
        reading = readings.start + np.flatnonzero(self.targets.lemmas[readings] == lemma)[:1]
        lemmas, of_sense = np.unique(inventory.frames.rows[decisions.senses], return_inverse=True)
        chances = dict(zip(lemmas.tolist(), np.bincount(of_sense, decisions.probs).tolist()))
        ranked = sorted(chances, key=lambda one: (one != lemma, -chances[one]))
        start = self.targets.starts.item(row)
        clues = finder.clues(self.tokens, start, lemma, ranked[1]) if ranked[1:] else {}
        decided, asked = answer.decided(min_confidence), self.batch.asked.get(row)
        facts = finder.facts(answer.sense_id) if decided else SenseFacts("")
        return Explanation(
            text=self.tokens.span(self.targets.starts[row], self.targets.ends[row]).text,
            reason=self._why_withheld(reading[0], asked) if answer.doubt == UNLISTED else None,
            lemma=inventory.lemmas[lemma],
            sense=answer.best if decided else None,
            sense_key=facts.key,
            definition=facts.definition or None,
            synonyms=facts.synonyms or (),
            exact=not decided or finder.is_exact(answer.sense_id),
            bpa=answer.bpa,
            probs=answer.probs,
            confidence=answer.confidence,
            conflict=answer.conflict,
            sources=list(self._reports(reading, lemma)),
            candidates={inventory.lemmas[one]: chances[one] for one in ranked},
            candidate_clues=_ranked(clues),
            asked=asked,
        )

    def _reports(self, reading: Ints, lemma: int) -> Iterator[SourceReport]:
        ensemble, contexts = self.model.ensemble, self.contexts.part(reading)
        senses, group = ensemble.inventory.senses_of(lemma), ensemble.inventory.groups[lemma]

        def named(said: Masses) -> dict[str, float]:
            masses = dict(sorted(zip(senses, said.singletons.tolist()), key=lambda one: -one[1]))
            ignorance = masses.pop(IGNORANCE, 0.0) + float(said.ignorance[0])
            return {**masses, IGNORANCE: ignorance}

        trust = ensemble.fusion(self.policy.combiner).trust[group].tolist()
        reliability = ensemble.held_out.reliability[group].tolist()
        for at, (name, predict) in enumerate(zip(ensemble.sources, ensemble.predictors)):
            said = predict(contexts)
            features = _strongest(predict.clues(contexts), said.singletons)
            yield SourceReport(name, named(said), reliability[at], trust[at], features)
        for name, (evidence, _) in self._revised.items():
            if evidence is not None and (said := evidence.take(reading)).ignorance[0] < 1:
                yield SourceReport(name, named(said), 1.0, 1.0, [])

    def _why_withheld(self, reading: int, asked: Asked | None) -> str:
        """By the document's evidence that raised the chance most, if any raised it much."""
        changes = {n: one[reading] for n, (_, one) in self._revised.items() if one is not None}
        name = max(changes, key=changes.__getitem__, default="")
        cause = _CAUSES.get(name if changes.get(name, 0) > DECISIVE_CHANGE else "", _CAUSES[""])
        if asked and asked.answer == IGNORANCE and asked.reliability:
            cause = f"{asked.name} was asked, and says so"
        return f"none of the listed senses seems to be meant: {cause}"


def _asked_lines(asked: Asked) -> Iterator[str]:
    answer = {None: "no answer", IGNORANCE: "none of these"}.get(asked.answer, asked.answer)
    yield f"  asked {asked.name}, reliability {asked.reliability:.2f}: {answer}"
    for label, definition in asked.senses.items():
        yield f"    offered {label}{': ' * bool(definition)}{definition}"


def _strongest(clues: dict[str, Floats], masses: Floats) -> list[tuple[str, float]]:
    if len(masses) < 2:
        return []
    best, second = np.argsort(-masses, kind="stable")[:2]
    return _ranked({text: float(scores[best] - scores[second]) for text, scores in clues.items()})


def _ranked(clues: dict[str, float]) -> list[tuple[str, float]]:
    """Lone punctuation is no reason."""
    kept = (one for one in clues.items() if one[1] >= 0.05 and any(map(str.isalnum, one[0])))
    return sorted(kept, key=lambda one: -one[1])[:MAX_FEATURES]


def _listed(clues: list[tuple[str, float]]) -> str:
    return ", ".join(f"{_quoted(text)} {odds:+.1f}" for text, odds in clues)


def _quoted(clue: str) -> str:
    """Only the text's own words are put in quotation marks."""
    return clue if clue in (ELSEWHERE, TAGGER) else f"“{clue}”"


def _leaders(values: dict[str, float]) -> str:
    senses = [item for item in values.items() if item[0] != IGNORANCE][:SHOWN_SENSES]
    return ", ".join(f"{sense} {value:.2f}" for sense, value in senses if value >= 0.005)
