"""What the fitting of the all-words sources shares: vectors for senses, and WordNet's graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from spacy.strings import get_string_id

from spacy_ds_wsd.evidence.arrays import Arrays, Floats, Ints
from spacy_ds_wsd.learn.linear import sums_by
from spacy_ds_wsd.lexicon.base import Relation
from spacy_ds_wsd.lexicon.wordnet import WordNetLexicon
from spacy_ds_wsd.views.features import hash_keys

from .training_set import WordNetTraining


def ambiguous(training: WordNetTraining) -> WordNetTraining:
    return training.take(np.flatnonzero(training.contexts.frames.sizes > 1))


def quantised(name: str, vectors: Floats, steps: float) -> Arrays:
    """As int8, with `steps` levels per standard deviation. Fewer levels compress better."""
    scale = max(float(vectors.std()) / steps, float(np.abs(vectors).max()) / 127)
    return {name: np.rint(vectors / scale).astype(np.int8), f"{name}_scale": np.array([scale])}


def sense_vectors(lexicon: WordNetLexicon, by_synset: Floats, steps: float) -> Arrays:
    """Only synsets with an ambiguous lemma need a vector. All others point at any one."""
    frames = lexicon.inventory.frames
    needed = frames.spread(frames.sizes > 1)
    synsets, used = np.unique(lexicon.synsets[needed], return_inverse=True)
    rows = np.zeros(frames.total, dtype=np.int32)
    rows[needed] = used
    return {"rows": rows, **quantised("senses", by_synset[synsets], steps)}


def word_table(values: Mapping[str, int], absent: int) -> tuple[Ints, Ints]:
    """Sorted keys of some words, and their values with `absent` at the end."""
    ids = np.fromiter(map(get_string_id, values), np.uint64, len(values))
    keys, firsts = np.unique(hash_keys(ids), return_index=True)
    return keys, np.append(np.array(list(values.values()))[firsts], absent).astype(np.int32)


def neighbours(lexicon: WordNetLexicon) -> Any:
    """A sparse matrix that gathers each synset's related ones. Hubs count for less."""
    from scipy.sparse import csr_array, diags_array

    synsets = lexicon.wordnet.synsets
    pairs = [(i, j) for i, one in enumerate(synsets) for _, j in one.relations if i != j]
    links = csr_array((np.ones(len(pairs)), np.array(pairs).T), shape=(len(synsets),) * 2)
    links = ((links + links.T) > 0).astype(np.float32)
    degrees = links.sum(axis=1) + 1
    return (diags_array(degrees**-0.5) @ links @ diags_array(degrees**-0.25)).astype(np.float32)


def lexname_ids(lexicon: WordNetLexicon) -> Ints:
    """Each synset's lexicographer file, numbered from 0."""
    return np.unique([one.lexname for one in lexicon.wordnet.synsets], return_inverse=True)[1]


def kinship_of(lexicon: WordNetLexicon) -> Any:
    """A sparse matrix of each synset's features: itself, all above it, and its file."""
    from scipy.sparse import csr_array, eye_array, hstack
    from sklearn.preprocessing import normalize

    synsets = lexicon.wordnet.synsets
    pairs = [
        (child, parent)
        for child, synset in enumerate(synsets)
        for relation, parent in synset.relations
        if relation is Relation.BROADER
    ]
    parents = csr_array((np.ones(len(pairs)), np.array(pairs).T), shape=(len(synsets),) * 2)
    above, reached = eye_array(len(synsets), format="csr"), 0
    while above.nnz > reached:
        above, reached = ((above + above @ parents) > 0).astype(float), above.nnz
    files = lexname_ids(lexicon)
    return hstack([normalize(above), sums_by(files, files.max() + 1).T], format="csr").astype("f4")
