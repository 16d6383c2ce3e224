"""BERT's uncased WordPiece splitting, in plain Python, so that it needs no extra."""

import re
import unicodedata
from collections.abc import Mapping

# A longer run, such as a hash or a URL's path, says nothing.
MAX_WORD_CHARS = 40
_RUNS = re.compile(r"[^\W_]+")


def plain_words(text: str) -> list[str]:
    """The runs of letters and digits, in lower case, without accents or invisible characters."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(one for one in letters if unicodedata.category(one) not in ("Mn", "Cf"))
    return _RUNS.findall(text.lower())


def pieces_of(word: str, vocabulary: Mapping[str, int]) -> list[int]:
    """The rows of the longest pieces, from the left. Nothing, if some part has no piece."""
    rows, start = [], 0
    while start < len(word) <= MAX_WORD_CHARS:
        mark = "##" if start else ""
        ends = (end for end in range(len(word), start, -1) if mark + word[start:end] in vocabulary)
        if (end := next(ends, None)) is None:
            return []
        rows.append(vocabulary[mark + word[start:end]])
        start = end
    return rows
