"""A softmax over candidates whose scores are a bilinear form of two fixed vectors."""

import numpy as np

from spacy_ds_wsd.evidence.arrays import Floats

from .factors import Choices

BATCH = 1000


def fit_bilinear(
    examples: Floats,
    candidates: Floats,
    choices: Choices,
    start: Floats,
    *,
    epochs: int = 2,
    rate: float = 0.02,
) -> Floats:
    """W, for score(i, c) = offset + examples[i] · W · candidates[c], by RMSprop from `start`."""
    from scipy.sparse import csr_array

    random, size = np.random.default_rng(0), len(choices.labels)
    batches = [
        rows
        for _ in range(epochs)
        for rows in np.array_split(random.permutation(size), size // BATCH + 1)
    ]
    weights, squares = start.astype(np.float32), np.zeros_like(start, dtype=np.float32)
    for step, rows in enumerate(batches):
        frames, flat = choices.frames.take(rows)
        seen, offered = examples[rows], candidates[choices.candidates[flat]]
        scores = np.vecdot((seen @ weights)[frames.rows], offered) + choices.offsets[flat]
        errors = frames.softmax(scores).astype(np.float32)
        errors[frames.starts + choices.labels[rows]] -= 1
        gradient = seen.T @ (csr_array((errors, np.arange(frames.total), frames.offsets)) @ offered)
        squares += max(1 / (step + 1), 0.01) * (gradient**2 - squares)
        weights -= rate * (1 - step / len(batches)) * gradient / np.sqrt(squares + 1e-12)
    return weights
