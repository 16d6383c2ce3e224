"""Which kinds of sense fit the target's neighbours, learned over all lemmas together.

A sense is known by its synset, its hypernyms and its lexicographer file, so what is learned of
"a glass of wine" carries over to drinks that SemCor never mentions.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from spacy.attrs import LOWER, SUFFIX

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.masses import Masses
from ...evidence.shapes import Shapes
from ...learn.index import KeyIndex
from ...views.contexts import Contexts
from ...views.features import hash_keys
from ...views.local import Patterns
from ..base import Predictor
from .common import (
    SENSE_SHAPES,
    Prebuilt,
    sense_scores,
)

REACH = 3
WORDS = Patterns(LOWER, ((-2,), (-1,), (1,), (2,), (3,), (-2, -1), (1, 2)))
ENDINGS = Patterns(SUFFIX, ((-1,), (0,), (1,)))
NEIGHBOURS = np.array([at for at in range(2 * REACH + 1) if at != REACH])
OFFSET_SALTS = NEIGHBOURS.astype(np.uint64) << 8


class Neighbourhood:
    """A fixed number of keys per target: words and endings in place, nearby words in any place,
    and the lexicographer file of each neighbour's likeliest sense."""

    def __init__(self, arrays: Arrays) -> None:
        self.index, self.kinds = KeyIndex(arrays["kind_keys"]), arrays["kinds"].astype(np.uint64)

    def __call__(self, contexts: Contexts) -> Ints:
        words = contexts.window(LOWER, REACH)
        nearby = hash_keys(words.take(NEIGHBOURS, axis=1))
        kinds = self.kinds.take(self.index(nearby.ravel())).reshape(nearby.shape)
        placed = [WORDS.values(words), ENDINGS.values(contexts.window(SUFFIX, 1))]
        return np.concatenate([nearby, hash_keys(np.hstack([*placed, kinds + OFFSET_SALTS]))], 1)


class PatternPredictor(Predictor):
    def __init__(self, arrays: Arrays) -> None:
        self.arrays, self.describe = arrays, Neighbourhood(arrays)
        self.index = KeyIndex(arrays["keys"])

    def _vectors(self, contexts: Contexts) -> Ints:
        """Of shape (features, targets, width)."""
        keys = self.describe(contexts).T
        return self.arrays["features"].take(self.index(keys.ravel()).reshape(keys.shape), axis=0)

    def _scores(self, contexts: Contexts, vectors: Ints) -> Floats:
        summed = np.add.reduce(vectors, axis=0, dtype=np.int16).astype(np.float32)
        return sense_scores(self.arrays, contexts, summed) * self.arrays["features_scale"]

    def __call__(self, contexts: Contexts) -> Masses:
        return Masses.from_scores(contexts.frames, self._scores(contexts, self._vectors(contexts)))

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        """Each feature is put down to the neighbour that it rests on."""
        spans = [pattern[-1] if pattern[0] > 0 else pattern[0] for pattern in WORDS.patterns]
        around = (NEIGHBOURS - REACH).tolist()
        offsets = [*around, *spans, *(pattern[0] for pattern in ENDINGS.patterns), *around]
        vectors, places = self._vectors(contexts), contexts.around(REACH)[0]
        clues = {}
        for offset in range(-REACH, REACH + 1):
            if (place := places[offset + REACH]) >= 0:
                text = f"{contexts.tokens.token(place).lower_} ({offset:+d})"
                clues[text] = self._scores(contexts, vectors[np.equal(offsets, offset)])
        return clues


@dataclass(frozen=True)
class SensePatterns(Prebuilt):
    width: int
    weight: float
    attrs = (SUFFIX,)
    shapes: ClassVar[Shapes] = {
        **SENSE_SHAPES,
        "keys": "keys < any",
        "features": "keys+1 width",
        "features_scale": "1",
        "kind_keys": "words < any",
        "kinds": "words+1",
    }

    def load(self, arrays: Arrays) -> PatternPredictor:
        return PatternPredictor(arrays)
