"""A whole model: what finds the targets, and what decides on them."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..evidence.arrays import Bools, Floats
from ..evidence.masses import IGNORANCE
from ..finders.base import Finder, Targets
from ..sources.base import Revised
from ..views.contexts import Contexts, Encoder
from ..views.tokens import Tokens
from .calibration import Calibration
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

    @property
    def calibration(self) -> Calibration:
        return self.ensemble.calibration

    @cached_property
    def labels(self) -> frozenset[str]:
        """The senses of a user's own terms."""
        own = self.ensemble.inventory.senses if self.finder.kind == "terms" else ()
        return frozenset(own) - {IGNORANCE}

    def contexts(self, tokens: Tokens, targets: Targets) -> Contexts:
        """One context for each reading of each target."""
        starts, ends = map(targets.readings.spread, (targets.starts, targets.ends))
        return Contexts(tokens, starts, ends, targets.lemmas, self.ensemble.inventory, self.encoder)

    def decide(
        self, tokens: Tokens, targets: Targets, policy: Policy
    ) -> tuple[Decisions, dict[str, Revised]]:
        """Also gives the documents' evidence on each reading, as `revise` does."""
        contexts = self.contexts(tokens, targets)
        decisions, said = self.revise(contexts, self.ensemble.decide(contexts, policy), policy)
        return self.mix(targets, decisions), said

    def revise(
        self, contexts: Contexts, decisions: Decisions, policy: Policy
    ) -> tuple[Decisions, dict[str, Revised]]:
        """Apply the documents' evidence, the inventory's limits and the calibration.

        Also gives that evidence by source, with its `unlisted` as a change.
        """
        ruled_out, said = self.finder.ruled_out(contexts), {}
        if ruled_out is not None:
            decisions = decisions.without(ruled_out)
        for name, reviser in self.ensemble.revisers.items():
            evidence, unlisted = reviser(contexts, decisions.probs, decisions.unlisted)
            if evidence is not None:
                decisions = decisions.revised(evidence)
            change = None
            if unlisted is not None and policy.combiner.doubts_novelty:
                change = unlisted - decisions.unlisted
                decisions = replace(decisions, unlisted=unlisted)
            said[name] = Revised(evidence, change)
        if ruled_out is not None:
            decisions = decisions.without(ruled_out)
        decisions = self.listed_only(contexts, decisions)
        if (platt := (self.calibration.slope, self.calibration.shift)) != (1, 0):
            decisions = decisions.calibrated(*platt)
        return decisions, said

    def listed_only(self, contexts: Contexts, decisions: Decisions) -> Decisions:
        """The sources learn the label "none of these" as a sense. Here it stops being one."""
        taught = self._taught
        return decisions if taught is None else decisions.listed_only(taught[contexts.senses])

    def mix(self, targets: Targets, decisions: Decisions) -> Decisions:
        """From a decision on each reading to one on each target."""
        if targets.readings.total > len(targets):
            decisions = self._mixed(targets, decisions)
        if targets.doubts is None:
            return decisions
        return replace(decisions, unlisted=1 - (1 - decisions.unlisted) * (1 - targets.doubts))

    def _mixed(self, targets: Targets, decisions: Decisions) -> Decisions:
        readings, inventory = targets.readings, self.ensemble.inventory
        decisions = decisions.mix(readings, self._chances(targets, decisions))
        # Only readings of one part of speech can share a sense.
        pairs = np.sort(readings.rows << 32 | inventory.groups[targets.lemmas])
        rows = set((pairs[1:][pairs[1:] == pairs[:-1]] >> 32).tolist())
        return decisions.summed(rows, inventory.senses) if rows else decisions

    def _chances(self, targets: Targets, decisions: Decisions) -> Floats:
        """Of each reading: the finder's, less where none of that reading's senses suits."""
        odds = 1 / np.maximum(decisions.unlisted, 1e-6) - 1 + 1e-6
        return targets.readings.normalise(targets.chances * odds**self.calibration.fit_exponent)

    @cached_property
    def _taught(self) -> Bools | None:
        """By sense id, those that are the label "none of these", if there are any."""
        senses = self.ensemble.inventory.senses
        return np.array([one == IGNORANCE for one in senses]) if IGNORANCE in senses else None
