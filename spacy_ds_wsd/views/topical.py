"""The unordered words of a wide window."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import IS_PUNCT, IS_STOP, LOWER

from ..evidence.arrays import Ints
from ..evidence.ragged import Ragged
from .contexts import Contexts
from .features import Features, View, hash_keys

REACHES = (1, 3, 10, 50)
_NEARER = REACHES[-1] + np.concatenate([np.r_[-reach:0, 1 : reach + 1] for reach in REACHES])


@dataclass(frozen=True)
class Topical(View):
    """The set of values of `attr` within `window` tokens of the target.

    With `content_only`, stop words and punctuation are left out.
    """

    window: int
    attr: int = LOWER
    content_only: bool = False

    @property
    def attrs(self) -> tuple[int, ...]:
        return (self.attr, IS_STOP, IS_PUNCT) if self.content_only else (self.attr,)

    def __call__(self, contexts: Contexts) -> Features:
        targets, _, keys = self._occurrences(contexts)
        pairs = targets << 32 | keys
        pairs.sort()
        pairs = np.concatenate([pairs[:1], pairs[1:].compress(pairs[1:] != pairs[:-1])])
        sizes = np.bincount(pairs >> 32, minlength=len(contexts))
        return Features(Ragged(sizes), pairs.astype(np.uint32))

    def describe(self, contexts: Contexts) -> dict[int, str]:
        _, places, keys = self._occurrences(contexts)
        return {int(key): contexts.tokens.token(place).lower_ for key, place in zip(keys, places)}

    def _occurrences(self, contexts: Contexts) -> tuple[Ints, Ints, Ints]:
        """The target, position and key of each word in a window, in the order of the targets."""
        tokens = contexts.tokens
        first, last = contexts.bounds
        starts, ends = contexts.starts, contexts.ends
        low, high = np.maximum(starts - self.window, first), np.minimum(ends + self.window, last)
        values = tokens.column(self.attr)
        wanted = values != 0
        if self.content_only:
            wanted &= (tokens.column(IS_STOP) | tokens.column(IS_PUNCT)) == 0
        candidates = wanted.nonzero()[0]
        # Each target's left side and then its right, as a run of the candidates.
        edges = candidates.searchsorted(np.array([low, starts, ends, high]).T.ravel())
        sides = Ragged(edges[1::2] - edges[::2])
        places = candidates.take(sides.ranges(edges[::2]))
        salt = np.uint64(self.attr + (self.window << 16))
        return sides.rows >> 1, places, hash_keys(values.take(places) + salt)


@dataclass(frozen=True)
class NearerWords(View):
    """The words around the target, each once for every one of the `REACHES` that it lies within."""

    def __call__(self, contexts: Contexts) -> Features:
        places = contexts.around(REACHES[-1])[:, _NEARER]
        return Features.from_matrix(contexts.tokens.column(LOWER)[places], places >= 0)

    def describe(self, contexts: Contexts) -> dict[int, str]:
        places = contexts.around(REACHES[-1])[0, _NEARER]
        words = (contexts.tokens.text(place, LOWER) for place in places[places >= 0])
        return dict(zip(self(contexts).keys.tolist(), words))
