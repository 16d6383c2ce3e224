"""WordNet as the arrays that the networks' training needs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array, hstack
from sklearn.preprocessing import normalize

from spacy_ds_wsd.evidence.arrays import Bools, Ints
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.lexicon.base import Relation

from .lexicon import WordNetLexicon


@dataclass(frozen=True)
class Synsets:
    sizes: Ints  # (entries,) how many senses each has
    parts: Ints  # (entries,) its part of speech
    of_sense: Ints  # (senses,) each one's synset
    tagged: Ints  # (senses,) its count in the concordances that WordNet ranks by
    files: Ints  # (synsets,) the lexicographer file
    links: Ints  # (relations, 2)
    parents: Ints  # (relations, 2) from a synset to its hypernym, or a satellite to its head

    @classmethod
    def read(cls, lexicon: WordNetLexicon) -> "Synsets":
        synsets = lexicon.wordnet.synsets
        links = [(i, j) for i, one in enumerate(synsets) for _, j in one.relations if i != j]
        parents = [
            (child, parent)
            for child, synset in enumerate(synsets)
            for relation, parent in synset.relations
            if relation is Relation.BROADER
        ]
        files = np.unique([one.lexname for one in synsets], return_inverse=True)[1]
        inventory = lexicon.inventory
        by_sense = lexicon.synsets, lexicon.counts
        return cls(
            inventory.frames.sizes,
            inventory.groups,
            *by_sense,
            files,
            *map(np.array, (links, parents)),
        )

    def __len__(self) -> int:
        return len(self.files)

    @cached_property
    def frames(self) -> Ragged:
        return Ragged(self.sizes)

    @cached_property
    def ambiguous(self) -> Bools:
        """Whether each synset has a lemma with other senses."""
        return np.bincount(self.of_sense, self.frames.spread(self.sizes > 1)) > 0

    @cached_property
    def neighbours(self) -> csr_array:
        """(synsets, synsets): gathers the related ones. Hubs count for less."""
        links = self._matrix(self.links)
        links = ((links + links.T) > 0).astype(np.float32)
        degrees = links.sum(axis=1) + 1
        return csr_array(diags_array(degrees**-0.5) @ links @ diags_array(degrees**-0.25))

    @cached_property
    def kinship(self) -> csr_array:
        """(synsets, features): the synset itself, all above it, and its lexicographer file."""
        parents, itself = self._matrix(self.parents), eye_array(len(self), format="csr")
        above, reached = itself, 0
        while above.nnz > reached:
            above, reached = ((above + above @ parents) > 0).astype(float), above.nnz
        files = csr_array((np.ones(len(self)), (np.arange(len(self)), self.files)))
        return hstack([normalize(above + itself), files], format="csr").astype(np.float32)

    def _matrix(self, pairs: Ints) -> csr_array:
        return csr_array((np.ones(len(pairs), np.float32), pairs.T), shape=(len(self),) * 2)
