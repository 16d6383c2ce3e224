"""A user's own terms, as a lexicon."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from .base import Description, Relation
from .inventory import Inventory
from .spelling import term_key

# With a number or a letter, these make a code.
_FILLERS = {"sense", "label", "class", "meaning", "id", "other", "unknown"}


@dataclass(frozen=True)
class SenseEntry:
    """Its fields are those of `Description`."""

    label: str
    definition: str = ""
    cues: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    case: tuple[str, ...] = ()
    pos: tuple[str, ...] = ()
    is_a: str = ""
    broader: tuple[str, ...] = ()
    count: float | None = None  # how often it is used, on any scale


@dataclass(frozen=True)
class Term:
    lemma: str
    forms: tuple[str, ...]  # the lemma comes first
    senses: tuple[SenseEntry, ...]
    rest: bool = False  # whether the uses that are not listed get WordNet's senses


class Glossary:
    """The `terms` of an inventory file, among the lemmas and senses that labels add to them."""

    ranked = False

    def __init__(self, inventory: Inventory, terms: Sequence[Term]) -> None:
        self.inventory = inventory
        self._forms: dict[str, tuple[str, ...]] = {}
        self._entries = {(term.lemma, one.label): one for term in terms for one in term.senses}
        self._mean_counts = {
            term.lemma: fmean(counts)
            for term in terms
            if (counts := [one.count + 1 for one in term.senses if one.count is not None])
        }
        for term in terms:
            self._forms[term.lemma] = self._forms.get(term.lemma, ()) + term.forms

    def forms(self, lemma: int) -> Sequence[str]:
        return self._forms.get(self.inventory.lemmas[lemma], ())

    def describe(self, sense: int) -> Description:
        return self._descriptions[sense]

    @cached_property
    def _descriptions(self) -> list[Description]:
        return list(map(self._describe, range(len(self.inventory.senses))))

    def _describe(self, sense: int) -> Description:
        lemma = self.inventory.lemmas[self.inventory.frames.rows[sense]]
        if (entry := self._entries.get((lemma, self.inventory.senses[sense]))) is None:
            return Description()
        names = name_of(entry.label, lemma)
        told = entry.definition, entry.cues, entry.examples, entry.case, entry.pos
        return Description(
            names, *told, self._share(sense, lemma), is_a=entry.is_a, broader=entry.broader
        )

    def _share(self, sense: int, lemma: str) -> float:
        """Beside the mean of its term's counts."""
        entry = self._entries[lemma, self.inventory.senses[sense]]
        return 1.0 if entry.count is None else (entry.count + 1) / self._mean_counts[lemma]

    def relations(self, sense: int) -> Sequence[tuple[Relation, str]]:
        return ()


def name_of(label: str, lemma: str) -> tuple[str, ...]:
    """A label as words, or nothing if it is a mere code, such as `bank_2`, `B` or `C0026764`."""
    text = re.sub(r"\.[nvasr]\.\d+$|%\d:.*", "", label)  # as a synset's name or a key ends
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})|_", " ", text)
    words = set(re.findall(r"\w+", term_key(text))) - set(re.findall(r"\w+", term_key(lemma)))
    telling = (
        word.isalpha() and (len(word) > 1 or not word.isascii()) for word in words - _FILLERS
    )
    return (" ".join(text.split()),) if any(telling) else ()
