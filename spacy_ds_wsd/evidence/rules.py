"""Rules of combination. Each takes masses stacked by source, and runs in O(senses)."""

import numpy as np

from .arrays import Floats
from .masses import Masses


def dempster(sources: Masses) -> tuple[Masses, Floats]:
    """Dempster's rule, and the conflict that it normalises away.

    m({c}) ∝ Π Pl({c}) − Π m(Θ), and m(Θ) ∝ Π m(Θ). Total conflict gives total ignorance.
    """
    frames = sources.frames
    ignorance = sources.ignorance.prod(axis=0)
    singletons = np.maximum(sources.plausibility().prod(axis=0) - frames.spread(ignorance), 0)
    agreement = frames.sum(singletons) + ignorance
    total = np.where(agreement > 0, agreement, 1)
    ignorance = np.where(agreement > 0, ignorance / total, 1)
    return Masses(frames, singletons / frames.spread(total), ignorance), (1 - agreement).clip(0, 1)


def average(sources: Masses) -> Masses:
    return Masses(sources.frames, sources.singletons.mean(axis=0), sources.ignorance.mean(axis=0))


def add_weights(sources: Masses, trust: Floats) -> tuple[Masses, Floats]:
    """Dempster's rule over weights of evidence scaled by `trust`, and its conflict.

    Equal to `dempster(Masses.from_weights(...))`, but in log space, where nothing underflows.
    """
    frames = sources.frames
    weights = sources.weights() * frames.spread(trust)
    stacked = np.concatenate([weights, weights.sum(axis=0, keepdims=True)])
    masses = Masses.from_weights(frames, stacked)
    # What normalising divides by is exp(max weight) / max plausibility.
    log_norms = frames.max(stacked) - np.log(frames.max(masses.singletons) + masses.ignorance)
    conflict = -np.expm1(log_norms[-1] - log_norms[:-1].sum(axis=0))
    return masses.of_sources(-1), conflict.clip(0, 1) + 0.0
