"""Hashed features, and what a view must do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..evidence.arrays import Bools, Ints
from ..evidence.ragged import Ragged
from .contexts import Contexts

GOLDEN_64 = np.uint64(0x9E3779B97F4A7C15)
GOLDEN_32 = np.uint32(0x9E3779B1)


def hash_keys(values: Ints) -> Ints:
    """Spread 64-bit values evenly over 32-bit keys. Stored models depend on this function."""
    return (((values ^ (values >> 29)) * GOLDEN_64) >> 32).astype(np.uint32)


def lemma_salts(lemmas: Ints) -> Ints:
    """Added to a feature's key, it gives the key of a (lemma, feature) pair."""
    return lemmas.astype(np.uint32) * GOLDEN_32


@dataclass(frozen=True)
class Features:
    """Each target's set of features, as 32-bit keys laid out by `targets`."""

    targets: Ragged
    keys: Ints

    @classmethod
    def from_matrix(cls, values: Ints, present: Bools | None = None) -> "Features":
        """From 64-bit values of shape (targets, features), keeping those that are `present`."""
        if present is None or present.all():
            return cls(Ragged(np.full(len(values), values.shape[1])), hash_keys(values.ravel()))
        present = np.broadcast_to(present, values.shape)
        return cls(Ragged(present.sum(axis=1)), hash_keys(values[present]))

    @classmethod
    def join(cls, parts: Sequence["Features"]) -> "Features":
        """Each target's features from all the parts, in their order."""
        if len(parts) == 1:
            return parts[0]
        targets = Ragged(np.sum([part.targets.sizes for part in parts], axis=0))
        keys = np.empty(targets.total, dtype=np.uint32)
        filled = targets.starts
        for part in parts:
            keys[part.targets.ranges(filled)] = part.keys
            filled = filled + part.targets.sizes
        return cls(targets, keys)

    def __getitem__(self, rows: Ints) -> "Features":
        targets, flat = self.targets.take(rows)
        return Features(targets, self.keys[flat])

    def of_lemmas(self, lemmas: Ints) -> Ints:
        """The keys of (lemma, feature) pairs."""
        return self.keys + self.targets.spread(lemma_salts(lemmas))


class View:
    """Turns contexts into features. It must be hashable."""

    @property
    def attrs(self) -> tuple[int, ...]:
        """The token attributes that it reads."""
        return ()

    def __call__(self, contexts: Contexts) -> Features:
        raise NotImplementedError

    def describe(self, contexts: Contexts) -> dict[int, str]:
        """One target's keys, put into words."""
        return {}


def features_of(views: Sequence[View], contexts: Contexts) -> Features:
    """The features of all the views, each computed once per batch."""
    return Features.join([contexts.cached(view, view) for view in views])
