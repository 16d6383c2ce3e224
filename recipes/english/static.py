"""A vector for each common word, from the small encoder reading it alone."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from spacy_ds_wsd.evidence.arrays import Floats, Ints
from spacy_ds_wsd.evidence.ragged import Ragged

from .passages import UNLABELLED, Passage, Passages

N_WORDS = 50_000


def common_words(texts: Iterable[Passages]) -> Passages:
    """One window for each lower-cased word, commonest first."""
    counts: Counter[str] = Counter()
    for passages in texts:
        starts, ends = passages.windows.T
        read = np.concatenate([passages.tokens[start:end] for start, end in zip(starts, ends)])
        for word, count in zip(passages.vocabulary.tolist(), np.bincount(read).tolist()):
            counts[word.lower()] += count
    words = (word for word, _ in counts.most_common(N_WORDS))
    return Passages.gather(Passage([word], [(0, 1)], [(0, 1, 0, UNLABELLED)]) for word in words)


class StaticVectors:
    """Centred unit vectors, weighted by rarity as in SIF (Arora et al. 2017).

    The last row is zeros, for any other word.
    """

    def __init__(self, words: Passages, vectors: Floats) -> None:
        self.words: list[str] = words.vocabulary.tolist()
        self.index = {word: row for row, word in enumerate(self.words)}
        centred = vectors.astype(np.float32) - vectors.mean(0, dtype=np.float32)
        self.vectors = np.pad(unit(centred), [(0, 1), (0, 0)])
        ranks = np.arange(len(self.vectors), dtype=np.float32)
        self.weights = ranks / (ranks + 300)  # by Zipf's law

    def rows(self, passages: Passages) -> Ints:
        """The row of the word at each position."""
        words = passages.vocabulary.tolist()
        return np.array([self.index.get(word.lower(), len(self.words)) for word in words])[
            passages.tokens
        ]

    def means(self, passages: Passages, starts: Ints, ends: Ints) -> Floats:
        """The direction of the words in each stretch of positions."""
        stretches = Ragged(ends - starts)
        rows = self.rows(passages)[stretches.ranges(starts)]
        shape = len(starts), len(self.vectors)
        return unit(csr_array((self.weights[rows], rows, stretches.offsets), shape) @ self.vectors)


def unit(vectors: Floats) -> Floats:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


def components(vectors: Floats, width: int) -> Floats:
    """(columns + 1, width): principal components, half whitened, and a last row for the offset.

    `projected` vectors have a mean squared length of 1.
    """
    sample = vectors[:: len(vectors) // 30_000 + 1].astype(np.float32)
    variances, axes = np.linalg.eigh(np.cov(sample.T, dtype=np.float32))
    variances, axes = variances[::-1][:width], axes[:, ::-1][:, :width]
    axes = axes * variances**-0.25 / np.sqrt(np.sqrt(variances).sum())
    return np.vstack([axes, -sample.mean(0) @ axes]).astype(np.float32)


def projected(vectors: Floats, axes: Floats) -> Floats:
    return vectors.astype(np.float32) @ axes[:-1] + axes[-1]
