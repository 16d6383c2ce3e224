"""The pieces that a byte-level or SentencePiece tokenizer gives running text, token by token.

Such tokenizers mark spaces, and join what has none between it. No piece crosses a space, so each
stretch from one space to the next is split alone, and its pieces are shared among its tokens.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

from spacy.tokens import Doc

# Text without spaces, such as Chinese, is split this many tokens at a time.
MAX_STRETCH = 500
MAX_WORD_CHARS = 100
CACHED_STRETCHES = 100_000
# How a piece's text shows whitespace, and a byte or character that has no piece.
_MARKS, _BYTE = re.compile("[▁ĠĊčĉ]|</w>"), re.compile("<0x..>|<unk>")

# A token's pieces, and whether it starts inside the piece before them.
Share = tuple[list[int], bool]


class RunningText:
    def __init__(self, split: Callable[[str], list[int]], piece_text: Callable[[int], str]) -> None:
        self._split = split
        self._length = lru_cache(None)(
            lambda piece: len(_MARKS.sub("", _BYTE.sub("b", piece_text(piece))))
        )
        self._shares = lru_cache(CACHED_STRETCHES)(self._share)

    def __call__(self, doc: Doc) -> Iterator[Share]:
        """For each token that is not whitespace."""
        gap, words, opens = "", [], True
        for token in doc:
            if not token.is_space:
                words.append(token.text[:MAX_WORD_CHARS])
            after = token.text_with_ws if token.is_space else token.whitespace_
            if words and (after or len(words) == MAX_STRETCH):
                yield from self._shares(gap[-MAX_WORD_CHARS:], tuple(words), opens)
                gap, words, opens = "", [], False
            gap += after
        if words:
            yield from self._shares(gap[-MAX_WORD_CHARS:], tuple(words), opens)

    def _share(self, gap: str, words: tuple[str, ...], opens: bool) -> list[Share]:
        text = gap + "".join(words)
        # After some word, or the tokenizer would treat the stretch as the start of a text.
        pieces = (
            self._split(text)
            if opens or not gap
            else self._split("a" + text)[len(self._split("a")) :]
        )
        if len(words) == 1:
            return [(pieces, False)]
        edges = [0, *accumulate(map(self._length, pieces))]
        # Pieces count characters or bytes. The lengths then agree, but for what was normalised.
        sizes = [len(word) for word in words], [len(word.encode()) for word in words]
        starts = [0, *accumulate(min(sizes, key=lambda one: abs(sum(one) - edges[-1])))]
        edges = [round(edge * starts[-1] / max(edges[-1], 1)) for edge in edges]
        shares: list[Share] = [([], start not in edges) for start in starts[:-1]]
        for piece, edge in zip(pieces, edges):
            shares[min(bisect_right(starts, edge), len(words)) - 1][0].append(piece)
        return shares
