"""Label propagation (Niu, Ji and Tan 2005) as a source of evidence."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

import numpy as np

from ..errors import WsdWarning
from ..evidence.arrays import Arrays, Ints
from ..evidence.ragged import Ragged
from ..evidence.shapes import Shapes
from ..learn.distances import DISTANCES
from ..learn.naive_bayes import fit_naive_bayes
from ..predictors.tables import SparseTable
from ..views.contexts import Contexts
from ..views.features import Features
from .base import Source, Training, attrs_of, rows_by_lemma
from .graph_examples import GraphExamples, Space
from .guesses import lexicon_predictor, surest
from .naive_bayes import NaiveBayes
from .sense_graph import SenseGraph

SMOOTHING = 30.0
# Overlapping views count the same evidence several times. This gives rough log odds.
SHARPNESS = 0.25
NONE = np.empty(0, dtype=np.intp)
NOTHING_TO_LEARN = (
    "No label was propagated. That needs a term with several senses, labels or cue words for "
    "it, and unlabelled examples that differ from the labelled ones."
)


@dataclass(frozen=True)
class Propagation(Source):
    """Spreads each lemma's labels to its unlabelled examples, and fits a classifier on them all.

    distance: "cosine", "js", or "auto" for the one with the lower entropy by `criterion`.
    max_examples: a lemma with more distinct unlabelled examples uses a sample of them.
    min_examples: one with fewer gets no graph.
    memo: keeps the graphs, for experiments that label the same examples in many ways.
    """

    space: Space
    distance: str
    criterion: str
    k: int
    balance: float
    max_examples: int
    weight: float
    min_examples: int = 1
    memo: dict[tuple[Space, bytes], GraphExamples] | None = field(
        default=None, compare=False, repr=False
    )
    needs = "unlabelled"
    shapes: ClassVar[Shapes] = {
        **NaiveBayes.shapes,
        "unreached_bias": "lemmas",
        "unreached_per_feature": "lemmas",
    }

    @cached_property
    def attrs(self) -> tuple[int, ...]:
        return attrs_of(self.space.views)

    @cached_property
    def trains_with_encoder(self) -> bool:
        return self.space.vectors > 0

    def prepare(self, training: Training) -> "PreparedPropagation":
        """Build a graph for each lemma that has several senses, seeds, and examples to reach."""
        contexts, unlabelled = training.contexts, training.unlabelled
        if not unlabelled:
            return PreparedPropagation(self, {}, {})
        cues = lexicon_predictor(training) if training.descriptions else None
        by_lemma, graphs, guesses = dict(rows_by_lemma(contexts)), {}, {}
        too_few = False
        for lemma, raw_rows in rows_by_lemma(unlabelled):
            if contexts.inventory.frames.sizes[lemma] < 2:
                continue
            rows = by_lemma.get(lemma, NONE)
            labelled = contexts.take(rows)
            raw = self._distinct(unlabelled.take(raw_rows), labelled)
            if len(raw) < self.min_examples:
                too_few |= len(raw) > 0  # for a graph, but other sources learn from them
                continue
            guessed, slots = (NONE, NONE) if cues is None else surest(cues(raw), len(rows))
            if not len(rows) and len(np.unique(slots)) < 2:
                continue
            examples = self._examples(labelled, raw)
            guesses[lemma] = examples.nodes(raw)[guessed], slots
            seeds = map(
                np.append, (examples.nodes(labelled), training.labels[rows]), guesses[lemma]
            )
            graphs[lemma] = self._graph(examples, *seeds)
        # Raw text also tells how much of a term's use is unlisted, which needs no graph.
        if not graphs and not too_few and training.contexts.inventory.frames.sizes.max() > 1:
            warnings.warn(NOTHING_TO_LEARN, WsdWarning, stacklevel=2)
        return PreparedPropagation(self, graphs, guesses)

    def fit(self, training: Training) -> Arrays:
        return self.prepare(training).fit(training)

    def load(self, arrays: Arrays) -> SparseTable:
        return SparseTable(self.space.views, arrays)

    def _distinct(self, unlabelled: Contexts, labelled: Contexts) -> Contexts:
        """Up to `max_examples`, with no copies of each other or of a labelled example."""
        # The ids are hashes, so the lowest are a random sample, whatever the order of the text.
        ids, rows = np.unique(self.space.node_ids(unlabelled), return_index=True)
        rows = rows[~np.isin(ids, self.space.node_ids(labelled))]
        if len(rows) > self.max_examples:
            warnings.warn(
                f"{unlabelled.inventory.lemmas[unlabelled.lemmas[0]]!r} has {len(rows):,} distinct "
                f"unlabelled examples. Propagation uses {self.max_examples:,} of them; raise its "
                "`max_examples` to use more.",
                WsdWarning,
                stacklevel=2,
            )
        return unlabelled.take(rows[: self.max_examples])

    def _examples(self, *batches: Contexts) -> GraphExamples:
        memo = {} if self.memo is None else self.memo
        key = self.space, np.union1d(*map(self.space.node_ids, batches)).tobytes()
        if key not in memo:
            memo[key] = GraphExamples(self.space, batches)
        return memo[key]

    def _graph(self, examples: GraphExamples, nodes: Ints, labels: Ints) -> SenseGraph:
        if self.distance != "auto":
            return SenseGraph(examples, self.distance, self.k, self.balance, nodes, labels)
        graphs = (
            SenseGraph(examples, name, self.k, self.balance, nodes, labels) for name in DISTANCES
        )
        return min(graphs, key=lambda graph: graph.entropy(self.criterion))


@dataclass(frozen=True)
class PreparedPropagation(Source):
    """The graphs of one training set, by lemma. It can be fitted on any part of that set.

    guesses: the nodes and slots that the lexicon adds to the labels. They are seeds in
        every fold, and are never held out, so nothing is calibrated on them.
    """

    source: Propagation
    graphs: Mapping[int, SenseGraph]
    guesses: Mapping[int, tuple[Ints, Ints]]

    def fit(self, training: Training) -> Arrays:
        frames, parts = training.contexts.inventory.frames, []
        by_lemma = dict(rows_by_lemma(training.contexts))
        for lemma, graph in self.graphs.items():
            shown = training.take(by_lemma.get(lemma, NONE))
            gold, n_senses = (
                (graph.examples.nodes(shown.contexts), shown.labels),
                frames.sizes[lemma],
            )
            nodes, labels = map(np.append, gold, self.guesses[lemma])
            shares = graph.spread(nodes, labels, n_senses)
            slots = np.where(shares.any(axis=1), shares.argmax(axis=1), n_senses)
            # A held-out example must be as new to the classifier as the text that it will tag.
            taught = np.ones(len(slots), dtype=bool)
            taught[graph.nodes] = False
            taught[nodes] = True
            parts.append((lemma, graph.examples.features[np.flatnonzero(taught)], slots[taught]))
        return _fit_classifier(parts, frames)

    def load(self, arrays: Arrays) -> SparseTable:
        return self.source.load(arrays)


def _fit_classifier(parts: Sequence[tuple[int, Features, Ints]], frames: Ragged) -> Arrays:
    """Naive Bayes on the propagated labels, so that tagging needs no graph.

    parts: (lemma, features, slots). The slot after a lemma's last sense means "unreached".
    """
    wide = Ragged(frames.sizes + 1)
    keys: list[Ints] = [np.empty(0, np.uint32)]
    sizes, classes = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    for lemma, features, slots in parts:
        keys.append(features.of_lemmas(np.full(len(slots), lemma)))
        sizes.append(features.targets.sizes)
        classes.append(wide.starts[lemma] + slots)
    examples, seen = Ragged(np.concatenate(sizes)), np.concatenate(classes)
    arrays = fit_naive_bayes(np.concatenate(keys), examples, seen, wide, SMOOTHING)
    extra = wide.offsets[1:] - 1
    arrays["weights"] *= SHARPNESS
    for name in ("bias", "per_feature"):
        values = arrays[name] * SHARPNESS
        arrays[name], arrays[f"unreached_{name}"] = np.delete(values, extra), values[extra]
    arrays["unreached_bias"] = np.where(np.isin(extra, seen), 0, -np.inf).astype(np.float32)
    return arrays
