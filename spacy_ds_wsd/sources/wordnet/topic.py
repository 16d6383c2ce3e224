"""How near the surrounding words are to each sense's glosses, in a space learned from WordNet.

A synset is described by its gloss, its examples, its neighbours' glosses and its contexts in
SemCor. Latent semantic analysis of those descriptions gives vectors for words and for senses.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from spacy.attrs import LOWER

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.masses import Masses
from ...evidence.shapes import Shapes
from ...views.contexts import Contexts
from ..base import Predictor
from ..word_vectors import WordVectors
from .common import (
    SENSE_SHAPES,
    Prebuilt,
    sense_scores,
)

NEAR, FAR = 10, 50  # tokens on each side
FAR_SHARE = 0.5
SHARPNESS = 5.0


class TopicPredictor(Predictor):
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
        # Whole numbers make a window's sum the same in any batch. The running sum overflows, but
        # the difference of two is still right, since a window's own sum fits.
        running = np.zeros((len(known) + 1, self.arrays["words"].shape[1]), dtype=np.int16)
        running[1:] = self.arrays["words"].take(rows.take(known), axis=0)
        np.add.accumulate(running, axis=0, out=running)
        at_edges = running.take(known.searchsorted(edges - low), axis=0)  # (6, targets, width)
        far_start, near_start, start, end, near_end, far_end = at_edges
        windows = np.stack([far_end - far_start, near_end - near_start])
        sums = (windows - (end - start)).astype(np.float32)  # (2 windows, targets, width)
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
class GlossTopic(Prebuilt):
    width: int
    weight: float
    shapes: ClassVar[Shapes] = {
        **SENSE_SHAPES,
        "keys": "keys < any",
        "word_rows": "keys+1 < words",
        "words": "words width",
        "words_scale": "1",
    }

    def load(self, arrays: Arrays) -> TopicPredictor:
        return TopicPredictor(arrays)
