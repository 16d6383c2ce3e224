"""A user's own terms, as a lexicon."""

from collections.abc import Sequence
from dataclasses import dataclass

from .base import Description, Relation
from .inventory import Inventory


@dataclass(frozen=True)
class SenseEntry:
    label: str
    definition: str = ""
    cues: tuple[str, ...] = ()


@dataclass(frozen=True)
class Term:
    lemma: str
    forms: tuple[str, ...]  # the lemma comes first
    senses: tuple[SenseEntry, ...]


class Glossary:
    """The `terms` of an inventory file, among the lemmas and senses that labels add to them."""

    ranked = False

    def __init__(self, inventory: Inventory, terms: Sequence[Term]) -> None:
        self.inventory = inventory
        self._forms: dict[str, tuple[str, ...]] = {}
        self._entries = {(term.lemma, one.label): one for term in terms for one in term.senses}
        for term in terms:
            self._forms[term.lemma] = self._forms.get(term.lemma, ()) + term.forms

    def forms(self, lemma: int) -> Sequence[str]:
        return self._forms.get(self.inventory.lemmas[lemma], ())

    def describe(self, sense: int) -> Description:
        entry = self._entry(sense)
        return Description((), entry.definition, entry.cues) if entry else Description()

    def relations(self, sense: int) -> Sequence[tuple[Relation, str]]:
        return ()

    def _entry(self, sense: int) -> SenseEntry | None:
        lemma = self.inventory.lemmas[self.inventory.frames.rows[sense]]
        return self._entries.get((lemma, self.inventory.senses[sense]))
