"""A sense is likelier if the other words of its document have senses like it.

Its evidence is a kernel density estimate: the mean of exp(κ · cosine) over the senses of the other
lemmas, each weighed by its probability so far.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..learn.linear import unit
from ..views.contexts import Contexts
from .base import Revised, Revision

# These were chosen on English and Spanish.
CONCENTRATION = 4.0  # κ
# The estimate starts from this many unrelated words, so that a short text says little.
PRIOR_WORDS, UNRELATED = 20.0, 1.4
LEAST_PROBABILITY = 0.05
# A longer document is read in parts of this many targets, since the work grows as their square.
STRETCH = 600


@dataclass(frozen=True)
class Coherence(Revision):
    strength: float
    shapes: ClassVar[Shapes] = {"rows": "senses < synsets", "vectors": "synsets coarse"}

    def reviser(self, arrays: Arrays) -> "CoherenceReviser":
        return CoherenceReviser(self.strength, arrays)


@dataclass(frozen=True)
class CoherenceReviser:
    strength: float
    arrays: Arrays

    def __call__(self, contexts: Contexts, probs: Floats, unlisted: Floats) -> Revised:
        frames, order = contexts.frames, np.argsort(contexts.starts, kind="stable")
        scores = np.zeros(frames.total)
        for doc in np.split(order, np.flatnonzero(np.diff(contexts.docs[order])) + 1):
            for rows in np.array_split(doc, len(doc) // STRETCH + 1) if len(doc) > 1 else ():
                layout, flat = frames.take(rows)
                places = layout.spread(contexts.starts[rows])
                scores[flat] = self._log_density(contexts, flat, places, probs[flat])
        informed = frames.max(scores) > frames.min(scores)
        return Revised(Masses.from_scores(frames, self.strength * scores, informed))

    def _log_density(self, contexts: Contexts, flat: Ints, places: Ints, probs: Floats) -> Floats:
        senses, firsts, inverse, mentions = np.unique(
            contexts.senses[flat], return_index=True, return_inverse=True, return_counts=True
        )
        # A word counts as the root of its mentions.
        weights = np.bincount(inverse, probs) / np.sqrt(mentions)
        likely = np.flatnonzero(weights >= LEAST_PROBABILITY)
        # No word supports itself, in any of its readings.
        lemmas, places = contexts.inventory.frames.rows[senses], places[firsts]
        others = (lemmas[:, None] != lemmas[likely]) & (places[:, None] != places[likely])
        vectors = unit(self.arrays["vectors"][self.arrays["rows"][senses]].astype(np.float32))
        weights = weights[likely].astype(np.float32)
        kernel = np.exp(CONCENTRATION * vectors @ vectors[likely].T)  # (senses, likely)
        total = (kernel * others) @ weights + PRIOR_WORDS * UNRELATED
        return np.log(total / (others @ weights + PRIOR_WORDS))[inverse]
