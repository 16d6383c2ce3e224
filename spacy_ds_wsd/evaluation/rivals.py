"""The methods that Niu, Ji and Tan (2005) compare, on the examples of one word."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..config.blocks import resolve
from ..config.presets import PAPER_PROPAGATION
from ..evidence.arrays import Floats, Ints
from ..learn import bootstrapping
from ..learn.bootstrapping import UNKNOWN
from ..learn.linear import fit_svm
from ..sources.graph_examples import GraphExamples, feature_sets
from ..sources.propagation import Propagation
from ..sources.sense_graph import SenseGraph
from ..views.contexts import Contexts
from ..views.features import View

SVM_COST = 0.1


def published_propagation() -> Propagation:
    return resolve({"source": PAPER_PROPAGATION})["source"]


class Rivals:
    """The examples are those of the batches, end to end.

    Each method takes `seeds`: a sense's slot for each labelled example, and `UNKNOWN` for the
    others. It returns a slot for every example.
    """

    def __init__(self, batches: Sequence[Contexts], k: int) -> None:
        self.batches, self.k = batches, k
        self.source = published_propagation()
        self.examples = GraphExamples(self.source.space, batches)
        self.nodes = np.concatenate([self.examples.nodes(batch) for batch in batches])

    def graph(self, seeds: Ints, distance: str) -> SenseGraph:
        shown = seeds != UNKNOWN
        balance = self.source.balance
        return SenseGraph(self.examples, distance, self.k, balance, self.nodes[shown], seeds[shown])

    def propagated(self, graph: SenseGraph) -> Ints:
        """`UNKNOWN` where no label reaches."""
        shares = graph.shares[self.nodes]
        return np.where(shares.any(axis=1), shares.argmax(axis=1), UNKNOWN)

    def svm(self, seeds: Ints) -> Ints:
        """On all the features: the paper drops the rare ones for propagation only."""
        shown, sets = np.flatnonzero(seeds != UNKNOWN), self._all_features
        weights, biases = fit_svm(sets[shown], seeds[shown], seeds.max() + 1, SVM_COST, 0)
        return (sets @ weights.T + biases).argmax(axis=1)

    def nearest_neighbour(self, seeds: Ints) -> Ints:
        return bootstrapping.bootstrap_neighbours(self.distances, seeds)

    @cached_property
    def distances(self) -> Floats:
        """Cosine distances between every two examples."""
        return self.examples.metric("cosine")(self.nodes, self.nodes)

    @cached_property
    def _all_features(self) -> Any:
        return self._sets(self.source.space.views)

    def _sets(self, views: Sequence[View]) -> Any:
        return feature_sets(views, self.batches, np.arange(len(self.nodes)), 1)[0]
