"""Which kinds of sense fit the target's neighbours, learned over all lemmas together.

A sense is known by its synset, its hypernyms and its lexicographer file, so what is learned of
"a glass of wine" carries over to drinks that SemCor never mentions.
"""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import LOWER, SUFFIX

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.masses import Masses
from ...learn.factors import Choices, fit_factors
from ...learn.index import KeyIndex
from ...views.contexts import Contexts
from ...views.features import hash_keys
from ...views.local import Patterns
from ..base import Training
from .common import (
    ambiguous,
    background_of,
    kinship_of,
    lexname_ids,
    quantised,
    sense_scores,
    sense_vectors,
    word_table,
)
from .rank import prior_scores, running_counts

REACH = 3
WORDS = Patterns(LOWER, ((-2,), (-1,), (1,), (2,), (3,), (-2, -1), (1, 2)))
ENDINGS = Patterns(SUFFIX, ((-1,), (0,), (1,)))
NEIGHBOURS = np.array([at for at in range(2 * REACH + 1) if at != REACH])
OFFSET_SALTS = NEIGHBOURS.astype(np.uint64) << 8
MIN_COUNT = 5


class _Describer:
    """A fixed number of keys per target: words and endings in place, nearby words in any place,
    and the lexicographer file of each neighbour's likeliest sense."""

    def __init__(self, arrays: Arrays) -> None:
        self.index, self.kinds = KeyIndex(arrays["kind_keys"]), arrays["kinds"].astype(np.uint64)

    def __call__(self, contexts: Contexts) -> Ints:
        words = contexts.window(LOWER, REACH)
        nearby = hash_keys(words.take(NEIGHBOURS, axis=1))
        kinds = self.kinds.take(self.index(nearby.ravel())).reshape(nearby.shape)
        placed = [WORDS.values(words), ENDINGS.values(contexts.window(SUFFIX, 1))]
        return np.concatenate([nearby, hash_keys(np.hstack([*placed, kinds + OFFSET_SALTS]))], 1)


class PatternPredictor:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays, self.describe = arrays, _Describer(arrays)
        self.index = KeyIndex(arrays["keys"])

    def _vectors(self, contexts: Contexts) -> Ints:
        """Of shape (features, targets, width)."""
        keys = self.describe(contexts).T
        return self.arrays["features"].take(self.index(keys.ravel()).reshape(keys.shape), axis=0)

    def _scores(self, contexts: Contexts, vectors: Ints) -> Floats:
        summed = np.add.reduce(vectors, axis=0, dtype=np.int16).astype(np.float32)
        return sense_scores(self.arrays, contexts, summed) * self.arrays["features_scale"]

    def __call__(self, contexts: Contexts) -> Masses:
        return Masses.from_scores(contexts.frames, self._scores(contexts, self._vectors(contexts)))

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        """Each feature is put down to the neighbour that it rests on."""
        spans = [pattern[-1] if pattern[0] > 0 else pattern[0] for pattern in WORDS.patterns]
        around = (NEIGHBOURS - REACH).tolist()
        offsets = [*around, *spans, *(pattern[0] for pattern in ENDINGS.patterns), *around]
        vectors, places = self._vectors(contexts), contexts.around(REACH)[0]
        clues = {}
        for offset in range(-REACH, REACH + 1):
            if (place := places[offset + REACH]) >= 0:
                text = f"{contexts.tokens.token(place).lower_} ({offset:+d})"
                clues[text] = self._scores(contexts, vectors[np.equal(offsets, offset)])
        return clues


@dataclass(frozen=True)
class SensePatterns:
    width: int
    weight: float
    attrs = (SUFFIX,)

    def fit(self, training: Training) -> Arrays:
        from scipy.sparse import csr_array

        background = background_of(training)
        entries, some = background.entries, ambiguous(training)
        firsts = lexname_ids(entries)[entries.synsets[entries.inventory.frames.starts]]
        kinds = {word: 1 + firsts[entry] for word, entry in background.forms.likeliest.items()}
        kind_keys, kind_values = word_table(_common(kinds, training), absent=0)
        arrays = {"kind_keys": kind_keys, "kinds": kind_values.astype(np.uint8)}
        described = _Describer(arrays)(some.contexts)
        keys, counts = np.unique(described, return_counts=True)
        keys = keys[counts >= MIN_COUNT]
        columns = KeyIndex(keys)(described.ravel())
        offsets = np.arange(0, described.size + 1, described.shape[1])
        examples = csr_array((np.ones(described.size, "f4"), columns, offsets))[:, : len(keys)]
        kinship = kinship_of(entries)
        left, right = fit_factors(examples, kinship, choices_of(training, some), self.width)
        features = np.vstack([left, np.zeros(self.width)])
        return arrays | {
            "keys": keys,
            **quantised("features", features, steps=4),
            **sense_vectors(entries, kinship @ right, steps=6),
        }

    def load(self, arrays: Arrays) -> PatternPredictor:
        return PatternPredictor(arrays)


def choices_of(training: Training, some: Training) -> Choices:
    """Some examples' synsets, over the prior that all the other examples give them."""
    background, frames = background_of(training), some.contexts.frames
    running = background.in_running_text(some.contexts)
    counts = running_counts(training)[some.contexts.senses]
    counts[frames.starts + some.labels] -= running
    offsets = prior_scores(counts, frames.slots) * frames.spread(running)
    return Choices(frames, background.entries.synsets[some.contexts.senses], some.labels, offsets)


def _common(kinds: dict[str, int], training: Training) -> dict[str, int]:
    """Only words that SemCor or the glosses use, which keeps the table small."""
    from spacy.strings import get_string_id

    batches = training.contexts.tokens, background_of(training).glosses.tokens
    used = {word for tokens in batches for word in np.unique(tokens.column(LOWER)).tolist()}
    return {word: kind for word, kind in kinds.items() if get_string_id(word) in used}
