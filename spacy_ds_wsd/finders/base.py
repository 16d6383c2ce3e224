"""Targets in a batch of tokens, and what a finder of targets must do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.ragged import Ragged
from ..views.contexts import Contexts
from ..views.tokens import Tokens


@dataclass(frozen=True)
class Targets:
    """Target `i` covers positions `starts[i]:ends[i]`.

    It has one or more *readings*, each a lemma with a chance: "saw" may be *see* or *saw*.
    `lemmas` and `chances` are laid out by `readings`.

    cuts: (position, offset) where a target starts or ends inside a token. See `found_in`.
    """

    starts: Ints
    ends: Ints
    lemmas: Ints
    readings: Ragged
    chances: Floats
    cuts: tuple[tuple[int, int], ...] = ()

    @classmethod
    def certain(cls, starts: Ints, ends: Ints, lemmas: Ints) -> "Targets":
        ones = np.ones(len(starts), dtype=np.intp)
        return cls(starts, ends, lemmas, Ragged(ones), ones.astype(float))

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Ints) -> "Targets":
        readings, flat = self.readings.take(rows)
        return Targets(
            self.starts[rows], self.ends[rows], self.lemmas[flat], readings, self.chances[flat]
        )

    def followed_by(self, others: "Targets") -> "Targets":
        return Targets(
            np.append(self.starts, others.starts),
            np.append(self.ends, others.ends),
            np.append(self.lemmas, others.lemmas),
            Ragged(np.append(self.readings.sizes, others.readings.sizes)),
            np.append(self.chances, others.chances),
        )

    def cover(self, n_positions: int) -> Ints:
        """The target at each position, or −1."""
        extents = Ragged(self.ends - self.starts)
        cover = np.full(n_positions, -1)
        cover[extents.ranges(self.starts)] = extents.rows
        return cover

    def covers(self, chosen: Bools, n_positions: int) -> Bools:
        """The positions of the chosen targets."""
        return np.append(chosen, False)[self.cover(n_positions)]

    def touch(self, positions: Bools) -> Bools:
        """Whether each target has any of these positions."""
        before = np.append(0, positions.cumsum())
        return before[self.ends] > before[self.starts]


class Finder(Protocol):
    kind: str
    attrs: tuple[int, ...]
    rest: Sequence[int]  # the lemmas whose unlisted uses get WordNet's senses

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        """Every target, in order, that overlaps neither another nor a `taken` position."""

    def resolve(
        self, tokens: Tokens, starts: Ints, ends: Ints, marks: Sequence[Mark]
    ) -> tuple[Ints, Targets]:
        """Of targets that the data marks, the indices of those it knows, and their readings."""

    def ruled_out(self, contexts: Contexts) -> Bools | None:
        """The senses, laid out by `contexts.frames`, that their targets cannot have, if any."""

    def why_not(self, tokens: Tokens, position: int) -> str:
        """Why a token is no target."""

    def sense_name(self, label: str) -> str:
        """The inventory's name for a label in the data."""

    def lemma_name(self, sense: int) -> str:
        """The lemma of a sense id, as users see it."""

    def definition(self, sense: int) -> str:
        """What the model itself holds as the definition of a sense id, if anything."""

    def synonyms(self, sense: int) -> tuple[str, ...] | None:
        """A sense id's other words, if the model holds them. None stands for WordNet's own."""

    def extras(self, sense: int) -> tuple[tuple[str, str], ...]:
        """Further extensions of a token with this sense id, and their values."""

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What must be stored: JSON and arrays."""
