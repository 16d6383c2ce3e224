"""Label propagation (Niu, Ji and Tan 2005) as a source of evidence."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..errors import WsdWarning
from ..evidence.arrays import Arrays
from ..learn.distances import DISTANCES
from ..views.contexts import Contexts
from .base import Training, rows_by_lemma
from .pool import Pool, Space
from .sense_graph import SenseGraph
from .sparse import attrs_of
from .student import Student, fit_student


@dataclass(frozen=True)
class Propagation:
    """Spreads each lemma's labels to its unlabelled examples, and fits a classifier on them all.

    distance: "cosine", "js", or "auto" for the one with the lower entropy by `criterion`.
    max_examples: a lemma with more distinct unlabelled examples uses a sample of them.
    memo: keeps the graphs, for experiments that label the same examples in many ways.
    """

    space: Space
    distance: str
    criterion: str
    k: int
    balance: float
    max_examples: int
    weight: float
    memo: dict[tuple[Space, bytes], Pool] | None = field(default=None, compare=False, repr=False)
    needs = "unlabelled"

    @property
    def attrs(self) -> tuple[int, ...]:
        return attrs_of(self.space.views)

    @property
    def trains_with_encoder(self) -> bool:
        return self.space.vectors > 0

    def prepare(self, training: Training) -> "PreparedPropagation":
        """Build a graph for each lemma that has labels, unlabelled examples and several senses."""
        contexts, unlabelled = training.contexts, training.unlabelled
        raw = {} if unlabelled is None else dict(rows_by_lemma(unlabelled))
        graphs = {}
        for lemma, rows in rows_by_lemma(contexts):
            if unlabelled is None or lemma not in raw or contexts.inventory.frames.sizes[lemma] < 2:
                continue
            labelled = contexts.take(rows)
            pool = self._pool(labelled, unlabelled.take(raw[lemma]))
            seeds = pool.nodes(labelled), training.labels[rows]
            if len(pool) == len(np.unique(seeds[0])):
                continue
            names = DISTANCES if self.distance == "auto" else (self.distance,)
            rivals = [SenseGraph(pool, name, self.k, self.balance, *seeds) for name in names]
            if len(rivals) > 1:
                rivals.sort(key=lambda graph: graph.entropy(self.criterion))
            graphs[lemma] = rivals[0]
        return PreparedPropagation(self, graphs)

    def fit(self, training: Training) -> Arrays:
        return self.prepare(training).fit(training)

    def load(self, arrays: Arrays) -> Student:
        return Student(self.space.views, arrays)

    def _pool(self, labelled: Contexts, unlabelled: Contexts) -> Pool:
        # The ids are hashes, so the lowest are a random sample, whatever the order of the text.
        ids, rows = np.unique(self.space.node_ids(unlabelled), return_index=True)
        if len(ids) > self.max_examples:
            warnings.warn(
                f"{labelled.inventory.lemmas[labelled.lemmas[0]]!r} has {len(ids)} distinct "
                f"unlabelled examples. Propagation uses {self.max_examples} of them; raise its "
                "`max_examples` to use more.",
                WsdWarning,
                stacklevel=2,
            )
        ids, rows = ids[: self.max_examples], rows[: self.max_examples]
        memo = {} if self.memo is None else self.memo
        key = self.space, np.union1d(ids, self.space.node_ids(labelled)).tobytes()
        if key not in memo:
            memo[key] = Pool(self.space, [labelled, unlabelled.take(rows)])
        return memo[key]


@dataclass(frozen=True)
class PreparedPropagation:
    """The graphs of one training set, by lemma. It can be fitted on any part of that set."""

    source: Propagation
    graphs: Mapping[int, SenseGraph]

    @property
    def weight(self) -> float:
        return self.source.weight

    def fit(self, training: Training) -> Arrays:
        frames, parts = training.contexts.inventory.frames, []
        for lemma, rows in rows_by_lemma(training.contexts):
            if (graph := self.graphs.get(lemma)) is None:
                continue
            nodes, n_senses = graph.pool.nodes(training.contexts.take(rows)), frames.sizes[lemma]
            shares = graph.spread(nodes, training.labels[rows], n_senses)
            slots = np.where(shares.any(axis=1), shares.argmax(axis=1), n_senses)
            # A held-out example must be as new to the classifier as the text that it will tag.
            taught = np.ones(len(slots), dtype=bool)
            taught[graph.nodes] = False
            taught[nodes] = True
            parts.append((lemma, graph.pool.features[np.flatnonzero(taught)], slots[taught]))
        return fit_student(parts, frames)

    def load(self, arrays: Arrays) -> Student:
        return self.source.load(arrays)
