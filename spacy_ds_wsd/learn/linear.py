"""Linear classifiers for one lemma. Each returns weights (senses, features) and biases."""

import warnings
from typing import Any

import numpy as np

from ..evidence.arrays import Bools, Floats, Ints

# The margin of a sense that has no example: a little below that of a firmly rejected one.
UNSEEN_MARGIN = -1.2


def fit_svm(rows: Any, labels: Ints, n_senses: int, c: float, seed: int) -> tuple[Floats, Floats]:
    """One-against-the-rest support vector machines on a sparse matrix."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    weights, biases = np.zeros((n_senses, rows.shape[1])), np.full(n_senses, UNSEEN_MARGIN)
    seen = np.unique(labels)
    if len(seen) == 1 or not rows.nnz:
        biases[seen] = 0
        return weights, biases
    with warnings.catch_warnings():
        # Neither slow convergence nor "as many classes as examples" is a fault in thin data.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm = LinearSVC(C=c, dual=True, tol=1e-2, random_state=seed).fit(rows, labels)
    signs = np.array([-1.0, 1.0]) if len(seen) == 2 else np.ones(len(seen))
    weights[seen], biases[seen] = svm.coef_ * signs[:, None], svm.intercept_ * signs
    return weights, biases


def fit_binary_svm(rows: Any, chosen: Bools, c: float, seed: int) -> Floats:
    """The weights of a sparse matrix's columns, with no bias of its own."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # no fault in thin data
        svm = LinearSVC(C=c, dual=True, tol=1e-2, fit_intercept=False, random_state=seed)
        return svm.fit(rows, chosen).coef_[0]


def fit_ridge(rows: Floats, targets: Floats, penalty: float) -> tuple[Floats, Floats]:
    """Least squares from centred rows to targets of shape (examples, senses)."""
    biases = targets.mean(axis=0)
    targets = targets - biases
    n_examples, width = rows.shape
    if n_examples < width:
        weights = rows.T @ np.linalg.solve(rows @ rows.T + penalty * np.eye(n_examples), targets)
    else:
        weights = np.linalg.solve(rows.T @ rows + penalty * np.eye(width), rows.T @ targets)
    return weights.T, biases


def unit(rows: Floats) -> Floats:
    """Scale the last axis to length 1, leaving zeros as they are."""
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i", rows, rows))[..., None], 1e-9)


def sums_by(rows: Ints, n_rows: int) -> Any:
    """A sparse matrix whose product with another adds up the rows that go to one place."""
    from scipy.sparse import csr_array

    ones = np.ones(len(rows), dtype=np.float32)
    return csr_array((ones, (rows, np.arange(len(rows)))), shape=(n_rows, len(rows)))


def sigmoid(log_odds: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.maximum(log_odds, -30)))


def logit(chances: Floats | float) -> Floats:
    inside = np.minimum(np.maximum(chances, 1e-9), 1 - 1e-9)
    return np.log(inside / (1 - inside))
