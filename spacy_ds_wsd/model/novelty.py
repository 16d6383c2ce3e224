"""How likely it is that a context shows a sense that the labels missed.

Signs of familiarity are standardised against held-out examples of the same lemma, and averaged.
"""

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from .combiners import Verdict
from .held_out import HeldOut

# The chance is Bayes' rule for two normal curves of equal spread. These are the assumed share of
# unseen senses, and how many standard deviations less familiar they are taken to look.
UNSEEN_SHARE = 0.05
SEPARATION = 1.6
# The share of the average that goes to the verdict's own decisiveness.
DECISIVENESS = 0.6
# A group's statistics count this many examples' worth of those over all groups.
POOLED_EXAMPLES = 10
MIN_EXAMPLES = 5


def fit_novelty(held_out: HeldOut, verdict: Verdict) -> Arrays:
    """A linear score per group, or nothing if no source gives support."""
    if len(held_out) < MIN_EXAMPLES or not held_out.support.any():
        return {}
    signs = _signs(verdict, held_out.support)
    varies = signs[1:].std(axis=1) > 0
    shares = np.append(DECISIVENESS, (1 - DECISIVENESS) * varies / max(varies.sum(), 1))
    means, spreads = _moments(held_out, signs)
    slopes = shares / spreads
    score = ((signs.T - means[held_out.groups]) * slopes[held_out.groups]).sum(axis=1)
    slopes /= _moments(held_out, score[None])[1]
    return {"means": means, "slopes": slopes}


def novelty(fitted: Arrays, verdict: Verdict, support: Floats, groups: Ints) -> Floats:
    signs = _signs(verdict, support).T
    familiarity = ((signs - fitted["means"][groups]) * fitted["slopes"][groups]).sum(axis=1)
    log_odds = np.log(UNSEEN_SHARE / (1 - UNSEEN_SHARE)) - SEPARATION * (
        familiarity + SEPARATION / 2
    )
    return 1 / (1 + np.exp(-log_odds.clip(-30, 30)))


def _signs(verdict: Verdict, support: Floats) -> Floats:
    """Per target: the chosen sense's log odds, then each source's support for that sense."""
    frames = verdict.masses.frames
    chosen = frames.starts + frames.argmax(verdict.probs)
    top = verdict.probs[chosen].clip(1e-9, 1 - 1e-9)
    decisiveness = np.log(top / (1 - top)) * (frames.sizes > 1)
    return np.concatenate([decisiveness[None], support[:, chosen]])


def _moments(held_out: HeldOut, values: Floats) -> tuple[Floats, Floats]:
    """Each group's mean and standard deviation of each row of values."""
    counts = np.bincount(held_out.groups, minlength=held_out.n_groups)[:, None] + POOLED_EXAMPLES

    def mean(rows: Floats) -> Floats:
        return (held_out.sum_by_group(rows) + POOLED_EXAMPLES * rows.mean(axis=1)) / counts

    means = mean(values)
    spreads = np.sqrt(mean((values - means[held_out.groups].T) ** 2))
    return means, np.where(spreads > 1e-6, spreads, np.inf)
