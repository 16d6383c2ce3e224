"""Distances between sets of features, from 0 to 1, computed a block of rows at a time."""

from typing import Any

import numpy as np

from ..evidence.arrays import Floats, Ints

DISTANCES = ("cosine", "js")
# A feature in more than one example in 16 is quicker to multiply as a dense column.
DENSE_RARITY = 16
MAX_DENSE_COLUMNS = 256


def unit_rows(sets: Any, *, idf: bool) -> Any:
    """A sparse 0/1 matrix with its rows scaled to length 1, rare features first weighted up."""
    rows = sets.astype(np.float32)
    if idf:
        counts = np.bincount(sets.indices, minlength=sets.shape[1])
        rows.data *= np.log(sets.shape[0] / counts[sets.indices])
    lengths = np.sqrt(rows.multiply(rows).sum(axis=1))
    rows.data /= np.maximum(lengths, 1e-9).repeat(np.diff(rows.indptr))
    return rows


class Metric:
    """1 − similarity, between the rows of a sparse 0/1 matrix.

    name: "cosine", or "js" for the Jensen-Shannon divergence, in bits, between uniform
        distributions over two sets. Only the cosine uses `idf`.
    vectors: dense rows of squared length `share`. Their dot product supplies that share of
        the similarity.
    """

    def __init__(
        self,
        sets: Any,
        name: str,
        *,
        idf: bool = False,
        vectors: Floats | None = None,
        share: float = 0.0,
    ) -> None:
        self.name, self.vectors, self.share = name, vectors, share
        self.sizes = np.diff(sets.indptr)
        rows = unit_rows(sets, idf=idf) if name == "cosine" else sets.astype(np.float32)
        counts = np.bincount(sets.indices, minlength=sets.shape[1])
        order = np.argsort(-counts, kind="stable")
        n_dense = min(int((counts * DENSE_RARITY > len(self)).sum()), MAX_DENSE_COLUMNS)
        self._common = rows[:, order[:n_dense]].toarray()
        self._rare = rows[:, order[n_dense:]]
        self._rare_by_column = self._rare.T.tocsr()

    def __len__(self) -> int:
        return len(self.sizes)

    def __call__(self, rows: Ints, columns: Ints | None = None) -> Floats:
        """Distances of shape (rows, columns). Without `columns`, to every example."""
        others = slice(None) if columns is None else columns
        rare = self._rare_by_column if columns is None else self._rare[columns].T
        similarity = (self._rare[rows] @ rare).toarray()
        similarity += self._common[rows] @ self._common[others].T
        if self.name == "js":
            similarity *= _worth_of_sharing(self.sizes[rows], self.sizes[others])
        if self.vectors is not None:
            similarity *= 1 - self.share
            similarity += self.vectors[rows] @ self.vectors[others].T
        np.subtract(1, similarity, out=similarity)
        return similarity.clip(0, 1, out=similarity)


def _worth_of_sharing(sizes: Ints, others: Ints) -> Floats:
    """What each common feature takes off the divergence, which is 1 for disjoint sets.

    With p = 1/|A| and q = 1/|B|, that is ((p + q) log(p + q) − p log p − q log q) / 2.
    """
    distinct, inverse = np.unique(others, return_inverse=True)
    p, q = 1 / np.maximum(sizes, 1)[:, None], 1 / np.maximum(distinct, 1)
    worth = ((p + q) * np.log2(p + q) - p * np.log2(p) - q * np.log2(q)) / 2
    return worth.astype(np.float32).take(inverse, axis=1)
