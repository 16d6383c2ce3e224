"""Another language's wordnet as a lexicon: its own lemmas, with WordNet 3.0's synsets as senses."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..errors import DataError
from ..evidence.arrays import Floats, Ints
from .base import Description, Relation
from .database import WordNet
from .inventory import Inventory
from .keys import PARTS, entry_name, split_entry
from .word_lists import WordList, lookup_key

# A sense's share is a product of powers: of its synset's count in SemCor, of how many languages
# have a word for the synset, of the lemma's part in the synset, and of its colexifications.
# They were chosen on Spanish.
COUNT, LANGUAGES, PART_IN_SYNSET, COLEXIFIED = 0.35, 0.12, 0.38, 0.5
UNSEEN_COUNT = 0.5


class LinkedLexicon:
    """An entry is named as in `cane.n`. Its senses are sorted by their counts in SemCor.

    lists: of the language itself. Their union is the lexicon.
    others: of other languages, which only say how likely its senses are.
    """

    ranked = True

    def __init__(
        self, wordnet: WordNet, lists: Sequence[WordList], others: Sequence[WordList] = ()
    ) -> None:
        self.wordnet, self.lists, self.others = wordnet, lists, others
        self.own = {name: synset for one in lists for name, synset in one.own.items()}
        names = [*(synset.name for synset in wordnet.synsets), *self.own]
        self._ids = dict(zip(names, range(len(names))))
        # Each synset's words in this language, and the sense keys of its English ones.
        self.words: dict[str, list[str]] = {}
        self.keys: dict[str, list[str]] = {}
        self.counts = np.zeros(len(names))
        for sense in (sense for frame in wordnet.senses.values() for sense in frame):
            self.counts[sense.synset] += sense.count
            self.keys.setdefault(names[sense.synset], []).append(sense.key)
        frames: dict[str, set[str]] = {}
        for name, words in (item for one in lists for item in one.words.items()):
            for word in filter(lookup_key, words):
                frames.setdefault(self._entry(word, name), set()).add(name)
                if word not in (known := self.words.setdefault(name, [])):
                    known.append(word)
        if not frames:
            raise DataError(f"{' and '.join(one.name for one in lists)} holds no usable sense.")
        lemmas = sorted(frames)
        parts = np.array([PARTS.index(split_entry(lemma)[1]) for lemma in lemmas])
        self.inventory = Inventory(
            lemmas,
            np.array([len(frames[lemma]) for lemma in lemmas]),
            [name for lemma in lemmas for name in sorted(frames[lemma], key=self._rank)],
            np.minimum(parts, len(lemmas) - 1),  # a model has no more groups than lemmas
        )

    def forms(self, lemma: int) -> Sequence[str]:
        """Its spellings, and then the inflections that its lists give."""
        key, part = split_entry(self.inventory.lemmas[lemma])
        words = (word for name in self.inventory.senses_of(lemma) for word in self.words[name])
        spellings = list(dict.fromkeys(word for word in words if lookup_key(word) == key))
        listed = (one.forms.get((word, part), ()) for one in self.lists for word in spellings)
        return [*spellings, *(form for forms in listed for form in forms)]

    def describe(self, sense: int) -> Description:
        told = self.describe_synset(self.inventory.senses[sense])
        return replace(told, share=float(self.shares[sense]))

    def relations(self, sense: int) -> Sequence[tuple[Relation, str]]:
        return self.synset_relations(self.inventory.senses[sense])

    def count(self, name: str) -> float:
        """Of a synset, in SemCor."""
        return self.counts[self._ids[name]]

    def describe_synset(self, name: str) -> Description:
        """In English, if it is WordNet's. It need not have a word in this language."""
        if own := self.own.get(name):
            return Description(tuple(self.words.get(name, ())), own.definition, (), own.examples)
        synset = self.wordnet.synsets[self._ids[name]]
        names = tuple(lemma.replace("_", " ") for lemma in synset.lemmas)
        return Description(names, synset.definition, (), tuple(synset.examples))

    def synset_relations(self, name: str) -> list[tuple[Relation, str]]:
        """The broader synsets first, and then the ones that more languages have a word for."""
        if own := self.own.get(name):
            return [(Relation.OTHER, other) for other in own.related]
        synsets = self.wordnet.synsets
        pointers = sorted(
            synsets[self._ids[name]].relations,
            key=lambda one: (one[0] is not Relation.BROADER, -self._languages[one[1]]),
        )
        return [(relation, synsets[other].name) for relation, other in pointers]

    @cached_property
    def shares(self) -> Floats:
        """By sense id. They also weigh one entry against another."""
        return (
            (self.counts[self._synsets] + UNSEEN_COUNT) ** COUNT
            * (1 + self._languages[self._synsets]) ** LANGUAGES
            * self._part_in_synset() ** PART_IN_SYNSET
            * (1 + self._colexified()) ** COLEXIFIED
        )

    def _entry(self, word: str, name: str) -> str:
        synset = self.own.get(name)
        part = synset.part if synset else self.wordnet.synsets[self._ids[name]].pos
        return entry_name(lookup_key(word), part)

    def _rank(self, name: str) -> tuple[float, int]:
        return -self.count(name), self._ids[name]

    @cached_property
    def _synsets(self) -> Ints:
        """By sense id."""
        return np.array([self._ids[name] for name in self.inventory.senses])

    @cached_property
    def _languages(self) -> Ints:
        """For each synset, how many of the other lists have a word for it."""
        listed = [self._ids[name] for one in self.others for name in one.words]
        return np.bincount(np.array(listed, dtype=np.intp), minlength=len(self._ids))

    def _part_in_synset(self) -> Floats:
        """P(lemma | synset) by sense id: the mean over the lists that have the synset."""
        parts: dict[tuple[str, str], float] = {}
        for one in self.lists:
            for name, words in one.words.items():
                entries = {self._entry(word, name) for word in words}
                n_lists = sum(name in other.words for other in self.lists)
                for entry in entries:
                    parts[entry, name] = parts.get((entry, name), 0) + 1 / len(entries) / n_lists
        inventory = self.inventory
        lemmas = (inventory.lemmas[row] for row in inventory.frames.rows.tolist())
        return np.array([parts[pair] for pair in zip(lemmas, inventory.senses)])

    def _colexified(self) -> Floats:
        """By sense id, how often another list has one word for it and for a sister sense.

        A lemma's central senses go together in many languages. A list's mistakes do not.
        """
        from scipy.sparse import csr_array

        size, rows = len(self._ids), self.inventory.frames.rows
        pairs = [np.zeros((2, 0), dtype=np.intp)]
        for one in self.others:
            numbers: dict[str, int] = {}
            cells = [
                (numbers.setdefault(word.lower(), len(numbers)), self._ids[name])
                for name, words in one.words.items()
                for word in words
            ]
            if len(cells) > len(numbers):
                table = csr_array((np.ones(len(cells)), tuple(np.transpose(cells))))
                shared = np.array((table.T @ table).nonzero())  # (2, pairs of synsets)
                pairs.append(shared[:, shared[0] != shared[1]])
        first, second = np.hstack(pairs)
        together = csr_array((np.ones(len(first)), (first, second)), shape=(size, size))
        shape = len(self.inventory.lemmas), size
        listed = csr_array((np.ones(len(rows)), (rows, self._synsets)), shape=shape)
        return (listed @ together)[rows, self._synsets]
