"""Dense vectors learned from unlabelled examples, by latent semantic analysis."""

from typing import Any

import numpy as np

from ..evidence.arrays import Floats
from .distances import unit_rows
from .linear import unit


def latent_vectors(sets: Any, width: int) -> Floats:
    """Centred unit vectors, alike for examples whose features tend to occur together."""
    from sklearn.utils.extmath import randomized_svd

    width = min(width, *sets.shape)
    if not width:
        return np.zeros((sets.shape[0], 0), dtype=np.float32)
    left, scales, _ = randomized_svd(unit_rows(sets, idf=True), width, n_iter=4, random_state=0)
    vectors = left * scales
    # An example with no features is like no other, rather than opposite to the average.
    return unit(vectors - vectors.mean(axis=0)) * (np.diff(sets.indptr) > 0)[:, None]
