"""Offsets from tools that count otherwise than in characters.

A browser counts an emoji as two UTF-16 units, some tools count a Windows line end as one, and
others count bytes.
An export does not say how it counted, so the quoted text decides, or else the edges of words.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from ..errors import DataError
from .locate import inside_word

Offsets = tuple[int, int]
WIDE = "[\U00010000-\U0010ffff]"


class Counting:
    """One way to count a text. `pattern` matches what it counts otherwise than we do."""

    def __init__(self, text: str, pattern: str) -> None:
        self._places: list[int] = []  # where each match starts, in the tool's count
        self._shifts = [0]  # the tool's count less ours, before each match and after the last
        for match in re.finditer(pattern, text):
            self._places.append(match.start() + self._shifts[-1])
            self._shifts.append(self._shifts[-1] + (-1 if match[0] == "\r\n" else 1))

    def __call__(self, offsets: Offsets) -> Offsets:
        start, end = (at - self._shifts[bisect_left(self._places, at)] for at in offsets)
        return start, end


class Recount:
    """Turns a tool's offsets into characters of one text."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _countings(self) -> list[Counting]:
        return [Counting(self.text, pattern) for pattern in (WIDE, "\r\n", f"{WIDE}|\r\n")]

    def quoted(self, offsets: Offsets, quote: str) -> Offsets:
        """The offsets that cover the quote."""
        if self._covers(offsets, quote):
            return offsets
        others = [counting(offsets) for counting in self._countings]
        # A file's BOM, which reading drops, may have been counted.
        others += [(start - 1, end - 1) for start, end in (offsets, *others)]
        others.append(from_bytes(self.text, *offsets))
        if found := next((one for one in others if self._covers(one, quote)), None):
            return found
        start, end = offsets
        raise DataError(f"offsets {start}-{end} cover {self.text[start:end][:60]!r}, not {quote!r}")

    def unquoted(self, spans: Sequence[Offsets]) -> Sequence[Offsets]:
        """All were counted alike, so one counting must put them all on the edges of words."""
        readings = {tuple(spans), *(tuple(map(counting, spans)) for counting in self._countings)}
        if len(readings) == 1:
            return spans
        fitting = [reading for reading in readings if all(map(self._is_whole_words, reading))]
        if len(fitting) == 1:
            return fitting[0]
        (start, end), rivals = next(
            (span, set(rivals)) for span, *rivals in zip(spans, *readings) if len(set(rivals)) > 1
        )
        covered = " or ".join(repr(self.text[slice(*one)][:30]) for one in sorted(rivals))
        raise DataError(
            f"offsets {start}-{end} could cover {covered}, since tools differ in how they count "
            "emoji and Windows line ends. Export each span with its text, or remove those"
        )

    def _covers(self, offsets: Offsets, quote: str) -> bool:
        """A line break may be quoted as a space, as a backslash and n, or not at all."""
        start, end = offsets
        covered = self.text[start:end]
        return 0 <= start < end <= len(self.text) and _squeezed(covered) == _squeezed(quote)

    def _is_whole_words(self, offsets: Offsets) -> bool:
        start, end = offsets
        covered = self.text[start:end]
        return (
            0 <= start < end <= len(self.text)
            and any(char.isalnum() for char in covered)
            and not any(inside_word(self.text, at) for at in offsets)
        )


def from_bytes(text: str, start: int, end: int) -> Offsets:
    """The characters at these offsets in UTF-8. They are empty where those cut a character."""
    encoded = text.encode()
    try:
        return len(encoded[:start].decode()), len(encoded[:end].decode()) * (end <= len(encoded))
    except UnicodeDecodeError:
        return 0, 0


def _squeezed(text: str) -> str:
    return re.sub(r"\s|\\[nr]", "", text)
