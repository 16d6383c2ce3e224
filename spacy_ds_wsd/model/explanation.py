"""Why a model decided as it did."""

from dataclasses import dataclass, field

import numpy as np

from ..evidence.arrays import Floats
from ..evidence.masses import IGNORANCE
from ..finders.base import Targets
from ..views.tokens import Tokens
from .answers import answers
from .ensemble import Policy
from .model import Model

MAX_FEATURES = 5
SHOWN_SENSES = 3


@dataclass(frozen=True)
class SourceReport:
    """What one source said.

    reliability: its accuracy on held-out examples of this lemma.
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
    """Either `reason` says why the token was skipped, or the other fields are filled."""

    text: str
    reason: str | None = None
    lemma: str | None = None
    sense: str | None = None
    sense_key: str | None = None
    definition: str | None = None
    synonyms: tuple[str, ...] = ()
    bpa: dict[str, float] = field(default_factory=dict)
    probs: dict[str, float] = field(default_factory=dict)
    conflict: float = 0.0
    sources: list[SourceReport] = field(default_factory=list)

    def __str__(self) -> str:
        if self.reason is not None:
            return f"{self.text}: skipped, because {self.reason}"
        lines = [
            f"{self.text} → {self.sense or 'no answer (below min_confidence)'}",
            *([f"  meaning      {self.definition}"] if self.definition else []),
            *([f"  synonyms     {', '.join(self.synonyms)}"] if self.synonyms else []),
            f"  probability  {_leaders(self.probs)}",
            f"  ignorance    {self.bpa[IGNORANCE]:.2f}",
            f"  conflict     {self.conflict:.2f}",
        ]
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
                clues = ", ".join(f"“{text}” {odds:+.1f}" for text, odds in source.features)
                lines.append(f"  {'':{width}}    from {clues}")
        return "\n".join(lines)


def explain(
    model: Model, tokens: Tokens, target: Targets, policy: Policy, min_confidence: float
) -> Explanation:
    """Explain one target. The sources are those of the reading that won."""
    ensemble, inventory = model.ensemble, model.ensemble.inventory
    (answer,) = answers(model.decide(tokens, target, policy), inventory.senses)
    lemma = int(inventory.frames.rows[answer.sense_id])
    contexts = model.contexts(tokens, target)
    contexts = contexts.part(np.flatnonzero(target.lemmas == lemma)[:1])
    senses, group = inventory.senses_of(lemma), inventory.groups[lemma]
    trust = ensemble.fusion(policy.combiner).trust[group]
    reports = []
    for index, (name, predict) in enumerate(zip(ensemble.sources, ensemble.predictors)):
        said = predict(contexts)
        masses = dict(sorted(zip(senses, said.singletons.tolist()), key=lambda item: -item[1]))
        masses[IGNORANCE] = float(said.ignorance[0])
        clues = predict.clues(contexts)
        reliability = float(ensemble.held_out.reliability[group, index])
        features = _strongest(clues, said.singletons)
        reports.append(SourceReport(name, masses, reliability, float(trust[index]), features))
    first, last = tokens.token(target.starts[0]), tokens.token(target.ends[0] - 1)
    decided = answer.confidence >= min_confidence
    return Explanation(
        text=first.doc[first.i : last.i + 1].text,
        lemma=inventory.lemmas[lemma],
        sense=answer.best if decided else None,
        sense_key=dict(model.finder.extras(answer.sense_id)).get("sense_key") if decided else None,
        bpa=answer.bpa,
        probs=answer.probs,
        conflict=answer.conflict,
        sources=reports,
    )


def _strongest(clues: dict[str, Floats], masses: Floats) -> list[tuple[str, float]]:
    if len(masses) < 2:
        return []
    best, second = np.argsort(-masses, kind="stable")[:2]
    odds = [(text, float(scores[best] - scores[second])) for text, scores in clues.items()]
    return sorted((pair for pair in odds if pair[1] >= 0.05), key=lambda p: -p[1])[:MAX_FEATURES]


def _leaders(values: dict[str, float]) -> str:
    senses = [item for item in values.items() if item[0] != IGNORANCE][:SHOWN_SENSES]
    return ", ".join(f"{sense} {value:.2f}" for sense, value in senses if value >= 0.005)
