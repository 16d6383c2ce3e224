"""WordNet's sense keys and entry names. Nothing else takes them apart.

A key is `lemma%type:file:id:head:head_id`, and an entry's name is `lemma.part`, as in `bank.n`.
"""

import re
from collections.abc import Sequence
from functools import cached_property

from .inventory import Inventory

PARTS = "nvar"
# Each Universal POS tag that WordNet covers, as an index into PARTS.
PART_OF_TAG = {"NOUN": 0, "PROPN": 0, "VERB": 1, "ADJ": 2, "ADV": 3}
TAG_OF_PART = dict(zip(PARTS, ("NOUN", "VERB", "ADJ", "ADV")))
_PART_OF_TYPE = dict(zip("12345", "nvara"))


def entry_name(lemma: str, part: str) -> str:
    return f"{lemma.lower().replace(' ', '_')}.{part}"


def split_entry(name: str) -> tuple[str, str]:
    """The lemma, and the part of speech."""
    return name[:-2], name[-1]


def split_key(key: str) -> tuple[str, str, str]:
    """The lemma, the part of speech ("" if this is no key), and all that follows the lemma."""
    lemma, _, tail = key.lower().partition("%")
    return lemma, _PART_OF_TYPE.get(tail[:1], ""), tail


def join_key(lemma: str, tail: str) -> str:
    return f"{lemma}%{tail}"


def plain_key(key: str) -> str:
    """SemCor's keys may differ from WordNet's in an adjective's type or position marker."""
    return re.sub(r"\(\w+\)", "", key.lower()).replace("%5", "%3")


def file_number(tail: str) -> int:
    """The number of a sense's lexicographer file."""
    return int(tail[2:4])


class SenseKeys:
    """The keys of an inventory's senses, as a model stores them: without their lemmas."""

    def __init__(self, inventory: Inventory, tails: Sequence[str], lexnames: Sequence[str]) -> None:
        if len(tails) != len(inventory.senses):
            raise ValueError("its sense keys do not fit its senses")
        self.inventory, self.tails, self.lexnames = inventory, tails, lexnames

    def lemma(self, sense: int) -> str:
        return split_entry(self.inventory.lemmas[self.inventory.frames.rows[sense]])[0]

    def key(self, sense: int) -> str:
        return join_key(self.lemma(sense), self.tails[sense])

    def supersense(self, sense: int) -> str:
        return self.lexnames[file_number(self.tails[sense])]

    @cached_property
    def supersenses(self) -> dict[str, str]:
        """By the synset's name."""
        return {name: self.supersense(sense) for sense, name in enumerate(self.inventory.senses)}

    def find(self, key: str) -> int | None:
        """A sense key's id."""
        lemma, part, tail = split_key(key)
        if (entry := self.inventory.index.get(entry_name(lemma, part))) is None:
            return None
        frame = self.inventory.frames.row(entry)
        return frame.start + self.tails[frame].index(tail) if tail in self.tails[frame] else None
