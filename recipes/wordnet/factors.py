"""A softmax over candidates whose scores are dot products of two learned embeddings."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from spacy_ds_wsd.evidence.arrays import Floats, Ints
from spacy_ds_wsd.evidence.ragged import Ragged

BATCH = 1000


@dataclass(frozen=True)
class Choices:
    """Example `i` chooses `labels[i]` among its row of `candidates`, laid out by `frames`.

    offsets: a fixed score for each candidate, to which the model learns to add.
    """

    frames: Ragged
    candidates: Ints
    labels: Ints
    offsets: Floats


class _Embedding:
    """Sparse features times a matrix, trained by Adagrad with one rate for each row."""

    def __init__(self, weights: Floats, rate: float, decay: float) -> None:
        self.weights, self.rate, self.decay = weights.astype(np.float32), rate, decay
        self.squares = np.full(len(weights), 0.1, dtype=np.float32)

    def step(self, features: Any, slopes: Floats) -> None:
        used, columns = np.unique(features.indices, return_inverse=True)
        shape = features.shape[0], len(used)
        narrow = type(features)((features.data, columns, features.indptr), shape=shape)
        gradient = narrow.T @ slopes + self.decay * self.weights[used]
        self.squares[used] += (gradient**2).mean(axis=1)
        self.weights[used] -= self.rate * gradient / np.sqrt(self.squares[used])[:, None]


def fit_factors(
    examples: Any,
    candidates: Any,
    choices: Choices,
    width: int,
    *,
    epochs: int = 6,
    rate: float = 0.05,
    decay: float = 0.05,
    dropout: float = 0.3,
) -> tuple[Floats, Floats]:
    """Embed the columns of two CSR matrices: the features of examples, and of candidates.

    score(i, c) = offset + (examples[i] · P) · (candidates[c] · Q). Returns P and Q.
    """
    from scipy.sparse import csr_array

    random = np.random.default_rng(0)
    left = _Embedding(random.normal(0, 0.02, (examples.shape[1], width)), rate, decay)
    # Common features start further from zero, which gets the other side learning.
    spreads = np.where((candidates > 0).sum(axis=0) > 500, 0.2, 0.02)[:, None]
    right = _Embedding(random.normal(0, spreads, (candidates.shape[1], width)), rate, decay)
    size = len(choices.labels)
    for _ in range(epochs):
        for rows in np.array_split(random.permutation(size), size // BATCH + 1):
            frames, flat = choices.frames.take(rows)
            seen, offered = examples[rows], candidates[choices.candidates[flat]]
            seen.data *= (random.random(seen.nnz) > dropout) / np.float32(1 - dropout)
            asked, answers = (seen @ left.weights)[frames.rows], offered @ right.weights
            errors = frames.softmax(np.vecdot(asked, answers) + choices.offsets[flat]).astype("f4")
            errors[frames.starts + choices.labels[rows]] -= 1
            left.step(seen, csr_array((errors, np.arange(frames.total), frames.offsets)) @ answers)
            right.step(offered, errors[:, None] * asked)
    return left.weights, right.weights
