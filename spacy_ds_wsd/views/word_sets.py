"""Short lists of words, looked up for a whole batch at once."""

import numpy as np
from spacy.strings import get_string_id

from ..evidence.arrays import Bools, Ints


class WordSet:
    def __init__(self, words: str) -> None:
        """words: with spaces between them."""
        self._ids = np.sort(np.array([*map(get_string_id, words.split())], dtype=np.uint64))

    def holds(self, ids: Ints) -> Bools:
        """As `np.isin`, which takes many times as long on one sentence."""
        return self._ids.take(self._ids.searchsorted(ids), mode="clip") == ids
