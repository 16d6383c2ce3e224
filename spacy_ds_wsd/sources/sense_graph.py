"""Examples under one distance, weighted so that labels can spread over it."""

from functools import cached_property
from typing import Any

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..learn.entropy import class_entropy, entropy, weight_entropy
from ..learn.graph import affinities, bandwidth, sample
from ..learn.propagation import propagate
from .graph_examples import GraphExamples


class SenseGraph:
    """`nodes` are the labelled ones, with their `labels` as slots. They set σ.

    balance: each label is divided by this power of its sense's number of labels. At 0, as
        published, the commonest sense tends to flood the graph.
    """

    def __init__(
        self,
        examples: GraphExamples,
        distance: str,
        k: int,
        balance: float,
        nodes: Ints,
        labels: Ints,
    ) -> None:
        self.examples, self.distance, self.k, self.balance = examples, distance, k, balance
        self.nodes, self.labels = nodes, labels
        chosen = sample(len(nodes))
        self._between = examples.metric(distance)(nodes[chosen], nodes[chosen]), labels[chosen]
        self.sigma = bandwidth(*self._between)

    @cached_property
    def _affinities(self) -> Any:
        return affinities(self.examples.edges(self.distance, self.k), self.sigma)

    def spread(self, nodes: Ints, labels: Ints, n_senses: int) -> Floats:
        """Each node's share of each sense, given some labels. Zeros where none reaches."""
        seeds = np.zeros((len(self.examples), n_senses))
        np.add.at(seeds, (nodes, labels), 1)
        seeds = _shares(seeds) / np.bincount(labels, minlength=n_senses).clip(1) ** self.balance
        return _shares(propagate(self._affinities, seeds))

    @cached_property
    def shares(self) -> Floats:
        """`spread` from all the labels."""
        return self.spread(self.nodes, self.labels, int(self.labels.max()) + 1)

    def entropy(self, criterion: str) -> float:
        """H(W), H(D) or H(Y_U)."""
        if criterion == "D":
            return class_entropy(*self._between)
        if criterion == "W":
            return weight_entropy(self.examples.sample_distances(self.distance), self.sigma)
        return entropy(np.delete(self.shares, self.nodes, axis=0))


def _shares(scores: Floats) -> Floats:
    totals = scores.sum(axis=1, keepdims=True)
    return scores / np.where(totals > 0, totals, 1)
