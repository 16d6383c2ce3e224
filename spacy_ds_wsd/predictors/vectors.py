"""The dot product of a vector for each target, its *query*, with a vector for each sense."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..evidence.arrays import Bools, Floats, Ints
from ..views.contexts import Contexts
from .base import Scorer, Scores

# Cells of (senses × width) held at once, few enough to stay in the processor's cache.
BLOCK = 1 << 16


@dataclass(frozen=True)
class SenseVectors(Scorer):
    """support(c) = query · vectors[row] · scales[row] + bias[row], for the row of the sense c.

    queries: from contexts to (targets, width). A query of zeros says nothing.
    sharpness: turns support into rough log odds.
    rows: by sense id, where senses share vectors. Without it, each has its own.
    known: by lemma, whether it was fitted, if some were not. Scales of zero say the same.
    word_clues: as `Predictor.clues`.
    """

    queries: Callable[[Contexts], Floats]
    vectors: Floats | Ints
    sharpness: float
    scales: Floats | None = None
    bias: Floats | None = None
    rows: Ints | None = None
    known: Bools | None = None
    word_clues: Callable[["SenseVectors", Contexts], dict[str, Floats]] | None = None

    def score(self, contexts: Contexts) -> Scores:
        queries = self.queries(contexts)
        informed = np.count_nonzero(queries, axis=1) > 0
        if self.known is not None:
            informed &= self.known.take(contexts.lemmas)
        elif self.rows is None and self.scales is not None:
            informed &= contexts.frames.max(self.scales.take(contexts.senses)) > 0
        support = self.support(contexts, queries)
        return Scores(self.sharpness * support, informed, support)

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        return {} if self.word_clues is None else self.word_clues(self, contexts)

    def support(self, contexts: Contexts, queries: Floats, *, biased: bool = True) -> Floats:
        """Laid out by `contexts.frames`."""
        rows = contexts.senses if self.rows is None else self.rows.take(contexts.senses)
        targets, step = contexts.frames.rows, BLOCK // queries.shape[1] + 1
        support = np.empty(len(rows))
        for at in range(0, len(rows), step):
            block = slice(at, at + step)
            vectors = self.vectors.take(rows[block], axis=0).astype(queries.dtype)
            support[block] = np.vecdot(vectors, queries.take(targets[block], axis=0))
        if self.scales is not None:
            support *= self.scales.take(rows, mode="clip")  # one scale may serve all
        return support + self.bias.take(rows) if biased and self.bias is not None else support
