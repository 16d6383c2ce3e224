"""A whole model: what finds the targets, and what decides on them."""

from dataclasses import dataclass, field
from typing import Any

from ..finders.base import Finder, Targets
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens
from .decisions import Decisions
from .ensemble import Ensemble, Policy


@dataclass(frozen=True)
class Model:
    """meta: plain JSON, stored with the model, that says how it was made."""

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
        decisions = self.ensemble.decide(self.contexts(tokens, targets), policy)
        return decisions.mix(targets.readings, targets.chances)
