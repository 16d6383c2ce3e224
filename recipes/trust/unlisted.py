"""Fit the weights of the signs that no listed sense is meant, by logistic regression.

They must give a likelihood ratio, to which a model adds its own prior. So the share of unlisted
uses in each case, among frames of each size, is a fixed offset.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import Bounds, minimize

from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.learn.linear import logit, sigmoid
from spacy_ds_wsd.model.unlisted import sign_names, signs_of
from spacy_ds_wsd.sources.base import Source
from spacy_ds_wsd.training.trust import CELLS

from .cases import Case
from .trust import fused, roughness

# In nats a case, for standardised signs: the pull between neighbouring cells, and towards zero.
SMOOTHNESS, RIDGE = 0.1, 0.002


def fit_signs(
    sources: Mapping[str, Source], cases: Sequence[Case], trust: Floats, alone: bool
) -> dict[str, Floats]:
    """Each sign's weight by cell. alone: for the targets with one listed sense, or the others."""
    rows = np.hstack([case.contexts.frames.sizes == 1 for case in cases]) == alone
    signs = np.hstack([_signs(sources, case, trust) for case in cases])[:, rows]  # (signs, targets)
    cells = np.vstack([case.cells[case.contexts.lemmas] for case in cases])[rows]
    unlisted, offsets, counts = np.hstack([_labels(case) for case in cases])[:, rows]
    names = np.array(sign_names(list(sources)))
    given = signs.any(axis=1)
    scales = np.where(signs.std(axis=1) > 0, signs.std(axis=1), 1)[given, None]
    scaled = signs[given] / scales

    def loss(flat: Floats) -> tuple[float, Floats]:
        table = flat.reshape(len(scaled), *CELLS)
        odds = np.vecdot(scaled.T, cells @ table.reshape(len(scaled), -1).T) + offsets
        total, slopes = roughness(table, SMOOTHNESS, (1, 2, 3))
        total += counts @ (np.logaddexp(0, odds) - unlisted * odds) + RIDGE * flat @ flat
        fit = (scaled * (counts * (sigmoid(odds) - unlisted))) @ cells
        return total, slopes.ravel() + fit.ravel() + 2 * RIDGE * flat

    # More support never makes an unlisted sense likelier.
    limits = np.repeat(
        np.where(np.flatnonzero(given) < 2 * len(sources), 0, np.inf), cells.shape[1]
    )
    bounds = Bounds(-np.inf, limits)
    found = minimize(loss, np.zeros(len(limits)), jac=True, bounds=bounds, options={"maxiter": 400})
    return dict(zip(names[given].tolist(), found.x.reshape(len(scaled), -1) / scales))


def _signs(sources: Mapping[str, Source], case: Case, trust: Floats) -> Floats:
    support = np.array([case.support.get(name, np.zeros(len(case.right))) for name in sources])
    return signs_of(case.contexts.frames, fused(sources, case, trust), support)


def _labels(case: Case) -> Floats:
    """(3, targets): whether the sense is unlisted, the offset, and how much the target counts."""
    frames = case.contexts.frames
    unlisted, sizes = ~frames.max(case.right), np.minimum(frames.sizes, 4)
    shares = (np.bincount(sizes, unlisted) + 0.5) / (np.bincount(sizes) + 1)
    return np.array(
        [unlisted, logit(shares)[sizes], np.full(len(frames), case.weight / len(frames))]
    )
