"""Guessing each word's part of speech where the pipeline has no tagger."""

import numpy as np
from spacy.attrs import IS_LOWER, LOWER, SUFFIX

from ..evidence.arrays import Arrays, Floats, Ints
from ..learn.index import KeyIndex
from ..views.contexts import OUTSIDE
from ..views.features import GOLDEN_64, hash_keys
from ..views.tokens import Tokens

# Noun, verb, adjective, adverb, and no target at all.
N_CLASSES, NO_TARGET = 5, 4
ATTRS = (IS_LOWER, SUFFIX)
SHAPES = {"keys": "features < any", "weights": f"features+1 {N_CLASSES}", "bias": f"{N_CLASSES}"}

# Each feature joins some (column, offset) pairs. A word's "kind" says which parts of speech
# WordNet allows it, which is likeliest, and whether it is inflected.
_FEATURES = (
    (("word", 0),),
    (("word", -1),),
    (("word", 1),),
    (("word", -2),),
    (("suffix", 0),),
    (("kind", 0), ("lower", 0), ("lower", -1)),
    (("kind", 0), ("word", -1)),
    (("kind", 0), ("word", 1)),
    (("kind", 0), ("kind", -1)),
    (("kind", 0), ("kind", 1)),
    (("kind", -1), ("word", -2)),
    (("kind", 1), ("kind", 2)),
)
_COLUMNS = ("word", "suffix", "kind", "lower")
_OFFSETS = np.arange(-2, 3)


def _multipliers() -> Ints:
    matrix = np.zeros((len(_OFFSETS) * len(_COLUMNS), len(_FEATURES)), dtype=np.uint64)
    factor = int(GOLDEN_64)
    for number, feature in enumerate(_FEATURES):
        for column, offset in feature:
            factor = factor * int(GOLDEN_64) % 2**64
            matrix[(offset + 2) * len(_COLUMNS) + _COLUMNS.index(column), number] = factor
    return matrix


_MULTIPLIERS = _multipliers()


def class_features(tokens: Tokens, kinds: Ints, positions: Ints) -> Ints:
    """Keys of shape (positions, features). `kinds` has one value for every token."""
    columns = [tokens.column(LOWER), tokens.column(SUFFIX), kinds + 1, tokens.column(IS_LOWER) + 1]
    table = np.full((len(tokens) + 1, len(columns)), OUTSIDE)
    table[:-1] = np.array(columns, dtype=np.uint64).T
    docs, offsets = tokens.by_doc.rows.take(positions), tokens.by_doc.offsets
    places = positions[:, None] + _OFFSETS
    inside = (places >= offsets.take(docs)[:, None]) & (places < offsets.take(docs + 1)[:, None])
    windows = table.take(np.where(inside, places, -1), axis=0)
    return hash_keys(windows.reshape(len(positions), len(_MULTIPLIERS)) @ _MULTIPLIERS)


class ClassGuesser:
    """Multinomial logistic regression over `class_features`."""

    def __init__(self, arrays: Arrays) -> None:
        self.index = KeyIndex(arrays["keys"])
        self.weights = arrays["weights"].astype(np.float32)  # the last row, for no key, is zeros
        self.bias = arrays["bias"]

    def __call__(self, tokens: Tokens, kinds: Ints, positions: Ints) -> Floats:
        """Odds of shape (positions, classes)."""
        keys = class_features(tokens, kinds, positions).T
        rows = self.index(keys.ravel()).reshape(keys.shape)
        return np.exp(self.weights.take(rows, axis=0).sum(axis=0) + self.bias)

    def clues(self, tokens: Tokens, kinds: Ints, position: int, classes: Ints) -> dict[str, float]:
        """The log odds that each neighbouring word gives the first of two classes."""
        rows = self.index(class_features(tokens, kinds, np.array([position]))[0])
        clues: dict[str, float] = {}
        for feature, (first, second) in zip(_FEATURES, self.weights[rows][:, classes].tolist()):
            offset = max((offset for _, offset in feature), key=abs)
            doc = tokens.by_doc.row(tokens.by_doc.rows[position])
            if offset and doc.start <= position + offset < doc.stop:
                word = tokens.token(position + offset).lower_
                name = f"{word} ({offset:+d})" if word.isalpha() else ""
                clues[name] = clues.get(name, 0) + first - second
        return clues
