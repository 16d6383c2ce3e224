"""Bounded parts of a corpus: a sentence around a word, and a sample of its passages."""

import heapq
import re
from hashlib import blake2b

EXAMPLE_CHARS = 130  # on each side
_END = re.compile(r"(?<=[\w)\"”]{2}[.!?])\s+(?![a-z])|\s[.!?]\s|[。！？]|\n")


def sentence_around(text: str, start: int, end: int) -> str:
    """Cut between words if it is long, and without the bar that parts examples in a table."""
    before, after = text[max(start - EXAMPLE_CHARS, 0) : start], text[end : end + EXAMPLE_CHARS]
    before = before.partition(" ")[2] if len(before) == EXAMPLE_CHARS else before
    after = after.rpartition(" ")[0] if len(after) == EXAMPLE_CHARS else after
    sentence = _END.split(before)[-1] + text[start:end] + _END.split(after)[0]
    return " ".join(sentence.replace("|", " ").split())


class Sample:
    """The distinct passages with the least hashes, up to some characters (bottom-k sampling).

    It does not depend on their order, and a passage that is repeated counts once.
    """

    def __init__(self, chars: int) -> None:
        self.room, self._kept = chars, set[str]()
        self._heap: list[tuple[int, str]] = []
        self._threshold = 1 << 64

    def add(self, passage: str) -> None:
        key = int.from_bytes(blake2b(passage.encode(), digest_size=8).digest(), "big")
        if key < self._threshold and passage not in self._kept:
            heapq.heappush(self._heap, (-key, passage))
            self._kept.add(passage)
            self.room -= len(passage)
            while self.room < 0:
                key, dropped = heapq.heappop(self._heap)
                self._kept.remove(dropped)
                self.room, self._threshold = self.room + len(dropped), -key

    @property
    def passages(self) -> list[str]:
        return [passage for _, passage in sorted(self._heap)]

    @property
    def share(self) -> float:
        """About how much of all the distinct passages it holds."""
        return self._threshold / (1 << 64)
