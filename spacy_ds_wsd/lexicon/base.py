"""What a user's glossary and a wordnet have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from .inventory import Inventory

# A way to write a lemma, as lower-cased tokens.
Form = tuple[str, ...]
CASES = ("lower", "title", "upper")


class Relation(Enum):
    BROADER = "broader"  # a hypernym, an instance's class, or an adjective satellite's head
    OTHER = "other"


@dataclass(frozen=True)
class Description:
    """All that a lexicon says of one sense. It is true if it has any words.

    case, pos: the sense needs one of these letter cases, and one of these Universal POS tags.
    share: how common it is beside its lemma's other senses, before any label.
    is_a: its nearest broader WordNet synset, if it is none itself.
    broader: the labels of the lexicon's own senses above it, nearest first.
    """

    names: tuple[str, ...] = ()
    definition: str = ""
    cues: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    case: tuple[str, ...] = ()
    pos: tuple[str, ...] = ()
    share: float = 1.0
    is_a: str = ""
    broader: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.names or self.definition or self.cues or self.examples)


class Lexicon(Protocol):
    """Lemmas and senses are numbered as in `inventory`."""

    @property
    def inventory(self) -> Inventory: ...

    @property
    def ranked(self) -> bool:
        """Whether each lemma's commonest sense comes first."""

    def forms(self, lemma: int) -> Sequence[str]:
        """The ways in which a lemma is written."""

    def describe(self, sense: int) -> Description: ...

    def relations(self, sense: int) -> Sequence[tuple[Relation, str]]:
        """The senses that this one points to, by name."""
