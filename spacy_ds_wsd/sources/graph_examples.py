"""One lemma's examples, labelled or not, as the nodes of a graph. No label is used here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..evidence.ragged import Ragged
from ..learn.distances import Metric
from ..learn.graph import nearest_neighbours, sample
from ..learn.latent import latent_vectors
from ..learn.linear import unit
from ..views.contexts import Contexts
from ..views.features import GOLDEN_64, Features, View, features_of
from .dense import centred

LATENT_WIDTH = 20
# How much the sentence's vector counts beside the target's.
SENTENCE = 0.7


@dataclass(frozen=True)
class Space:
    """What makes two examples alike.

    min_count: a feature seen in fewer examples is dropped.
    idf: whether rare features count for more.
    latent: the share of the similarity that comes from latent vectors. The topical and the
        local views each get their own, or the local ones would drown the topic.
    vectors: the share that comes from the encoder.
    """

    topical_views: tuple[View, ...]
    local_views: tuple[View, ...]
    min_count: int
    idf: bool
    latent: float
    vectors: float

    @property
    def views(self) -> tuple[View, ...]:
        return (*self.topical_views, *self.local_views)

    def node_ids(self, contexts: Contexts) -> Ints:
        """A hash of each example's features. Copies share a node, or they would form islands."""

        def compute(batch: Contexts) -> Ints:
            features = features_of(self.views, batch)
            mixed = features.keys.astype(np.uint64) * GOLDEN_64
            sums = np.append(np.uint64(0), ((mixed ^ (mixed >> 32)) * GOLDEN_64).cumsum())
            return np.diff(sums[features.targets.offsets])

        return contexts.cached(("node ids", self.views), compute)


class GraphExamples:
    """The distinct examples of some batches, in the order of their `ids`."""

    def __init__(self, space: Space, batches: Sequence[Contexts]) -> None:
        from scipy.sparse import hstack

        self.space = space
        ids = np.concatenate([space.node_ids(batch) for batch in batches])
        self.ids, rows = np.unique(ids, return_index=True)
        groups = [
            feature_sets(views, batches, rows, space.min_count)
            for views in (space.topical_views, space.local_views)
            if views
        ]
        self.sets = hstack([sets for sets, _ in groups], format="csr")
        self._keys = np.concatenate([keys for _, keys in groups])
        parts = []
        if space.latent:
            latent = np.hstack([latent_vectors(sets, LATENT_WIDTH) for sets, _ in groups])
            parts.append(unit(latent) * space.latent**0.5)
        if space.vectors:
            vectors = np.concatenate([batch.vectors() for batch in batches])[rows]
            vectors = centred(vectors, vectors.mean(axis=0), SENTENCE)
            parts.append(unit(vectors) * space.vectors**0.5)
        self._vectors: Floats | None = np.hstack(parts, dtype=np.float32) if parts else None
        self._metrics: dict[str, Metric] = {}
        self._edges: dict[tuple[str, int], Any] = {}

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def features(self) -> Features:
        """Each node's features, without the rare ones."""
        return Features(Ragged(np.diff(self.sets.indptr)), self._keys[self.sets.indices])

    def nodes(self, contexts: Contexts) -> Ints:
        """The node of each example, which must be one of these."""
        return self.ids.searchsorted(self.space.node_ids(contexts))

    def metric(self, distance: str) -> Metric:
        if distance not in self._metrics:
            share = self.space.latent + self.space.vectors
            self._metrics[distance] = Metric(
                self.sets, distance, idf=self.space.idf, vectors=self._vectors, share=share
            )
        return self._metrics[distance]

    def sample_distances(self, distance: str) -> Floats:
        """Between every two nodes, or every two of a sample if there are many."""
        chosen = sample(len(self))
        return self.metric(distance)(chosen, chosen)

    def edges(self, distance: str, k: int) -> Any:
        if (distance, k) not in self._edges:
            self._edges[distance, k] = nearest_neighbours(self.metric(distance), k)
        return self._edges[distance, k]


def feature_sets(
    views: Sequence[View], batches: Sequence[Contexts], rows: Ints, min_count: int
) -> tuple[Any, Ints]:
    """A sparse 0/1 matrix of some rows of the batches, end to end, and each column's key."""
    from scipy.sparse import csr_array

    parts = [features_of(views, batch) for batch in batches]
    sizes = np.concatenate([part.targets.sizes for part in parts])
    features = Features(Ragged(sizes), np.concatenate([part.keys for part in parts]))[rows]
    keys, columns = np.unique(features.keys, return_inverse=True)
    layout = columns.astype(np.int32), features.targets.offsets.astype(np.int32)
    sets = csr_array((np.ones(len(columns), np.float32), *layout), shape=(len(rows), len(keys)))
    sets.sum_duplicates()
    sets.data[:] = 1
    kept = np.flatnonzero(np.bincount(sets.indices, minlength=len(keys)) >= min_count)
    return sets[:, kept], keys[kept]
