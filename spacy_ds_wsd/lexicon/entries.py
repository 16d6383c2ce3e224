"""WordNet as an inventory: one entry for each lemma and part of speech."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..evidence.arrays import Ints
from .database import Sense, WordNet
from .inventory import Inventory

PARTS = "nvar"
# Each Universal POS tag that WordNet covers, as an index into PARTS.
PART_OF_TAG = {"NOUN": 0, "PROPN": 0, "VERB": 1, "ADJ": 2, "ADV": 3}


@dataclass(frozen=True)
class Entries:
    """An entry is named as in `bank.n`, and its senses are synset names in WordNet's order."""

    wordnet: WordNet

    @cached_property
    def senses(self) -> list[Sense]:
        """By sense id."""
        return [sense for frame in self.wordnet.senses.values() for sense in frame]

    @cached_property
    def synsets(self) -> Ints:
        """Each sense id's synset."""
        return np.array([sense.synset for sense in self.senses])

    @cached_property
    def counts(self) -> Ints:
        """How often each sense id was tagged in the concordances that WordNet ranks by."""
        return np.array([sense.count for sense in self.senses])

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {_plain(sense.key): index for index, sense in enumerate(self.senses)}

    def find(self, key: str) -> int | None:
        """A sense key's id."""
        return self._by_key.get(_plain(key))

    @cached_property
    def inventory(self) -> Inventory:
        """Entries of one part of speech share the combiner's weights."""
        entries, synsets = self.wordnet.senses, self.wordnet.synsets
        return Inventory(
            [f"{lemma}.{pos}" for lemma, pos in entries],
            np.array([len(frame) for frame in entries.values()]),
            [synsets[sense.synset].name for sense in self.senses],
            np.array([PARTS.index(pos) for _, pos in entries]),
        )


def _plain(key: str) -> str:
    """SemCor's keys may differ from WordNet's in an adjective's type or position marker."""
    return re.sub(r"\(\w+\)", "", key.lower()).replace("%5", "%3")
