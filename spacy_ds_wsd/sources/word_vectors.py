"""Small whole-number vectors for lower-cased words, longer for rarer ones."""

from functools import cache

import numpy as np
from spacy.strings import get_string_id

from ..evidence.arrays import Arrays, Ints
from ..learn.index import KeyIndex
from ..views.features import hash_keys
from ..views.static_vectors import vocabulary


class WordVectors:
    """The word with `keys[i]` has `vectors[key_rows[i]]`. The last of `key_rows` is −1."""

    def __init__(self, arrays: Arrays) -> None:
        self.keys, self.key_rows = arrays["keys"], arrays["word_rows"]
        self.vectors = arrays["words"]
        self._index = KeyIndex(self.keys)

    def rows(self, words: Ints) -> Ints:
        """The row of each string id's vector, or −1."""
        return self.key_rows.take(self._index(hash_keys(words)))


@cache
def english_word_vectors() -> WordVectors:
    """The whole words of the package's static vectors."""
    static = vocabulary()
    rows = np.flatnonzero([word.isalpha() for word in static.words])
    ids = np.array([get_string_id(static.words[row]) for row in rows], dtype=np.uint64)
    keys, firsts = np.unique(hash_keys(ids), return_index=True)
    scales = static.scales[rows[firsts], None].astype(np.float16)
    words = np.rint(static.vectors[rows[firsts]] * scales).astype(np.int8)
    return WordVectors({"keys": keys, "word_rows": np.r_[: len(keys), -1], "words": words})
