"""Views of the few tokens around a target."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from spacy.strings import get_string_id

from ..evidence.arrays import Ints
from ..evidence.ragged import Ragged
from .contexts import Contexts
from .features import Features, View, hash_keys


@dataclass(frozen=True)
class Patterns(View):
    """One feature per pattern: the values of `attr` at the pattern's offsets from the target.

    A target that lacks the attribute, such as a tag on a blank pipeline, has no features.
    """

    attr: int
    patterns: tuple[tuple[int, ...], ...]

    @classmethod
    def positional(cls, attr: int, window: int, *, target: bool = False) -> "Patterns":
        return cls(attr, tuple((at,) for at in range(-window, window + 1) if at or target))

    @classmethod
    def collocations(cls, attr: int, window: int) -> "Patterns":
        """Every run of the target and from 1 to `window` of its neighbours."""
        runs = [(left, size - left) for size in range(1, window + 1) for left in range(size + 1)]
        return cls(attr, tuple(tuple(range(-left, right + 1)) for left, right in runs))

    @property
    def attrs(self) -> tuple[int, ...]:
        return (self.attr,)

    @cached_property
    def width(self) -> int:
        return max(abs(at) for pattern in self.patterns for at in pattern)

    @cached_property
    def _multipliers(self) -> Ints:
        """A product with this matrix hashes all the patterns of a window at once."""
        matrix = np.zeros((2 * self.width + 1, len(self.patterns)), dtype=np.uint64)
        for column, pattern in enumerate(self.patterns):
            for at in pattern:
                name = f"{self.attr} {at} of {' '.join(map(str, pattern))}"
                matrix[at + self.width, column] = get_string_id(name) | 1
        return matrix

    def values(self, window: Ints) -> Ints:
        """One 64-bit value per target and pattern, from a window of this view's width."""
        return window @ self._multipliers

    def __call__(self, contexts: Contexts) -> Features:
        window = contexts.window(self.attr, self.width)
        present = window[:, self.width] != 0
        values = self.values(window.compress(present, axis=0))
        return Features(Ragged(present * len(self.patterns)), hash_keys(values.ravel()))

    def describe(self, contexts: Contexts) -> dict[int, str]:
        strings = contexts.tokens.docs[contexts.docs[0]].vocab.strings
        column = contexts.tokens.column(self.attr)
        places = contexts.around(self.width)[0]
        texts = ["" if place < 0 else strings[int(column[place])] for place in places]

        def phrase(pattern: tuple[int, ...]) -> str:
            """Nothing, if all that it adds to the target is punctuation or the document's edge."""
            others = "".join(texts[at + self.width] for at in pattern if at or len(pattern) == 1)
            if not any(map(str.isalnum, others)):
                return ""
            if len(pattern) == 1:
                return f"{texts[pattern[0] + self.width]} ({pattern[0]:+d})"
            return " ".join(texts[at + self.width] for at in pattern).strip()

        phrases = zip(self(contexts).keys.tolist(), map(phrase, self.patterns))
        return {key: text for key, text in phrases if text}
