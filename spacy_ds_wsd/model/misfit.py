"""How likely it is that none of a target's senses fits, learned by hiding the right one.

It is a logistic regression on the sources' support for the senses that are listed.
"""

import numpy as np

from ..evidence.arrays import Bools, Floats
from ..evidence.ragged import Ragged
from .held_out import HeldOut

# The assumed share of targets whose sense is not listed.
UNLISTED_SHARE = 0.05


def misfit(weights: Floats, frames: Ragged, probs: Floats, support: Floats) -> Floats:
    """weights: a row for frames of several senses, and one for frames of one."""
    log_odds = np.vecdot(_signs(frames, probs, support), weights[(frames.sizes == 1).astype(int)])
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def fit_misfit(held_out: HeldOut, probs: Floats) -> Floats:
    """Each held-out example is shown as it is, and without its right sense."""
    from sklearn.linear_model import LogisticRegression

    frames = held_out.masses.frames
    right = frames.slots == frames.spread(held_out.labels)

    def signs(shown: Bools) -> tuple[Floats, Floats]:
        """Of frames that keep several senses, and of those that keep one."""
        sizes = frames.sum(shown.astype(int))
        left = Ragged(sizes[sizes > 0])
        table = _signs(left, left.normalise(probs[shown] + 1e-30), held_out.support[:, shown])
        return table[left.sizes > 1], table[left.sizes == 1]

    weights = []
    for fitting, hidden in zip(signs(right | ~right), signs(~right)):
        if not len(fitting) or not len(hidden):  # then only the assumed share is known
            weights.append(
                np.eye(fitting.shape[1])[-1] * np.log(UNLISTED_SHARE / (1 - UNLISTED_SHARE))
            )
            continue
        shares = {0: (1 - UNLISTED_SHARE) / len(fitting), 1: UNLISTED_SHARE / len(hidden)}
        regression = LogisticRegression(
            C=1e4, fit_intercept=False, class_weight=shares, tol=1e-7, max_iter=1000
        )
        labels = np.repeat([0, 1], [len(fitting), len(hidden)])
        weights.append(regression.fit(np.vstack([fitting, hidden]), labels).coef_[0])
    return np.array(weights)


def _signs(frames: Ragged, probs: Floats, support: Floats) -> Floats:
    """(targets, 2 · sources + 1): each source's expected and greatest support, and a constant."""
    return np.vstack([frames.sum(support * probs), frames.max(support), np.ones(len(frames))]).T
