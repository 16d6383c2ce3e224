"""WordNet's sense keys and entry names. Nothing else takes them apart.

A key is `lemma%type:file:id:head:head_id`, and an entry's name is `lemma.part`, as in `bank.n`.
"""

import re
from collections.abc import Sequence

from .inventory import Inventory

PARTS = "nvar"
# Each Universal POS tag that WordNet covers, as an index into PARTS.
PART_OF_TAG = {"NOUN": 0, "PROPN": 0, "VERB": 1, "ADJ": 2, "ADV": 3}
TAG_OF_PART = dict(zip(PARTS, ("NOUN", "VERB", "ADJ", "ADV")))
PART_NAMES = dict(zip(PARTS, ("a noun", "a verb", "an adjective", "an adverb")))
_PART_OF_TYPE = dict(zip("12345", "nvara"))
# WordNet files the synset at the head of a class under noun.Tops, and not with that class.
_HEADS = {
    **dict.fromkeys(("food.n.01", "nutrient.n.02"), "food"),
    **dict.fromkeys(("artifact.n.01", "article.n.02"), "artifact"),
    **dict.fromkeys(("substance.n.01", "substance.n.07", "matter.n.03"), "substance"),
    **dict.fromkeys(("object.n.01", "natural_object.n.01"), "object"),
    **dict.fromkeys(("relation.n.01", "social_relation.n.01"), "relation"),
    "motivation.n.01": "motive",
    "measure.n.02": "quantity",
    **{
        name: name.partition(".")[0]
        for name in (
            *("act.n.02", "animal.n.01", "attribute.n.02", "cognition.n.01", "communication.n.02"),
            *("event.n.01", "feeling.n.01", "group.n.01", "location.n.01", "person.n.01"),
            *("phenomenon.n.01", "plant.n.02", "possession.n.02", "process.n.06", "shape.n.02"),
            *("state.n.02", "time.n.05"),
        )
    },
}


def supersense_of(synset: str, lexname: str) -> str:
    """The lexicographer file, or the one that the synset heads."""
    return f"noun.{_HEADS[synset]}" if synset in _HEADS else lexname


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
        lexname = self.lexnames[file_number(self.tails[sense])]
        return supersense_of(self.inventory.senses[sense], lexname)

    def find(self, key: str) -> int | None:
        """A sense key's id."""
        lemma, part, tail = split_key(key)
        if (entry := self.inventory.index.get(entry_name(lemma, part))) is None:
            return None
        frame = self.inventory.frames.row(entry)
        return frame.start + self.tails[frame].index(tail) if tail in self.tails[frame] else None
