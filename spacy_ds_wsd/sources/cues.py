"""Evidence from an inventory file's cue words and definitions, which needs no labels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from spacy.attrs import LOWER
from spacy.strings import get_string_id

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.ragged import Ragged
from ..evidence.shapes import Shapes
from ..learn.linear import unit
from ..learn.table import TABLE_SHAPES, WeightTable
from ..lexicon.inventory import Inventory
from ..views.contexts import Contexts
from ..views.features import Features, hash_keys
from .base import Hint, LexiconSource, Predictor, Training
from .word_vectors import WordVectors

# A word counts once for each of these distances that it lies within.
REACHES = (1, 3, 10, 50)
CUE, DEFINING, RELATED = 0.7, 0.2, 0.7
MAX_RELATED = 3000  # forms per sense


class CuePredictor(Predictor):
    def __init__(self, arrays: Arrays) -> None:
        self.table = WeightTable(arrays)

    def __call__(self, contexts: Contexts) -> Masses:
        words, _ = _nearby(contexts)
        keys = words.of_lemmas(contexts.lemmas)
        scores, _, known = self.table.score(keys, words.targets.rows, contexts.frames)
        return Masses.from_scores(contexts.frames, scores, known > 0)

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        words, places = _nearby(contexts)
        clues: dict[str, Floats] = {}
        for key, place in zip(words.of_lemmas(contexts.lemmas), places):
            text = contexts.tokens.token(place).lower_
            scores = self.table.score(key[None], np.zeros(1, int), contexts.frames).scores
            clues[text] = clues.get(text, 0) + scores
        return clues


@dataclass(frozen=True)
class Cues(LexiconSource):
    """A sense's cues count most, then its definition's words, then words related to either.

    The related words are stored with the model, so it needs no vectors to tag.
    """

    weight: float
    needs = "hints"
    shapes: ClassVar[Shapes] = TABLE_SHAPES

    def fit(self, training: Training) -> Arrays:
        inventory = training.contexts.inventory
        entries = []
        for lemma in np.unique(inventory.frames.rows[list(training.hints)]).tolist():
            frame = inventory.frames.row(lemma)
            hints = [training.hints.get(sense, Hint()) for sense in range(frame.start, frame.stop)]
            keys, weights = _word_weights(hints, training.word_vectors)
            paired = Features(Ragged(np.array([len(keys)])), keys).of_lemmas(np.array([lemma]))
            rows, slots = weights.nonzero()
            entries.append((paired[rows], slots, weights[rows, slots]))
        return WeightTable.build(*map(np.concatenate, zip(*entries)))

    def load(self, arrays: Arrays) -> CuePredictor:
        return CuePredictor(arrays)


@dataclass(frozen=True)
class ListedCues(LexiconSource):
    """Only the cue words themselves, in any of their forms."""

    weight: float
    needs = "hints"
    shapes: ClassVar[Shapes] = TABLE_SHAPES

    def fit(self, training: Training) -> Arrays:
        cues = {(sense, cue): CUE for sense, hint in training.hints.items() for cue in hint.cues}
        return word_table(training.contexts.inventory, cues)

    def load(self, arrays: Arrays) -> CuePredictor:
        return CuePredictor(arrays)


def word_table(inventory: Inventory, weights: Mapping[tuple[int, str], float]) -> Arrays:
    """What `CuePredictor` loads, from the weight of each (sense id, lower-cased word)."""
    pairs = sorted(weights)
    senses = np.array([sense for sense, _ in pairs], dtype=np.intp)
    words = Features.from_matrix(_ids(word for _, word in pairs)[:, None])
    keys, values = words.of_lemmas(inventory.frames.rows[senses]), [*map(weights.get, pairs)]
    return WeightTable.build(keys, inventory.frames.slots[senses], np.array(values))


def _nearby(contexts: Contexts) -> tuple[Features, Ints]:
    """The words around each target, repeated as `REACHES` says, and their positions."""
    steps = np.concatenate([np.r_[-reach:0, 1 : reach + 1] for reach in REACHES])
    places = contexts.around(REACHES[-1])[:, steps + REACHES[-1]]
    inside = places >= 0
    return Features.from_matrix(contexts.tokens.column(LOWER)[places], inside), places[inside]


def _word_weights(hints: Sequence[Hint], vectors: WordVectors | None) -> tuple[Ints, Floats]:
    """The keys of some words, and their weights of shape (words, senses)."""
    parts = []
    for slot, hint in enumerate(hints):
        defining = [word for word in hint.definition if any(map(str.isalnum, word))]
        for words, weight in ((hint.cues, CUE), (defining, DEFINING)):
            keys = np.unique(hash_keys(_ids(words)))
            parts.append((keys, np.full(len(keys), slot), np.full(len(keys), weight)))
    if vectors is not None:
        for slot, closeness in enumerate(_closeness(hints, vectors).T):
            nearest = np.argsort(-closeness, kind="stable")[:MAX_RELATED]
            excess = closeness[nearest] - closeness[nearest[-1]]
            parts.append((vectors.keys[nearest], np.full(len(nearest), slot), RELATED * excess))
    keys, slots, weights = map(np.concatenate, zip(*parts))
    keys, rows = np.unique(keys, return_inverse=True)
    table = np.zeros((len(keys), len(hints)))
    np.add.at(table, (rows, slots), weights)
    return keys, table - table.min(axis=1, keepdims=True)


def _closeness(hints: Sequence[Hint], vectors: WordVectors) -> Floats:
    """Each known word's cosine to each sense's words: (keys, senses)."""
    senses = []
    for hint in hints:
        rows = np.unique(vectors.rows(_ids((*hint.cues, *hint.definition))))
        senses.append(vectors.vectors[rows[rows >= 0]].sum(axis=0, dtype=np.float32))
    cosines = unit(vectors.vectors.astype(np.float32)) @ unit(np.array(senses)).T
    return cosines[vectors.key_rows[:-1]]


def _ids(words: Iterable[str]) -> Ints:
    return np.array([get_string_id(word) for word in words], dtype=np.uint64)
