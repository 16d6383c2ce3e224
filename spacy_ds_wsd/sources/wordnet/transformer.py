"""The accurate model's network: a small transformer, whose ONNX graph the model holds.

`recipes/english/accurate.py` trains it.
"""

import os
import threading
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import ClassVar

import numpy as np

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.shapes import Shapes
from ...predictors.vectors import SenseVectors
from ...views.encoder import (
    CACHED_WORDS,
    MAX_WORD_CHARS,
    MAX_WORD_PIECES,
    open_graph,
    open_tokenizer,
)
from ..base import Source
from . import queries
from .queries import Network, Page

# Short sentences are read together, up to this many words.
WINDOW = 64
# The network has room for this many pieces, beside the two that frame them.
MAX_PIECES = 510
_LOADING = threading.Lock()


class _Session:
    def __init__(self, arrays: Arrays) -> None:
        self.session = open_graph(arrays["graph"].tobytes())
        self._encode, _ = open_tokenizer(arrays["tokenizer"].tobytes().decode())
        self.opening, self.closing = self._encode("", add_special_tokens=True).ids
        self.pieces = lru_cache(CACHED_WORDS)(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        return self._encode(word[:MAX_WORD_CHARS], add_special_tokens=False).ids[:MAX_WORD_PIECES]

    def read(self, words: list[str]) -> tuple[Ints, Floats]:
        """The offsets of the words' pieces, and the sum of the pieces' queries up to each offset.

        Each window is run alone: 8-bit products scale a batch as one, so its windows would mix.
        """
        split = [*map(self.pieces, words)]
        if sum(map(len, split)) > MAX_PIECES:
            split = [pieces[: MAX_PIECES // len(words)] for pieces in split]
        pieces = np.array([[self.opening, *chain(*split), self.closing]], dtype=np.int64)
        states = self.session.run(None, {"input_ids": pieces})[0][0]
        return np.cumsum([0, *map(len, split)]), states.cumsum(axis=0)


class TransformerNetwork(Network):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        # By process, since a forked one inherits a network but not its threads.
        self._sessions: dict[int, _Session] = {}

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_sessions": {}}

    @property
    def session(self) -> _Session:
        with _LOADING:
            if os.getpid() not in self._sessions:
                self._sessions[os.getpid()] = _Session(self.arrays)
            return self._sessions[os.getpid()]

    def queries(self, page: Page, firsts: Ints, lasts: Ints) -> Floats:
        session, bounds = self.session, _window_bounds(page)
        homes = bounds.searchsorted(firsts, "right") - 1
        result = np.empty((len(firsts), self.arrays["senses"].shape[1]), dtype=np.float32)
        for window in np.unique(homes).tolist():
            start, end = bounds[window : window + 2]
            offsets, sums = session.read(
                [page.strings[one] for one in page.words[start:end].tolist()]
            )
            rows = (homes == window).nonzero()[0]
            lows, highs = offsets[firsts[rows] - start], offsets[lasts[rows] + 1 - start]
            result[rows] = (sums[highs] - sums[lows]) / np.maximum(highs - lows, 1)[:, None]
        return result


def _window_bounds(page: Page) -> Ints:
    """The places at which windows begin, and the page's end."""
    offsets, fixed = page.sentences.offsets.tolist(), set(page.sections.offsets.tolist())
    bounds = [0]
    for start, end in pairwise(offsets[1:]):
        if start in fixed or end - bounds[-1] > WINDOW:
            bounds.append(start)
    return np.array([*bounds, offsets[-1]])


@dataclass(frozen=True)
class Transformer(Source):
    """graph: the bytes of an ONNX graph, from word pieces to a query for each.

    tokenizer: those of its `tokenizer.json`.
    """

    weight: float
    uses_encoder = True
    shapes: ClassVar[Shapes] = {
        **queries.SHAPES,
        "graph": "bytes < any",
        "tokenizer": "letters < any",
    }

    def load(self, arrays: Arrays) -> SenseVectors:
        return TransformerNetwork(arrays).predictor()
