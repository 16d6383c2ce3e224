"""Text as the networks' recipes keep it: flat arrays of words, with windows and targets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from spacy_ds_wsd.evidence.arrays import Bools, Ints
from spacy_ds_wsd.evidence.ragged import Ragged

# In a target's `senses`: it has no label.
UNLABELLED = -1
# Short sentences share a window of this many words, and a long one is cut at the second.
WINDOW, LONGEST = 64, 100
SENTENCE_ENDS = frozenset(".!?")

Target = tuple[int, int, int, int]  # start, end, entry and sense id


@dataclass(frozen=True)
class Passage:
    """One document. Its `windows` are the stretches that a network reads."""

    words: Sequence[str]
    windows: Sequence[tuple[int, int]]
    targets: Sequence[Target]
    held_out: bool = False


@dataclass(frozen=True)
class Passages:
    """Documents end to end. Windows and targets are in order, and each target is in a window."""

    vocabulary: Ints  # (distinct words,) strings
    tokens: Ints  # (positions,) indices into the vocabulary
    doc_sizes: Ints  # (documents,)
    held_out: Bools  # (documents,) kept from training, to choose settings and fit the combiner
    windows: Ints  # (windows, 2) start and end
    targets: Ints  # (targets, 4) as in `Target`

    @classmethod
    def gather(cls, passages: Iterable[Passage]) -> "Passages":
        ids: dict[str, int] = {}
        tokens: list[int] = []
        sizes, held_out, windows, targets = [], [], [], []
        for passage in passages:
            at = len(tokens)
            tokens += (ids.setdefault(word[:30], len(ids)) for word in passage.words)
            sizes.append(len(passage.words))
            held_out.append(passage.held_out)
            windows += [(at + start, at + end) for start, end in passage.windows]
            targets += [
                (at + start, at + end, entry, sense)
                for start, end, entry, sense in sorted(passage.targets)
                if any(first <= start and end <= last for first, last in passage.windows)
            ]
        return cls(*map(np.array, (list(ids), tokens, sizes, held_out, windows, targets)))

    @property
    def entries(self) -> Ints:
        return self.targets[:, 2]

    @property
    def senses(self) -> Ints:
        return self.targets[:, 3]

    @cached_property
    def by_doc(self) -> Ragged:
        return Ragged(self.doc_sizes)

    @cached_property
    def target_docs(self) -> Ints:
        return self.by_doc.rows[self.targets[:, 0]]

    @cached_property
    def by_window(self) -> Ragged:
        """The layout of the targets."""
        return Ragged(np.diff(self.targets[:, 0].searchsorted(self.windows), axis=1)[:, 0])

    def with_windows(self, kept: Ints) -> "Passages":
        """Some windows, in order, and their targets. The other words remain as context."""
        targets = self.targets[self.by_window.take(kept)[1]]
        return replace(self, windows=self.windows[kept], targets=targets)


def sentences(words: Sequence[str]) -> list[tuple[int, int]]:
    """By punctuation alone, as in tagging."""
    ends = {at + 1 for at, word in enumerate(words) if word in SENTENCE_ENDS}
    return [
        (at, min(at + LONGEST, end))
        for start, end in pairwise(sorted({0, *ends, len(words)}))
        for at in range(start, end, LONGEST)
    ]


def packed(words: Sequence[str]) -> list[tuple[int, int]]:
    windows: list[tuple[int, int]] = []
    for start, end in sentences(words):
        if windows and end - windows[-1][0] <= WINDOW:
            start = windows.pop()[0]
        windows.append((start, end))
    return windows
