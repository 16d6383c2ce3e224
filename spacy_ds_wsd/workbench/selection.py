"""Choosing a batch that is both doubtful and varied. Arrays in, row numbers out."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..evidence.arrays import Bools, Floats

# Chosen on *interest* and *line*, where nearby values do about as well.
DOUBT_POWER = 3
IGNORANCE_WEIGHT = 0.2
CONFLICT_WEIGHT = 0.1
# What a feature is still worth once one more label covers it.
DECAY = 0.5
# Keeps variety in play where the model is certain of everything.
LEAST_DOUBT = 1e-3


def doubt(margin: Floats, ignorance: Floats, conflict: Floats) -> Floats:
    """How much the model needs a label. `margin` lies between its two likeliest senses."""
    return LEAST_DOUBT + 1 - margin + IGNORANCE_WEIGHT * ignorance + CONFLICT_WEIGHT * conflict


def choose(features: Any, doubts: Floats, labelled: Bools, is_open: Bools) -> Iterator[int]:
    """The open rows of a sparse 0/1 matrix of examples by features, most useful first.

    gain(x) = doubt(x)³ · Σ worth(f) · DECAY^labels(f) / √|x|, over the features f of x.

    A feature is worth the root of the doubt in the other examples that have it, so an oddity
    teaches nothing. Each choice counts as a label, which steers the next towards other features.
    """
    shared = features.T @ is_open.astype(float)
    worth = np.sqrt((features.T @ (doubts * is_open)) * (1 - 1 / np.maximum(shared, 1)))
    worth *= DECAY ** (features.T @ labelled.astype(float))
    scale = doubts**DOUBT_POWER / np.sqrt(np.maximum(np.diff(features.indptr), 1))
    left = is_open.copy()
    while left.any():
        row = int(np.where(left, scale * (features @ worth + 1e-9), -1).argmax())
        yield row
        left[row] = False
        worth[features.indices[features.indptr[row] : features.indptr[row + 1]]] *= DECAY
