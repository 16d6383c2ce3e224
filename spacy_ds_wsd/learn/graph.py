"""The sparse nearest-neighbour graph of Niu, Ji and Tan (2005), and its weights."""

from typing import Any

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..progress import track
from .distances import Metric

# Distances held at once. Time grows with the square of the examples, but memory does not.
BLOCK_CELLS = 1 << 23
# Examples with nothing in common are at distance 1, give or take rounding, and get no edge.
UNRELATED = 1 - 1e-6
# Added to each edge's length, since a sparse matrix drops zeros.
TINY = 1e-12
# No edge is lighter than exp(−this), so that a small σ cannot cut the graph.
MAX_EXPONENT = 20.0
# Averages over pairs are taken over at most this many examples.
SAMPLE = 1000


def nearest_neighbours(metric: Metric, k: int) -> Any:
    """Edge lengths, sparse and symmetric: an edge where either is among the other's k nearest."""
    from scipy.sparse import csr_array

    size = len(metric)
    k = min(k, size - 1)
    nearest, lengths = np.empty((size, k), dtype=np.int32), np.empty((size, k))
    blocks = np.array_split(np.arange(size), min(size * size // BLOCK_CELLS + 1, size))
    for rows in track(blocks, "Finding neighbours") if len(blocks) > 1 else blocks:
        distances = metric(rows)
        distances[np.arange(len(rows)), rows] = np.inf
        nearest[rows] = np.argpartition(distances, k, axis=1)[:, :k]
        lengths[rows] = np.take_along_axis(distances, nearest[rows], axis=1)
    related = lengths < UNRELATED
    ends = related.nonzero()[0], nearest[related]
    edges = csr_array((lengths[related] + TINY, ends), shape=(size, size))
    return edges.maximum(edges.T)


def sample(size: int) -> Ints:
    """Up to `SAMPLE` evenly spaced indices."""
    return np.arange(0, size, size // (SAMPLE + 1) + 1)


def bandwidth(distances: Floats, labels: Ints) -> float:
    """σ: the mean distance between labelled examples of different senses, or else 1."""
    across = distances[labels[:, None] != labels]
    return float(across.mean()) if across.any() else 1.0


def gaussian(distances: Floats, sigma: float) -> Floats:
    """W = exp(−d²/σ²)."""
    return np.exp(-np.minimum((distances / sigma) ** 2, MAX_EXPONENT))


def affinities(edges: Any, sigma: float) -> Any:
    """A = C⁻¹ W C⁻¹, where C holds the column sums of W.

    The paper's T is W normalised by columns and then by rows. Normalising A by rows gives the
    same T, and A is symmetric, which lets conjugate gradients solve for the labels.
    """
    weights = edges.copy()
    weights.data = gaussian(edges.data, sigma)
    sums = weights.sum(axis=0)
    weights.data /= sums[weights.indices] * sums.repeat(np.diff(weights.indptr))
    return weights
