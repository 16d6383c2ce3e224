"""Small whole-number vectors for lower-cased words, longer for rarer ones."""

from ..evidence.arrays import Arrays, Ints
from ..learn.index import KeyIndex
from ..views.features import hash_keys


class WordVectors:
    """The word with `keys[i]` has `vectors[key_rows[i]]`. The forms of a lemma share a row."""

    def __init__(self, arrays: Arrays) -> None:
        self.keys, self.key_rows, self.vectors = (
            arrays["keys"],
            arrays["word_rows"],
            arrays["words"],
        )
        self._index = KeyIndex(self.keys)

    def rows(self, words: Ints) -> Ints:
        """The row of each string id's vector, or −1."""
        return self.key_rows.take(self._index(hash_keys(words)))
