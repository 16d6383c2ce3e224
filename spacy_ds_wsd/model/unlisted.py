"""How likely it is that none of a target's listed senses is meant.

The log odds are a prior for the term, plus a log likelihood ratio that is linear in some *signs*:
above all, how well the sources find the listed senses to suit the context.
"""

from collections.abc import Sequence

import numpy as np

from ..evidence.arrays import Bools, Floats, Ints
from ..evidence.ragged import Ragged
from ..learn.linear import logit
from .held_out import HeldOut

# The share of a word's uses that is taken to be unlisted, where nothing more is known.
# At twice this, most of the answers that `fast` withholds from present-day text are right.
USUAL_SHARE = 0.05
LISTS = ("several senses", "one sense")  # each has its own weights
# These follow each source's two signs.
SHARED_SIGNS = ("log odds of the best sense", "log of the senses", "constant")
# A text this short has no support to give, so it gets these log odds as the benefit of the doubt.
BARE_TOKENS, BARE_LOG_ODDS = 4, -3.5
# With fewer examples that have a rival sense, no sign is trusted.
LEAST_EXAMPLES = 5
STRENGTH = 0.1  # scikit-learn's C, on standardised signs


def sign_names(sources: Sequence[str]) -> list[str]:
    own = [f"{kind} {name}" for kind in ("expected", "greatest") for name in sources]
    return [*own, *SHARED_SIGNS]


def signs_of(frames: Ragged, probs: Floats, support: Floats) -> Floats:
    """(signs, targets): each source's expected support, each one's greatest, and the others."""
    sources = len(support)
    signs = np.ones((2 * sources + len(SHARED_SIGNS), len(frames)))
    signs[:sources], signs[sources : 2 * sources] = frames.sum(support * probs), frames.max(support)
    signs[-3], signs[-2] = logit(frames.max(probs)) * (frames.sizes > 1), np.log(frames.sizes)
    return signs


def bareness(lengths: Ints) -> Floats:
    """Log odds, from the tokens in each target's document. They fade quickly."""
    return BARE_LOG_ODDS * np.minimum(BARE_TOKENS / lengths, 1) ** 3


def log_ratios(weights: Floats, lemmas: Ints, frames: Ragged, signs: Floats) -> Floats:
    """weights: (lemmas or 1, 2, signs), for frames of several senses and for frames of one."""
    return np.vecdot(weights[lemmas % len(weights), np.equal(frames.sizes, 1) * 1], signs.T)


def fit_by_hiding(held_out: HeldOut, probs: Floats) -> Floats:
    """Logistic regression on each held-out example as it is, and without its right sense.

    The frame's size is no sign here, since it would give the hiding away.
    """
    from sklearn.linear_model import LogisticRegression

    frames = held_out.masses.frames
    right = frames.slots == frames.spread(held_out.labels)
    weights = np.zeros((1, 2, 2 * len(held_out.support) + len(SHARED_SIGNS)))
    used = np.r_[: weights.shape[2] - len(SHARED_SIGNS) + 1, -1]

    def signs(shown: Bools) -> tuple[Floats, Floats]:
        """Of frames that keep several senses, and of those that keep one."""
        sizes = frames.sum(shown.astype(int))
        left = Ragged(sizes[sizes > 0])
        table = signs_of(left, left.normalise(probs[shown] + 1e-30), held_out.support[:, shown])
        return table[used].T[left.sizes > 1], table[used].T[left.sizes == 1]

    if right.all():
        return weights
    for row, (listed, hidden) in enumerate(zip(signs(right | ~right), signs(~right))):
        if min(len(listed), len(hidden)) >= LEAST_EXAMPLES:
            labels = np.repeat([0, 1], [len(listed), len(hidden)])
            table = np.vstack([listed, hidden])[:, :-1]
            spreads = np.where(table.std(axis=0) > 1e-6, table.std(axis=0), np.inf)
            regression = LogisticRegression(C=STRENGTH, class_weight="balanced", max_iter=1000)
            regression.fit(table / spreads, labels)
            weights[0, row, used] = *regression.coef_[0] / spreads, *regression.intercept_
    return weights
