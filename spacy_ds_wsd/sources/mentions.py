"""A term's other mentions in the document: one sense per discourse (Gale et al. 1992).

A document has a leading sense for each term, which a mention takes with the chance `loyalty`.
So the others shift a mention's prior by a bounded amount, and the less the more its own context
tells: that context often overlaps theirs.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..learn.linear import logit, sigmoid
from ..views.contexts import Contexts
from .base import Revised, Revision, Training
from .prior import sense_counts

# Labelled mentions that share a document correct `loyalty`, which counts as this many of them.
PRIOR_MENTIONS = 20
SMOOTHING = 1.0


@dataclass(frozen=True)
class MentionsReviser:
    arrays: Arrays

    def __call__(self, contexts: Contexts, probs: Floats, unlisted: Floats) -> Revised:
        if len(contexts) < 2:
            return Revised()
        groups, repeated = _groups(contexts)
        if not repeated.any():
            return Revised()
        frames, loyalty = contexts.frames, self.arrays["loyalty"].item()
        prior = self.arrays["prior"][contexts.senses].astype(float)
        # Each mention's likelihood of each leading sense. A telling one counts for more.
        messages = np.log(loyalty * probs / prior + 1 - loyalty)
        divergence = frames.sum(probs * np.log(np.maximum(probs / prior, 1e-300))).clip(0)
        telling = frames.spread(divergence)
        cells = np.unique(frames.spread(groups) << 16 | frames.slots, return_inverse=True)[1]
        totals, weights = (
            np.bincount(cells, one)[cells] - one for one in (telling * messages, telling)
        )
        leading = frames.softmax(np.log(prior) + totals / np.maximum(weights, 1e-6))
        # No context can tell more than its answer's surprise under the prior.
        most = -frames.sum(probs * np.log(prior))
        heed = loyalty * frames.spread(1 - divergence / np.maximum(most, 1e-6)).clip(0)
        evidence = Masses.from_scores(frames, np.log(heed * leading / prior + 1 - heed), repeated)
        # Whether a listed sense is meant at all is as stable, so its log odds near their mean.
        own = logit(unlisted)
        mean = (np.bincount(groups, own) / np.bincount(groups))[groups]
        return Revised(
            evidence, np.where(repeated, sigmoid(own + loyalty * (mean - own)), unlisted)
        )


@dataclass(frozen=True)
class Mentions(Revision):
    loyalty: float
    shapes: ClassVar[Shapes] = {"prior": "senses", "loyalty": "1"}

    def fit(self, training: Training) -> Arrays:
        frames = training.contexts.inventory.frames
        prior = frames.normalise(sense_counts(training, SMOOTHING))
        groups = _groups(training.contexts)[0]
        order = np.argsort(groups, kind="stable")
        senses, starts = training.senses[order], training.contexts.starts[order]
        pairs = (np.diff(groups[order]) == 0) & (np.diff(starts) != 0)
        # Two mentions agree if both are loyal, or else by chance.
        chance = frames.sum(prior**2)[training.contexts.lemmas[order][1:]][pairs]
        agreed = ((np.diff(senses) == 0)[pairs] - chance).sum() + PRIOR_MENTIONS * self.loyalty**2
        loyalty = np.sqrt(np.clip(agreed / ((1 - chance).sum() + PRIOR_MENTIONS), 0, 0.9))
        return {"prior": prior.astype(np.float32), "loyalty": np.array([loyalty])}

    def reviser(self, arrays: Arrays) -> MentionsReviser:
        return MentionsReviser(arrays)


def _groups(contexts: Contexts) -> tuple[Ints, Bools]:
    """One number for each lemma in each document, and whether a target shares its number."""
    pairs = contexts.docs * len(contexts.inventory.lemmas) + contexts.lemmas
    _, groups, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    return groups, sizes[groups] > 1
