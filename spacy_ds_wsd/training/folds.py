"""Folds that keep a document's examples, and duplicates, together."""

import hashlib
from collections.abc import Hashable, Sequence

import numpy as np
from spacy.attrs import LOWER

from ..evidence.arrays import Ints
from ..views.contexts import Contexts


def text_ids(contexts: Contexts) -> Ints:
    """One number per target, the same for targets in documents with the same words."""

    def compute(batch: Contexts) -> Ints:
        words, by_doc = batch.tokens.column(LOWER), batch.tokens.by_doc
        docs, inverse = np.unique(batch.docs, return_inverse=True)
        digests = [hashlib.blake2b(words[by_doc.row(d)].tobytes(), digest_size=8) for d in docs]
        return np.frombuffer(b"".join(d.digest() for d in digests), dtype="<u8")[inverse]

    return contexts.cached(text_ids, compute)


def link(*keys: Sequence[Hashable | None]) -> Ints:
    """Number the groups of examples that are joined by sharing any key, other than None."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(keys[0])
    edges = []
    for column in keys:
        firsts: dict[Hashable, int] = {}
        edges += [
            (i, i if key is None else firsts.setdefault(key, i)) for i, key in enumerate(column)
        ]
    ends = np.array(edges, dtype=np.intp).reshape(-1, 2).T
    return connected_components(coo_array((np.ones(len(edges)), ends), shape=(size, size)))[1]


def assign_folds(senses: Ints, groups: Ints, n_folds: int, seed: int) -> Ints:
    """Each example's fold. Groups stay whole, and each sense is spread as evenly as they allow."""
    if not len(senses):
        return np.zeros(0, dtype=np.intp)
    _, groups = np.unique(groups, return_inverse=True)
    _, senses = np.unique(senses, return_inverse=True)
    members = np.split(senses[np.argsort(groups, kind="stable")], np.bincount(groups).cumsum()[:-1])
    order = np.random.default_rng(seed).permutation(len(members)).tolist()
    order.sort(key=lambda group: -len(members[group]))
    filled = [[0] * n_folds for _ in range(senses.max(initial=0) + 1)]
    sizes = [0] * n_folds
    folds = np.zeros(len(members), dtype=np.intp)
    for group in order:
        rows = [filled[sense] for sense in members[group].tolist()]
        crowding = rows[0] if len(rows) == 1 else [sum(counts) for counts in zip(*rows)]
        _, _, fold = min(zip(crowding, sizes, range(n_folds)))
        folds[group] = fold
        sizes[fold] += len(rows)
        for row in rows:
            row[fold] += 1
    return folds[groups]


def inner_folds(contexts: Contexts, senses: Ints, n_folds: int, seed: int) -> Ints:
    """Folds for fitting the combiner. A lemma in few documents is split by place instead."""
    texts = text_ids(contexts)
    pairs = np.unique(np.stack([contexts.lemmas.astype(np.uint64), texts]), axis=1)
    n_texts = np.bincount(pairs[0].astype(np.intp), minlength=len(contexts.inventory.lemmas))
    places = (contexts.starts - contexts.bounds[0] + 1) * (n_texts[contexts.lemmas] < n_folds)
    return assign_folds(senses, texts + places.astype(np.uint64), n_folds, seed)
