"""Fitted sources, and the decisions that a combiner draws from them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints, prefixed, under
from ..evidence.masses import Masses
from ..lexicon.inventory import Inventory
from ..sources.base import Predictor, Revision, Source
from ..sources.sparse import attrs_of
from ..views.contexts import Contexts
from .adapters import as_predictor
from .combiners import Combiner, Learned
from .decisions import Decisions
from .fusion import Fusion
from .held_out import HeldOut, stack_evidence

# Targets scored at once: enough to spread numpy's overhead, few enough to stay in the cache.
CHUNK = 4096


@dataclass(frozen=True)
class Policy:
    """How decisions are drawn. None of it needs training.

    cascade: the encoder is spared where the other sources are at least this confident.
    """

    combiner: Combiner
    coverage: float = 0.95
    cascade: float | None = None


class Ensemble:
    def __init__(self, inventory: Inventory, sources: Mapping[str, Source], arrays: Arrays) -> None:
        self.inventory = inventory
        self.names = list(sources)
        self.revisers = {
            name: source.reviser(under(f"sources/{name}", arrays))
            for name, source in sources.items()
            if isinstance(source, Revision)
        }
        self.sources = sources = {n: one for n, one in sources.items() if n not in self.revisers}
        self.arrays = arrays
        self.predictors: list[Predictor] = [
            as_predictor(source.load(under(f"sources/{name}", arrays)))
            for name, source in sources.items()
        ]
        self.attrs = attrs_of(list(sources.values()))
        costly = [source.uses_encoder for source in sources.values()]
        self._cheap = [index for index, flag in enumerate(costly) if not flag]
        self.uses_encoder = any(costly)
        self._fusions: dict[tuple[int, bool], Fusion] = {}

    @classmethod
    def assemble(
        cls,
        inventory: Inventory,
        sources: Mapping[str, Source],
        fitted: Mapping[str, Arrays],
        held_out: HeldOut,
        commonest: Ints,
    ) -> "Ensemble":
        """commonest: the slot of each lemma's most frequent sense, the usual baseline."""
        arrays = prefixed("held_out", held_out.to_arrays())
        arrays["commonest"] = commonest.astype(np.uint16)
        for name in sources:
            arrays |= prefixed(f"sources/{name}", fitted[name])
        return cls(inventory, sources, arrays)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut.from_arrays(under("held_out", self.arrays), self.inventory.n_groups)

    def to_arrays(self) -> Arrays:
        """With the learned combiner's fit, the only one that takes time to redo."""
        return self.arrays | prefixed("learned", self.fusion(Learned()).arrays)

    def fusion(self, combiner: Combiner, *, cheap: bool = False) -> Fusion:
        """The combiner fitted to all the sources, or to those that need no encoder."""
        learned = type(combiner) is Learned
        key = 0 if learned else id(combiner), cheap
        if (fusion := self._fusions.get(key)) is None:
            by_fit = any(source.gives_fit for source in self.sources.values())
            if cheap:
                theirs = self.held_out.of_sources(np.array(self._cheap))
                fusion = Fusion.fit(combiner, theirs, by_fit=by_fit)
            elif learned and (stored := under("learned", self.arrays)):
                fusion = Fusion(combiner, stored)
            else:
                fusion = Fusion.fit(combiner, self.held_out, by_fit=by_fit)
            self._fusions[key] = fusion
        return fusion

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_fusions": {}}  # keyed by ids, which a copy does not keep

    def evidence(self, contexts: Contexts) -> tuple[Masses, Floats]:
        """Every source's masses and support, stacked."""
        return stack_evidence([predict(contexts) for predict in self.predictors])

    def decide(self, contexts: Contexts, policy: Policy) -> Decisions:
        if len(contexts) <= CHUNK:
            return self._decide(contexts, policy)
        chunks = np.array_split(np.arange(len(contexts)), len(contexts) // CHUNK + 1)
        return Decisions.join([self._decide(contexts.part(rows), policy) for rows in chunks])

    def _decide(self, contexts: Contexts, policy: Policy) -> Decisions:
        if policy.cascade is None or not self.uses_encoder or not self._cheap:
            return self.fuse(contexts, self.evidence(contexts), policy)
        answers = stack_evidence([self.predictors[index](contexts) for index in self._cheap])
        first = self.fuse(contexts, answers, policy, cheap=True)
        doubtful = np.flatnonzero(first.confidence < policy.cascade)
        if not len(doubtful):
            return first
        second = self._decide(contexts.part(doubtful), replace(policy, cascade=None))
        return first.overruled(doubtful, second)

    def fuse(
        self,
        contexts: Contexts,
        evidence: tuple[Masses, Floats],
        policy: Policy,
        *,
        cheap: bool = False,
    ) -> Decisions:
        fusion = self.fusion(policy.combiner, cheap=cheap)
        groups = self.inventory.groups[contexts.lemmas]
        coverage = policy.coverage
        # A model that is meant for text unlike its held-out examples allows fewer misses on those.
        if (allowance := self.arrays.get("allowance")) is not None:
            coverage = 1 - (1 - coverage) * allowance.item()
        verdict, cutoffs = fusion(*evidence, groups), fusion.cutoffs(coverage)[groups]
        return Decisions.of(
            verdict.masses, contexts.senses, verdict.probs, verdict.conflict, cutoffs
        )
