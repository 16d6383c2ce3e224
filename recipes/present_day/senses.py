"""WordNet 3.0's senses by lemma, part of speech and sense number, from NLTK's copy."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import nltk

# A key's synset type 5 is a satellite adjective, numbered together with the other adjectives.
POS_OF_SYNSET_TYPE = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
POS_OF_TAG = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}

Entry = tuple[str, str]  # a lower-case lemma with underscores, and n, v, a or r


class Sense(NamedTuple):
    number: int
    key: str
    offset: int
    semcor_count: int

    @property
    def lexicographer_file(self) -> str:
        return self.key.split(":")[1]


@cache
def sense_index() -> dict[Entry, list[Sense]]:
    """Each entry's senses in WordNet's order."""
    # NLTK's `lemmas` lists "earth" and "Earth" of one synset twice, which shifts the numbers.
    index = defaultdict(list)
    for line in nltk.corpus.wordnet.raw("index.sense").splitlines():
        key, offset, number, count = line.split()
        lemma, code = key.split("%")
        sense = Sense(int(number), key, int(offset), int(count))
        index[lemma, POS_OF_SYNSET_TYPE[code[0]]].append(sense)
    return {entry: sorted(senses) for entry, senses in index.items()}


def describe(entry: Entry, sense: Sense, width: int) -> str:
    """A synonym, where there is one, and the gloss clipped to `width` characters."""
    lemma, pos = entry
    synset = nltk.corpus.wordnet.synset_from_pos_and_offset(pos, sense.offset)
    synonyms = [name for name in synset.lemma_names() if name.lower() != lemma]
    gloss = synset.definition()
    if len(gloss) > width:
        gloss = gloss[: width + 1].rsplit(" ", 1)[0]
    return f"{synonyms[0]}: {gloss}" if synonyms else gloss
