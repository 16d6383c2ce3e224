"""Fitted sources, and the decisions that a combiner draws from them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..evidence.arrays import Arrays, Floats, prefixed, under
from ..evidence.masses import Masses
from ..learn.linear import logit, sigmoid
from ..lexicon.inventory import Inventory
from ..predictors.base import Predictor
from ..predictors.panel import Evidence, Panel
from ..sources.base import Revision, Source, attrs_of
from ..views.contexts import Contexts
from .adapters import as_predictor
from .calibration import Calibration
from .combiners import Combiner, Learned
from .decisions import Decisions
from .fusion import Fusion
from .held_out import HeldOut
from .unlisted import USUAL_SHARE, bareness, fit_by_hiding, log_ratios, signs_of

# Targets scored at once: enough to spread numpy's overhead, few enough to stay in the cache.
CHUNK = 4096


@dataclass(frozen=True)
class Policy:
    """How decisions are drawn. None of it needs training.

    cascade: the encoder is spared where the other sources are at least this confident.
    closed: every use has a listed sense, so the best one is always given.
    """

    combiner: Combiner
    coverage: float = 0.95
    cascade: float | None = None
    closed: bool = False


class Ensemble:
    """Its arrays are each source's, the `held_out` evidence, the `learned` combiner's fit, and:

    leaders: by sense id, whether it is its lemma's most frequent sense, or ties for that.
    unlisted/prior: by lemma, the log odds of an unlisted sense. Without it, `USUAL_SHARE`.
    unlisted/all, unlisted/cheap: the weights of `log_ratios`, for all the sources and for those
        that need no encoder. Without them, they are fitted on the held-out evidence.
    """

    def __init__(
        self,
        inventory: Inventory,
        sources: Mapping[str, Source],
        arrays: Arrays,
        calibration: Calibration = Calibration(),  # noqa: B008
    ) -> None:
        self.inventory, self.arrays, self.calibration = inventory, arrays, calibration
        self.names = list(sources)
        self.revisers = {
            name: source.reviser(under(f"sources/{name}", arrays))
            for name, source in sources.items()
            if isinstance(source, Revision)
        }
        self.sources = sources = {n: one for n, one in sources.items() if n not in self.revisers}
        self.predictors: list[Predictor] = [
            as_predictor(source.load(under(f"sources/{name}", arrays)))
            for name, source in sources.items()
        ]
        self.attrs = attrs_of(sources.values())
        self.cheap = [at for at, source in enumerate(sources.values()) if not source.uses_encoder]
        self.uses_encoder = len(self.cheap) < len(sources)
        self._fusions: dict[tuple[int, bool], Fusion] = {}

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut.from_arrays(under("held_out", self.arrays), self.inventory.n_groups)

    @cached_property
    def evidence(self) -> Panel:
        """Called on contexts, it gives what every source says of them."""
        return Panel(self.predictors)

    @cached_property
    def _cheap_evidence(self) -> Panel:
        return Panel([self.predictors[at] for at in self.cheap])

    def to_arrays(self) -> Arrays:
        """With the fits that take time to redo."""
        self._unlisted_weights(cheap=False)
        return self.arrays | prefixed("learned", self.fusion(Learned()).arrays)

    def fusion(self, combiner: Combiner, *, cheap: bool = False) -> Fusion:
        """The combiner fitted to all the sources, or to those that need no encoder."""
        learned = type(combiner) is Learned
        key = 0 if learned else id(combiner), cheap
        if key not in self._fusions:
            stored = learned and not cheap and under("learned", self.arrays)
            self._fusions[key] = (
                Fusion(combiner, stored) if stored else Fusion.fit(combiner, self._judged(cheap))
            )
        return self._fusions[key]

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_fusions": {}}  # keyed by ids, which a copy does not keep

    def decide(self, contexts: Contexts, policy: Policy) -> Decisions:
        if len(contexts) <= CHUNK:
            return self._decide(contexts, policy)
        chunks = np.array_split(np.arange(len(contexts)), len(contexts) // CHUNK + 1)
        return Decisions.join([self._decide(contexts.part(rows), policy) for rows in chunks])

    def _decide(self, contexts: Contexts, policy: Policy) -> Decisions:
        if policy.cascade is None or not self.uses_encoder or not self.cheap:
            return self.fuse(contexts, self.evidence(contexts), policy)
        first = self.fuse(contexts, self._cheap_evidence(contexts), policy, cheap=True)
        # Doubt that a sense is listed counts only once it comes near to withholding the answer.
        sure = np.minimum(first.frames.max(first.probs), 1.25 - first.unlisted)
        if not len(doubtful := np.flatnonzero(sure < policy.cascade)):
            return first
        second = self._decide(contexts.part(doubtful), replace(policy, cascade=None))
        return first.overruled(doubtful, second)

    def fuse(
        self, contexts: Contexts, evidence: Evidence, policy: Policy, *, cheap: bool = False
    ) -> Decisions:
        fusion = self.fusion(policy.combiner, cheap=cheap)
        frames, groups = evidence.masses.frames, self.inventory.groups.take(contexts.lemmas)
        verdict = fusion(evidence.masses, groups)
        unlisted: Floats = np.zeros(len(frames))
        if policy.combiner.doubts_novelty:
            # A close call shows in the senses' masses, and "*" is left to say that none is meant.
            masses = Masses(frames, verdict.probs, unlisted)
            first, end = contexts.bounds
            signs = signs_of(frames, verdict.probs, evidence.support)
            ratios = log_ratios(self._unlisted_weights(cheap), contexts.lemmas, frames, signs)
            ratios += bareness(end - first)
            unlisted = sigmoid(ratios + self.unlisted_prior.take(contexts.lemmas, mode="clip"))
            unlisted *= self.calibration.most_unlisted
        else:
            # A lemma's only sense is the whole frame.
            masses = verdict.masses
            masses = Masses(frames, masses.belief(), masses.ignorance * (frames.sizes > 1))
        coverage = 1 - (1 - policy.coverage) * self.calibration.miss_share
        cutoffs = fusion.cutoffs(coverage).take(groups)
        return Decisions.of(
            masses, contexts.senses, verdict.probs, verdict.conflict, cutoffs, unlisted
        )

    @property
    def unlisted_prior(self) -> Floats:
        return self.arrays.get("unlisted/prior", _USUAL_PRIOR)

    def _unlisted_weights(self, cheap: bool) -> Floats:
        name = "unlisted/cheap" if cheap else "unlisted/all"
        if name not in self.arrays:
            held_out = self._judged(cheap)
            verdict = self.fusion(Learned(), cheap=cheap)(held_out.masses, held_out.groups)
            self.arrays = self.arrays | {name: fit_by_hiding(held_out, verdict.probs)}
        return self.arrays[name]

    def _judged(self, cheap: bool) -> HeldOut:
        return self.held_out.of_sources(np.array(self.cheap)) if cheap else self.held_out


_USUAL_PRIOR = logit(np.array([USUAL_SHARE]))
