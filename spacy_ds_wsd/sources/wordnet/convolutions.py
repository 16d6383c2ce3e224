"""The fast model's network, in numpy: convolutions over words, with the sentence and the topic.

`recipes/english/fast.py` trains it.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.ragged import Ragged
from ...evidence.shapes import Shapes
from ...learn.index import KeyIndex
from ...predictors.vectors import SenseVectors
from ...views.features import hash_keys
from ..base import Source
from . import queries
from .queries import Network, Page

# Each convolution reads a word and those this far to its left and right.
DILATIONS = (1, 2)
# A sentence's topic is in the sentences within this many words of it.
TOPIC_REACH = 100
MANY_WORDS = 200


class ConvolutionNetwork(Network):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self.index = KeyIndex(arrays["keys"])
        self.words = arrays["words"] * arrays["words_scale"].astype(np.float32)
        self.weights = {name: arrays[name].astype(np.float32) for name in WEIGHTS}

    def queries(self, page: Page, firsts: Ints, lasts: Ints) -> Floats:
        weights, sentences = self.weights, page.sentences
        rows = self.index(hash_keys(page.words))
        # Zeros lie around each section, so that no convolution sees into another.
        places = np.arange(len(rows)) + max(DILATIONS) * (page.sections.rows + 1)
        states = np.zeros((places[-1] + max(DILATIONS) + 1, self.words.shape[1]), np.float32)
        states[places] = self.words.take(rows, axis=0)
        topics = self._topics(page, _sums(sentences, weights["rarity"][rows], places, states))
        self._convolve(states, places, rows)
        gates = 0.5 + 0.5 * np.tanh((states @ weights["gate"] + weights["gate_bias"])[places] / 2)
        means = _sums(sentences, gates, places, states) / (sentences.sum(gates)[:, None] + 1)
        around = means @ weights["sentence"] + topics @ weights["topic"] + weights["bias"]
        own = states.take(places[firsts], axis=0)
        long = (firsts != lasts).nonzero()[0]
        own[long] = (own[long] + states[places[lasts[long]]]) / 2
        joined = own @ weights["target"]  # (spans, width + hidden)
        joined += around.take(sentences.rows[firsts], axis=0)
        width = states.shape[1]
        return joined[:, :width] + np.maximum(joined[:, width:], 0) @ weights["outer"]

    def _convolve(self, states: Floats, places: Ints, rows: Ints) -> None:
        """In place: residual layers, each with a ReLU. rows: of the words at the `places`."""
        gaps = np.ones(len(states), dtype=bool)
        gaps[places] = False
        layers = zip(DILATIONS, self.weights["convolutions"], self.weights["convolutions_bias"])
        for layer, (step, taps, bias) in enumerate(layers):
            if layer or len(rows) < MANY_WORDS:
                left, middle, right = states @ taps
            else:  # the first layer reads the words' own vectors, and many words recur
                words, at = np.unique(rows, return_inverse=True)
                distinct, spread = np.zeros_like(states[: len(words) + 1]), gaps * len(words)
                distinct[:-1], spread[places] = self.words.take(words, axis=0), at
                left, middle, right = (distinct @ taps).take(spread, axis=1)
            change = middle[step:-step]
            change += left[: -2 * step]
            change += right[2 * step :]
            change += bias
            states[step:-step] += np.maximum(change, 0, out=change)
            states[gaps] = 0

    def _topics(self, page: Page, sums: Floats) -> Floats:
        """For each sentence, the direction of the sum of the sentences around it."""
        if len(sums) > np.count_nonzero(page.sections.sizes):
            offsets, sections = page.sentences.offsets, page.sections
            homes = sections.rows[offsets[:-1]]
            lows = offsets.searchsorted(
                np.maximum(offsets[:-1] - TOPIC_REACH, sections.starts[homes])
            )
            limits = np.minimum(offsets[1:] + TOPIC_REACH, sections.offsets[homes + 1])
            near = Ragged(offsets.searchsorted(limits, "right") - 1 - lows)
            sums = _sums(near, np.ones(near.total, np.float32), near.ranges(lows), sums)
        return sums / (np.sqrt(np.vecdot(sums, sums))[:, None] + 1e-6)


def _sums(layout: Ragged, weights: Floats, rows: Ints, vectors: Floats) -> Floats:
    """Weighted sums of `vectors[rows]`, one for each row of the layout."""
    if len(layout) == 1:
        return weights[None] @ vectors[rows]
    return csr_array((weights, rows, layout.offsets), (len(layout), len(vectors))) @ vectors


WEIGHTS = {
    "rarity": "keys+1",
    "convolutions": f"{len(DILATIONS)} 3 width width",
    "convolutions_bias": f"{len(DILATIONS)} width",
    "gate": "width",
    "gate_bias": "1",
    **dict.fromkeys(("target", "sentence", "topic"), "width 3*width"),
    "bias": "3*width",
    "outer": "2*width width",
}


@dataclass(frozen=True)
class Convolutions(Source):
    """The last row of `words` stands for any word that `keys` lacks."""

    weight: float
    shapes: ClassVar[Shapes] = {
        **queries.SHAPES,
        "keys": "keys < any",
        "words": "keys+1 width",
        "words_scale": "1",
        **WEIGHTS,
    }

    def load(self, arrays: Arrays) -> SenseVectors:
        return ConvolutionNetwork(arrays).predictor()
