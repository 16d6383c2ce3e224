"""A whole model: what finds the targets, and what decides on them."""

from dataclasses import dataclass, field
from typing import Any

from ..evidence.arrays import Floats
from ..evidence.masses import Masses
from ..finders.base import Finder, Targets
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens
from .decisions import Decisions
from .ensemble import Ensemble, Policy


@dataclass(frozen=True)
class Model:
    """meta: plain JSON, stored with the model, that says how it was made.

    Its `platt`, if any, is the slope and shift that calibrate the final answers. Its
    `heeds_fit` is the power of the odds that a reading fits, by which its chance is multiplied.
    """

    finder: Finder
    ensemble: Ensemble
    encoder: Encoder | None = None
    meta: dict[str, Any] = field(default_factory=dict)

    @property
    def attrs(self) -> tuple[int, ...]:
        return (*self.finder.attrs, *self.ensemble.attrs)

    def contexts(self, tokens: Tokens, targets: Targets) -> Contexts:
        """One context for each reading of each target."""
        starts, ends = map(targets.readings.spread, (targets.starts, targets.ends))
        return Contexts(tokens, starts, ends, targets.lemmas, self.ensemble.inventory, self.encoder)

    def decide(self, tokens: Tokens, targets: Targets, policy: Policy) -> Decisions:
        contexts = self.contexts(tokens, targets)
        decisions, _ = self.revise(contexts, self.ensemble.decide(contexts, policy))
        return decisions.mix(targets.readings, self.chances(targets, decisions, policy))

    def chances(self, targets: Targets, decisions: Decisions, policy: Policy) -> Floats:
        """Of each reading: the finder's, less where none of that reading's senses fits."""
        power, readings = self.meta.get("heeds_fit"), targets.readings
        if not power or readings.total == len(readings) or not policy.combiner.doubts_novelty:
            return targets.chances
        misfit = decisions.masses.ignorance.clip(1e-6, 1 - 1e-6)
        return readings.normalise(targets.chances * (1 / misfit - 1) ** power)

    def revise(
        self, contexts: Contexts, decisions: Decisions
    ) -> tuple[Decisions, dict[str, Masses]]:
        """Apply the inventory's limits and the documents' evidence. Also gives that, by source."""
        ruled_out, said = self.finder.ruled_out(contexts), {}
        if ruled_out is not None:
            decisions = decisions.without(ruled_out)
        for name, reviser in self.ensemble.revisers.items():
            if (evidence := reviser(contexts, decisions.probs)) is not None:
                decisions = decisions.revised(evidence, keep_ignorance=reviser.keeps_ignorance)
                said[name] = evidence
        if platt := self.meta.get("platt"):
            decisions = decisions.calibrated(*platt)
        return decisions if ruled_out is None else decisions.without(ruled_out), said
