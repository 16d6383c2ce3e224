"""WordNet 3.0 as a lexicon: one entry for each lemma and part of speech."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.lexicon.base import Description, Relation
from spacy_ds_wsd.lexicon.database import Sense, WordNet
from spacy_ds_wsd.lexicon.inventory import Inventory
from spacy_ds_wsd.lexicon.keys import PARTS, entry_name, plain_key

from .forms import Forms


@dataclass(frozen=True)
class WordNetLexicon:
    """An entry is named as in `bank.n`, and its senses are synset names in WordNet's order."""

    wordnet: WordNet
    ranked = True

    @cached_property
    def inventory(self) -> Inventory:
        """WordNetLexicon of one part of speech share the combiner's weights."""
        entries, synsets = self.wordnet.senses, self.wordnet.synsets
        return Inventory(
            [entry_name(lemma, part) for lemma, part in entries],
            np.array([len(frame) for frame in entries.values()]),
            [synsets[sense.synset].name for sense in self.senses],
            np.array([PARTS.index(part) for _, part in entries]),
        )

    def forms(self, lemma: int) -> Sequence[str]:
        return [" ".join(form) for form in self.spellings.by_entry[lemma]]

    def describe(self, sense: int) -> Description:
        synset = self.wordnet.synsets[self.senses[sense].synset]
        names = tuple(lemma.replace("_", " ") for lemma in synset.lemmas)
        return Description(names, synset.definition, examples=tuple(synset.examples))

    def relations(self, sense: int) -> Sequence[tuple[Relation, str]]:
        synsets = self.wordnet.synsets
        pointers = synsets[self.senses[sense].synset].relations
        return [(relation, synsets[other].name) for relation, other in pointers]

    @cached_property
    def spellings(self) -> Forms:
        return Forms(self.wordnet)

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
        return {plain_key(sense.key): index for index, sense in enumerate(self.senses)}

    def find(self, key: str) -> int | None:
        """A sense key's id."""
        return self._by_key.get(plain_key(key))
