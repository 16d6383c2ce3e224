"""The entropy criteria by which Niu, Ji and Tan (2005) choose a distance. Lower is better."""

import numpy as np

from ..evidence.arrays import Floats, Ints
from .graph import gaussian

CRITERIA = ("W", "D", "Y")


def entropy(matrix: Floats) -> float:
    """Dash and Liu's H(Q) = −Σ [S log S + (1 − S) log(1 − S)], where S = 0.5 ^ (Q / mean Q)."""
    from scipy.special import entr

    if not matrix.any():
        return 0.0
    similar = np.exp2(-matrix / matrix.mean(dtype=float))
    return float((entr(similar) + entr(1 - similar)).sum())


def weight_entropy(distances: Floats, sigma: float) -> float:
    """H(W), over all pairs. On the graph's edges alone, S would be 0 or 1 everywhere."""
    weights = gaussian(distances, sigma)
    np.fill_diagonal(weights, 0)
    return entropy(weights)


def class_entropy(distances: Floats, labels: Ints) -> float:
    """H(D), where D holds the mean distance between the labelled examples of each two senses."""
    members = labels == np.unique(labels)[:, None]
    shares = members / members.sum(axis=1, keepdims=True)
    return entropy(shares @ distances @ shares.T)
