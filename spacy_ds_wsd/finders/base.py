"""Targets in a batch of tokens, and what a finder of targets must do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.ragged import Ragged
from ..lexicon.inventory import Inventory
from ..views.contexts import Contexts
from ..views.tokens import Tokens

# The clue that stands for the part of speech that the pipeline gave.
TAGGER = "the tagger"


@dataclass(frozen=True)
class Targets:
    """Target `i` covers positions `starts[i]:ends[i]`.

    It has one or more *readings*, each a lemma with a chance: "saw" may be *see* or *saw*.
    `lemmas` and `chances` are laid out by `readings`.

    doubts: for each target, the chance that its words are no expression, if any may be none.
    cuts: (position, offset) where a target starts or ends inside a token. See `found_in`.
    """

    starts: Ints
    ends: Ints
    lemmas: Ints
    readings: Ragged
    chances: Floats
    doubts: Floats | None = None
    cuts: tuple[tuple[int, int], ...] = ()

    @classmethod
    def certain(cls, starts: Ints, ends: Ints, lemmas: Ints) -> "Targets":
        ones = np.ones(len(starts), dtype=np.intp)
        return cls(starts, ends, lemmas, Ragged(ones), ones.astype(float))

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Ints) -> "Targets":
        readings, flat = self.readings.take(rows)
        doubts = None if self.doubts is None else self.doubts[rows]
        places = self.starts[rows], self.ends[rows]
        return Targets(*places, self.lemmas[flat], readings, self.chances[flat], doubts)

    def followed_by(self, others: "Targets") -> "Targets":
        """These must have no doubts."""
        return Targets(
            np.append(self.starts, others.starts),
            np.append(self.ends, others.ends),
            np.append(self.lemmas, others.lemmas),
            Ragged(np.append(self.readings.sizes, others.readings.sizes)),
            np.append(self.chances, others.chances),
            None if others.doubts is None else np.append(np.zeros(len(self)), others.doubts),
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


class SenseFacts(NamedTuple):
    """What a model itself holds about a sense. synonyms: None stands for WordNet's own."""

    lemma: str
    definition: str = ""
    synonyms: tuple[str, ...] | None = None
    key: str | None = None
    supersense: str | None = None

    @property
    def extensions(self) -> dict[str, str]:
        """The further extensions of a token with this sense."""
        values = {"sense_key": self.key, "supersense": self.supersense}
        return {name: value for name, value in values.items() if value}


class Finder:
    """Every finder reads `Words` and matches them with a `Matcher`. A kind of lexicon adds its
    rules for what a match may be.

    rest: the lemmas whose unlisted uses get WordNet's senses.
    parents: for the sense ids that WordNet lacks, the nearest broader synset, if that is known.
    broader: for some sense ids, the labels of a glossary's own senses above them.
    """

    kind: ClassVar[str]
    attrs: ClassVar[tuple[int, ...]]

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], arrays: Arrays) -> None:
        self.inventory, self._state, self._arrays = inventory, dict(state), arrays
        self.rest: Sequence[int] = ()
        self.parents: Mapping[int, str] = {}
        self.broader: Mapping[int, Sequence[str]] = {}
        self._known: dict[int, SenseFacts] = {}

    def state(self) -> tuple[dict[str, Any], Arrays]:
        """What must be stored: JSON and arrays."""
        return self._state, self._arrays

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        """Every target, in order, that overlaps neither another nor a `taken` position."""
        raise NotImplementedError

    def resolve(
        self, tokens: Tokens, starts: Ints, ends: Ints, marks: Sequence[Mark]
    ) -> tuple[Ints, Targets]:
        """Of targets that the data marks, the indices of those it knows, and their readings."""
        raise NotImplementedError

    def ruled_out(self, contexts: Contexts) -> Bools | None:
        """The senses, laid out by `contexts.frames`, that their targets cannot have, if any."""
        return None

    def clues(self, tokens: Tokens, position: int, lemma: int, rival: int) -> dict[str, float]:
        """The log odds that each sign gives one lemma against another, at a target's start."""
        return {}

    def why_not(self, tokens: Tokens, position: int) -> str:
        """Why a token is no target."""
        raise NotImplementedError

    def sense_name(self, label: str) -> str:
        """The inventory's name for a label in the data."""
        return label

    def is_exact(self, sense: int) -> bool:
        """Not so for a sense that goes by the name of its parent."""
        return self.parents.get(sense) != self.inventory.senses[sense]

    def facts(self, sense: int) -> SenseFacts:
        if (known := self._known.get(sense)) is None:
            known = self._known[sense] = self._facts(sense)
        return known

    def _facts(self, sense: int) -> SenseFacts:
        raise NotImplementedError
