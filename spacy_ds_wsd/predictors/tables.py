"""Sparse weights of hashed (lemma, feature) keys. Any number of tables score in one pass."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.ragged import Ragged
from ..learn.index import KeyIndex
from ..learn.table import run_lengths
from ..views.contexts import Contexts
from ..views.features import View, lemma_salts
from .base import Scorer, Scores


class SparseTable(Scorer):
    """score(c) = bias[c] + known features · per_feature[c] + Σ weights[lemma, feature, c].

    A sense's support is the share of the context's features that have a weight for it.

    arrays: those of `weight_table`, and any of `bias` and `per_feature`, by sense id. With
        `unreached_bias` and `unreached_per_feature`, by lemma, the slot after a lemma's last sense
        is a class of its own, and the table says nothing where that class wins.
    """

    def __init__(self, views: Sequence[View], arrays: Arrays) -> None:
        if arrays["sizes"].sum() != len(arrays["weights"]):
            raise ValueError("a table's keys and weights differ in number")
        self.views, self.arrays = views, arrays

    @cached_property
    def _alone(self) -> "SparseTables":
        return SparseTables([self])

    def score(self, contexts: Contexts) -> Scores:
        return Scores(*(np.asarray(part)[0] for part in self._alone.score(contexts)))

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        keys, slots, weights = (self.arrays[name] for name in ("keys", "slots", "weights"))
        (size,), clues = contexts.frames.sizes, dict[str, Floats]()
        per_feature = self.arrays.get("per_feature")
        for view in self.views:
            phrases, features = view.describe(contexts), view(contexts)
            for key, paired in zip(features.keys.tolist(), features.of_lemmas(contexts.lemmas)):
                at = int(keys.searchsorted(paired))
                if key in phrases and at < len(keys) and keys[at] == paired:
                    entry = self._entries.row(at)
                    scores = np.bincount(slots[entry], weights[entry], size)[:size].astype(float)
                    if per_feature is not None:
                        scores = scores + per_feature[contexts.senses]
                    clues[phrases[key]] = clues.get(phrases[key], 0) + scores
        return clues

    @cached_property
    def _entries(self) -> Ragged:
        return Ragged(self.arrays["sizes"])


class SparseTables:
    """Several tables under one index, so that each view's features are looked up once."""

    def __init__(self, tables: Sequence[SparseTable]) -> None:
        self.tables = tables
        self.views = list(dict.fromkeys(view for table in tables for view in table.views))
        # Two views may give the same key, which counts only in the tables that read that view.
        self.reads = np.array([[view in one.views for view in self.views] for one in tables])
        columns = zip(*(_cells(number, table.arrays) for number, table in enumerate(tables)))
        keys, *cells = map(np.concatenate, columns)
        order = np.argsort(keys, kind="stable") if len(tables) > 1 else slice(None)
        self.owners, self.slots, self.weights, self.firsts = (one[order] for one in cells)
        distinct, sizes = run_lengths(keys[order])
        self.index, self.cells = KeyIndex(distinct), Ragged(sizes)

    def score(self, contexts: Contexts) -> Scores:
        """Stacked by table."""
        frames, senses = contexts.frames, contexts.senses
        features = [contexts.cached(view, view) for view in self.views]
        counts = np.array([one.targets.sizes for one in features])  # (views, targets)
        sums, hits, known = self._look_up(contexts, [one.keys for one in features], counts)
        real = np.arange(frames.total) + frames.rows  # without each frame's extra slot
        scores, informed = sums.take(real, axis=1), known > 0
        for row, table in enumerate(self.tables):
            arrays = table.arrays
            if "per_feature" in arrays:
                scores[row] += arrays["per_feature"].take(senses) * frames.spread(known[row])
            if "unreached_bias" in arrays:
                unreached = sums[row, frames.offsets[1:] + np.arange(len(frames))]
                unreached += arrays["unreached_bias"].take(contexts.lemmas)
                unreached += arrays["unreached_per_feature"].take(contexts.lemmas) * known[row]
                # Before the prior is added, or a small island would lose to any common sense.
                informed[row] &= frames.max(scores[row]) > unreached
            if "bias" in arrays:
                scores[row] += arrays["bias"].take(senses)
        n_features = np.maximum(self.reads @ counts, 1)
        return Scores(scores, informed, hits.take(real, axis=1) / frames.spread(n_features))

    def _look_up(
        self, contexts: Contexts, keys: Sequence[Ints], counts: Ints
    ) -> tuple[Floats, np.ndarray, np.ndarray]:
        """The sums and numbers of weights, (tables, senses + targets), with one extra slot after
        each frame; and the numbers of known features, (tables, targets)."""
        frames, (n_tables, n_targets) = contexts.frames, (len(self.tables), len(contexts))
        views, targets = np.divmod(np.arange(counts.size), max(n_targets, 1))
        origins = np.arange(counts.size).repeat(counts.ravel())
        salts = lemma_salts(contexts.lemmas).take(targets)
        entries = self.index(np.concatenate(keys) + salts.take(origins))
        found = (entries < self.index.missing).nonzero()[0]
        layout, cells = self.cells.take(entries.take(found))
        origins = layout.spread(origins.take(found))
        targets, owners = targets.take(origins), self.owners.take(cells).astype(np.intp)
        slots, sizes = self.slots.take(cells), frames.sizes.take(targets)
        counted = self.reads.take(owners * len(self.views) + views.take(origins))
        width = frames.total + n_targets
        # A key that collides with another lemma's can name a slot that this frame lacks.
        places = (frames.starts + np.arange(n_targets)).take(targets) + np.minimum(slots, sizes)
        places += owners * width
        weights = self.weights.take(cells) * (counted & (slots <= sizes))
        sums, hits = (np.bincount(places, one, n_tables * width) for one in (weights, counted))
        firsts = self.firsts.take(cells) & counted
        known = np.bincount(owners * n_targets + targets, firsts, n_tables * n_targets)
        return (
            sums.astype(float, copy=False).reshape(n_tables, width),
            hits.reshape(n_tables, width),
            known.reshape(n_tables, n_targets),
        )


def _cells(number: int, arrays: Arrays) -> tuple[np.ndarray, ...]:
    """For each weight of a table: its key, table, slot and value, and if it is its key's first."""
    entries = Ragged(arrays["sizes"])
    owners = np.full(entries.total, number, dtype=np.uint16)
    firsts = np.zeros(entries.total, dtype=bool)
    firsts[entries.starts] = True
    weights = arrays["weights"].astype(np.float32, copy=False)
    return entries.spread(arrays["keys"]), owners, arrays["slots"], weights, firsts
