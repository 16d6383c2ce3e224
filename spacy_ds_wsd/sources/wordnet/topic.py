"""How near the surrounding words are to each sense's glosses, in a space learned from WordNet.

A synset is described by its gloss, its examples, its neighbours' glosses and its contexts in
SemCor. Latent semantic analysis of those descriptions gives vectors for words and for senses.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.attrs import LOWER

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.masses import Masses
from ...evidence.ragged import Ragged
from ...learn.index import KeyIndex
from ...learn.linear import unit
from ...views.contexts import Contexts
from ...views.features import hash_keys
from ..background import Background
from ..base import Training
from ..word_vectors import WordVectors
from .common import (
    background_of,
    neighbours,
    quantised,
    sense_scores,
    sense_vectors,
    sums_by,
    word_table,
)

NEAR, FAR = 10, 50  # tokens on each side
FAR_SHARE = 0.5
SHARPNESS = 5.0
TRAINING_WINDOW = 12
CORPUS_SHARE = 0.6
MIN_SYNSETS = 3  # a word in fewer descriptions gets no vector


class TopicPredictor:
    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.words = WordVectors(arrays)

    def __call__(self, contexts: Contexts) -> Masses:
        topics = self._topics(contexts)
        scores = SHARPNESS * sense_scores(self.arrays, contexts, topics)
        return Masses.from_scores(contexts.frames, scores, np.count_nonzero(topics, axis=1) > 0)

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        tokens = contexts.tokens
        far_start, start, _, _, end, far_end = _edges(contexts)[:, 0].tolist()
        places = np.r_[far_start : contexts.starts[0], contexts.ends[0] : far_end]
        rows = self.words.rows(tokens.column(LOWER)[places])
        places, vectors = places[rows >= 0], self.arrays["words"][rows[rows >= 0]].astype("f4")
        near = (places >= start) & (places < end)
        norms = np.maximum(np.linalg.norm([vectors[near].sum(0), vectors.sum(0)], axis=1), 1e-9)
        shares = SHARPNESS * (near / norms[0] + FAR_SHARE / norms[1])
        clues: dict[str, Floats] = {}
        for place, vector, share in zip(places.tolist(), vectors, shares):
            word = tokens.token(place).lower_
            scores = share * sense_scores(self.arrays, contexts, vector[None])
            clues[word] = clues.get(word, 0) + scores
        return clues

    def _topics(self, contexts: Contexts) -> Floats:
        """The direction of the near words, plus some of that of the far ones."""
        edges = _edges(contexts)
        low, high = edges[0].min(), edges[-1].max()
        rows = self.words.rows(contexts.tokens.column(LOWER)[low:high])
        known = (rows >= 0).nonzero()[0]
        # Whole numbers make a window's sum the same in any batch. Overflow cancels out.
        running = np.zeros((len(known) + 1, self.arrays["words"].shape[1]), dtype=np.int16)
        running[1:] = self.arrays["words"].take(rows.take(known), axis=0)
        np.add.accumulate(running, axis=0, out=running)
        at = running.take(known.searchsorted(edges - low), axis=0)
        sums = (at[:3:-1] - at[:2] - (at[3] - at[2])).astype(np.float32)
        scales = np.array([[FAR_SHARE], [1]], "f4") / np.sqrt(np.vecdot(sums, sums) + 1e-9)
        return np.einsum("wn,wnd->nd", scales, sums)


def _edges(contexts: Contexts) -> Ints:
    """Where the far window, the near one and the target start, and where they end."""
    first, last = contexts.bounds
    starts = np.maximum(contexts.starts - np.array([[FAR], [NEAR], [0]]), first)
    return np.concatenate(
        [starts, np.minimum(contexts.ends + np.array([[0], [NEAR], [FAR]]), last)]
    )


@dataclass(frozen=True)
class GlossTopic:
    width: int
    weight: float

    def fit(self, training: Training) -> Arrays:
        from scipy.sparse import diags_array
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        background = background_of(training)
        keys, stems = _stem_table(background)
        glosses, contexts = _descriptions(training, KeyIndex(keys), stems)
        spread = (glosses > 0).sum(axis=0)
        kept = np.flatnonzero(spread + (contexts > 0).sum(axis=0) >= MIN_SYNSETS)
        idf = np.log(glosses.shape[0] / (1 + spread[kept])).astype(np.float32)
        glosses, contexts = (normalize(m[:, kept] @ diags_array(idf)) for m in (glosses, contexts))
        glosses = normalize(glosses + neighbours(background.entries) @ glosses)
        described = normalize(glosses + CORPUS_SHARE * contexts).astype(np.float32)
        _, strengths, axes = randomized_svd(described, self.width, n_iter=4, random_state=0)
        words = unit(axes.T * np.sqrt(strengths))
        words = unit(words - words.mean(axis=0))
        senses = unit(described @ words)
        rows: Ints = np.full(stems.max() + 2, -1, dtype=np.int32)
        rows[kept] = np.arange(len(kept))
        rows = rows[stems]
        return {
            "keys": keys[rows[:-1] >= 0],
            "word_rows": np.append(rows[rows >= 0], -1).astype(np.int32),
            **quantised("words", words * idf[:, None], steps=4),
            **sense_vectors(background.entries, senses, steps=4),
        }

    def load(self, arrays: Arrays) -> TopicPredictor:
        return TopicPredictor(arrays)


def _stem_table(background: Background) -> tuple[Ints, Ints]:
    """Each content word's lemma, whatever its part of speech."""
    from spacy.lang.en.stop_words import STOP_WORDS

    names = background.entries.inventory.lemmas
    numbers: dict[str, int] = {}
    stems = {
        word: numbers.setdefault(names[entry][:-2], len(numbers))
        for word, entry in background.forms.likeliest.items()
        if word.isalpha() and len(word) > 1 and word not in STOP_WORDS
    }
    return word_table(stems, absent=-1)


def _descriptions(training: Training, index: KeyIndex, stems: Ints) -> tuple[Any, Any]:
    """Counts of stems by synset: in its gloss and examples, and around it in running text."""
    from scipy.sparse import csr_array

    def bags(contexts: Contexts, window: int, with_target: bool = False) -> Any:
        first, last = contexts.bounds
        lows = np.maximum(contexts.starts - window, first)
        spans = Ragged(np.minimum(contexts.ends + window, last) - lows)
        places = spans.ranges(lows)
        words = stems[index(hash_keys(contexts.tokens.column(LOWER)))][places]
        own = (places >= spans.spread(contexts.starts)) & (places < spans.spread(contexts.ends))
        kept = (words >= 0) & (with_target | ~own)
        cells = np.ones(kept.sum(), dtype=np.float32), (spans.rows[kept], words[kept])
        return csr_array(cells, shape=(len(contexts), stems.max() + 1))

    def around(part: Training, window: int) -> Any:
        synsets = background.entries.synsets[part.senses]
        return sums_by(synsets, len(background.glosses)) @ bags(part.contexts, window)

    background = background_of(training)
    running = background.in_running_text(training.contexts)
    examples = around(training.take(np.flatnonzero(~running)), FAR)
    corpus = around(training.take(np.flatnonzero(running)), TRAINING_WINDOW)
    return bags(background.glosses, 10 * FAR, with_target=True) + examples, corpus.log1p()
