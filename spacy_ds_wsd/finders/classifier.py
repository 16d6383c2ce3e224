"""Logistic regression over hashed combinations of columns, which weighs a finder's hypotheses."""

import gzip
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load

from ..evidence.arrays import Arrays, Floats, Ints
from ..learn.index import KeyIndex
from ..views.features import GOLDEN_64, hash_keys

# What `recipes/english/hypotheses.py` fits: the classifiers of English names and expressions.
FILE = Path(__file__).parent.parent / "data" / "english" / "hypotheses.safetensors.gz"


@cache
def fitted_arrays() -> Arrays:
    return load(gzip.decompress(FILE.read_bytes()))


class Classifier:
    """features: each names the columns that it joins. arrays: their `keys` and `weights`."""

    def __init__(self, features: Sequence[str], arrays: Arrays) -> None:
        self.columns = sorted({column for feature in features for column in feature.split()})
        # (columns, features): odd multipliers, so that one matrix product hashes every feature.
        self._multipliers = np.array(
            [
                [
                    pow(int(GOLDEN_64), 1 + at + number * len(self.columns), 2**64)
                    * (column in feature.split())
                    for number, feature in enumerate(features)
                ]
                for at, column in enumerate(self.columns)
            ],
            dtype=np.uint64,
        )
        self.index, self.weights = KeyIndex(arrays["keys"]), arrays["weights"].astype(float)

    def keys(self, columns: Arrays) -> Ints:
        """(hypotheses, features)"""
        table = np.array([columns[name] for name in self.columns], dtype=np.uint64)
        return hash_keys((table.T + np.uint64(1)) @ self._multipliers)

    def __call__(self, columns: Arrays) -> Floats:
        """The log odds of each hypothesis."""
        keys = self.keys(columns)
        return self.weights.take(self.index(keys.ravel())).reshape(keys.shape).sum(axis=1)
