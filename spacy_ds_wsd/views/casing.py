"""Where a capital letter in English text says something of its word, and where it does not."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import IS_ALPHA, IS_LOWER, IS_TITLE, IS_UPPER, LOWER

from ..evidence.arrays import Bools
from .tokens import Tokens
from .word_sets import WordSet

ATTRS = (IS_ALPHA, IS_LOWER, IS_TITLE, IS_UPPER)
# A stretch in Title Case needs this many capitals. Two are more often a name.
MIN_TITLE_WORDS = 3

_OPENERS = WordSet('. ! ? : " “ ‘ `` ` ( [ • * … ...')
_BULLETS = WordSet("- – — + > #")
# Title Case leaves these small.
_MINOR = WordSet(
    "a an the and but or nor as at by for from in into of off on onto per to up via vs with s t"
)


@dataclass(frozen=True)
class Casing:
    """For each position of a batch.

    capital: it is a word with a capital letter.
    opens: it comes first in a sentence, a quotation or a line.
    caseless: it lies in such a stretch that is all in capitals or in Title Case.
    """

    capital: Bools
    opens: Bools
    caseless: Bools

    @classmethod
    def of(cls, tokens: Tokens) -> "Casing":
        """Use it through `tokens.derived`."""
        words, alpha = tokens.column(LOWER), tokens.column(IS_ALPHA) != 0
        capital = (alpha & (tokens.column(IS_LOWER) == 0)) | (tokens.column(IS_TITLE) != 0)
        opens = tokens.indices == 0
        opens[:1] = True
        # A gap in the indices is a line break, or other whitespace that stands out.
        opens[1:] |= _OPENERS.holds(words[:-1]) | (tokens.indices[1:] - tokens.indices[:-1] != 1)
        opens[1:] |= opens[:-1] & _BULLETS.holds(words[:-1])
        stretches = opens.cumsum()
        small = np.bincount(stretches, alpha & ~capital & ~_MINOR.holds(words))
        # A word in capitals counts twice: "CAR PLANT" is no name.
        large = np.bincount(stretches, capital * (1.0 + (tokens.column(IS_UPPER) != 0)))
        return cls(capital, opens, ((small == 0) & (large >= MIN_TITLE_WORDS)).take(stretches))
