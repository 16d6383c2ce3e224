"""Spreading labels over a graph."""

from typing import Any

import numpy as np

from ..evidence.arrays import Floats

TOLERANCE = 1e-6
# Exact arithmetic needs at most one step per node. These allow for rounding.
SPARE_STEPS = 100


def propagate(affinities: Any, seeds: Floats) -> Floats:
    """Y_U = (I − T_UU)⁻¹ T_UL Y_L, where T is the symmetric `affinities` normalised by rows.

    `seeds` and the result have shape (nodes, senses). Rows of `seeds` that are not zero are
    clamped. A node with no path to any of them stays exactly zero.

    Conjugate gradients with a diagonal preconditioner solve for all the senses together.
    """
    degrees = affinities.sum(axis=1)[:, None]
    free = ~seeds.any(axis=1, keepdims=True) & (degrees > 0)
    scale = free / np.where(free, degrees, 1)
    result = seeds.astype(float)
    residual = affinities @ result
    direction = scale * residual
    error = _dot(residual, direction)
    enough = error * TOLERANCE**2
    for _ in range(len(seeds) + SPARE_STEPS):
        if (error <= enough).all():
            break
        image = degrees * direction - affinities @ direction
        step = _ratio(error, _dot(direction, image))
        result += step * direction
        residual -= step * image
        scaled = scale * residual
        previous, error = error, _dot(residual, scaled)
        direction = scaled + _ratio(error, previous) * direction
    return result.clip(min=0)


def _dot(left: Floats, right: Floats) -> Floats:
    return np.einsum("ns,ns->s", left, right)


def _ratio(above: Floats, below: Floats) -> Floats:
    """Zero for a sense that has no seed, or that is already solved."""
    return above / np.where(below > 0, below, np.inf)
