"""Fitting one weight per source, so that softmax(Σ β · score) predicts held-out labels."""

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..evidence.ragged import Ragged

# Gaussian priors, in nats per squared relative change: of the pooled weights around their
# defaults, and of a group's weights around the pooled ones.
POOLED_STIFFNESS = 2.0
GROUP_STIFFNESS = 10.0
# Every source keeps a trace of its default, so that thin data still breaks ties.
FLOOR = 1e-3


def fit_weights(
    scores: Floats, frames: Ragged, labels: Ints, groups: Ints, n_groups: int, defaults: Floats
) -> Floats:
    """Weights β ≥ 0 of shape (groups, sources), for scores of shape (sources, frames.total).

    A group with few examples stays near the weights pooled over all groups, and those stay
    near `defaults` when there is little data at all. Those are by source, or (groups, sources).
    """
    by_group = defaults.ndim == 2
    defaults = np.broadcast_to(defaults, (n_groups, len(scores)))
    if not len(frames):
        return defaults.copy()
    scaled = scores * defaults[frames.spread(groups)].T
    one_group = np.zeros_like(groups)
    pooled = _fit(scaled, frames, labels, one_group, np.ones((1, len(scores))), POOLED_STIFFNESS)
    seen, groups = np.unique(groups, return_inverse=True)
    result = np.tile(pooled, (n_groups, 1))
    if by_group:
        # What held for groups with enough labels to judge by need not hold for the others.
        result[np.setdiff1d(np.arange(n_groups), seen)] = 1
    if len(seen) > 1:
        result[seen] = _fit(scaled, frames, labels, groups, result[seen], GROUP_STIFFNESS)
    return result * defaults


def _fit(
    scores: Floats, frames: Ragged, labels: Ints, groups: Ints, centre: Floats, stiffness: float
) -> Floats:
    from scipy.optimize import minimize

    truth = frames.starts + labels
    by_sense = frames.spread(groups)
    # Each group's own scale, which keeps the problem well conditioned.
    unit = 1 / np.sqrt(np.bincount(groups) + stiffness)[:, None]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(centre.shape) * unit
        logits = np.einsum("sc,cs->c", scores, weights[by_sense])
        logits -= frames.spread(frames.max(logits))
        odds = np.exp(logits)
        totals = frames.sum(odds)
        errors = odds / frames.spread(totals)
        errors[truth] -= 1
        slopes = [np.bincount(by_sense, errors * row, len(centre)) for row in scores]
        drift = weights - centre
        value = np.log(totals).sum() - logits[truth].sum() + stiffness * (drift**2).sum() / 2
        return value, ((np.array(slopes).T + stiffness * drift) * unit).ravel()

    lowest = (FLOOR / unit * np.ones_like(centre)).ravel()
    best = minimize(
        loss,
        (centre / unit).ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=[(low, None) for low in lowest],
        options={"ftol": 1e-7},
    )
    return best.x.reshape(centre.shape) * unit
