"""English word vectors that come with the package. Their sums imitate a sentence encoder.

Stored models name them, so they never change: better ones would get another name and folder.
"""

import gzip
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load
from spacy.attrs import LOWER

from ..evidence.arrays import Floats, Ints
from .contexts import Contexts, Encoder
from .tokens import Tokens
from .word_pieces import pieces_of, plain_words
from .word_table import Found, WordTable

FOLDER = Path(__file__).parent.parent / "data" / "english"
WORDS, ARRAYS = FOLDER / "words.txt.gz", FOLDER / "vectors.safetensors.gz"
NEAR, FAR = 5, 40  # tokens on each side
# A context of little but function words has a short vector, and says as little.
QUIET_LENGTH = 200.0
# Each token's vector is kept, in whole numbers, for this many distinct tokens.
CACHED_TOKENS = 30_000
PRECISION = 16
# Targets summed at once, which bounds the memory whatever the batch.
CHUNK = 1024
# Up to this many targets, a dense product costs less than building a sparse matrix.
FEW = 4

_STEPS = np.r_[-FAR:0, 1 : FAR + 1]
_COUNTED = np.stack([np.abs(_STEPS) <= NEAR, _STEPS != 0])  # (near and far, steps)


class Vocabulary:
    """The word or piece `words[i]` has the vector `vectors[i] * scales[i]`."""

    def __init__(self) -> None:
        self.words = gzip.decompress(WORDS.read_bytes()).decode().split("\n")
        self.rows = dict(zip(self.words, range(len(self.words))))
        arrays = load(gzip.decompress(ARRAYS.read_bytes()))
        self.vectors, self.scales = arrays["vectors"], arrays["scales"].astype(np.float32)
        self._known = WordTable(self.vectors.shape[1], np.float32, CACHED_TOKENS)

    def is_everyday(self, term: str) -> bool:
        """Whether it is no abbreviation, and common enough to be one of BERT's own pieces."""
        return not term.isupper() and self.rows.get(term.lower(), len(self.words)) < self._n_pieces

    @cached_property
    def _n_pieces(self) -> int:
        """They come first, and end with those that continue a word."""
        return 1 + max(row for word, row in self.rows.items() if word.startswith("##"))

    def of_tokens(self, tokens: Tokens, positions: Ints) -> Floats:
        """Of shape (positions, width). The values are whole, so they add up alike in any batch."""
        table, rows, _ = self.look_up(tokens, positions)
        return table.take(rows, axis=0)

    def look_up(self, tokens: Tokens, positions: Ints) -> Found:
        """The same, as rows of a table."""
        words = tokens.column(LOWER).take(positions)
        return self._known(words, lambda at: self._of_text(tokens.text(positions[at], LOWER))[None])

    def _of_text(self, text: str) -> Floats:
        total = np.zeros(self.vectors.shape[1], dtype=np.float32)
        for word in plain_words(text[:100]):
            if rows := pieces_of(word, self.rows):
                total += self.scales[rows] @ self.vectors[rows] / len(rows) ** 0.5
        return np.rint(PRECISION * total)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


@dataclass(frozen=True)
class StaticVectors(Encoder):
    """The target's vector is the sum of the near words', and its sentence's that of the far."""

    def __call__(self, contexts: Contexts) -> Floats:
        if len(contexts) <= CHUNK:
            return _sums(contexts, slice(None))
        starts = range(0, len(contexts), CHUNK)
        return np.concatenate([_sums(contexts, slice(at, at + CHUNK)) for at in starts])


def _sums(contexts: Contexts, rows: slice) -> Floats:
    """Of shape (targets, 2, width), without the targets' own words."""
    places = contexts.around(FAR)[rows, _STEPS + FAR]  # (targets, 2 · FAR)
    if len(places) <= FEW:
        vectors = vocabulary().of_tokens(contexts.tokens, places[places >= 0])
        targets, columns = (places >= 0).nonzero()
        own = targets == np.arange(len(places))[:, None, None]  # (targets, 1, words)
        return (own & _COUNTED[:, columns]).astype(np.float32) @ vectors
    from scipy.sparse import csr_array

    inside = places >= 0
    table, found, _ = vocabulary().look_up(contexts.tokens, places[inside])
    words = np.zeros(places.shape, dtype=np.int32)
    words[inside] = found
    counted = inside[:, None] & _COUNTED  # (targets, 2, steps)
    columns = np.broadcast_to(words[:, None], counted.shape)[counted]
    offsets = np.append(0, counted.sum(axis=2).cumsum()).astype(np.int32)
    windows = np.ones(len(columns), dtype=np.float32), columns, offsets
    sums = csr_array(windows, shape=(2 * len(places), len(table))) @ table
    return sums.reshape(len(places), 2, table.shape[1])
