"""WordNet's senses of a word, standing for those that a user's inventory leaves out."""

from dataclasses import replace

from .database import Sense, WordNet
from .glossary import SenseEntry, Term
from .keys import PARTS, TAG_OF_PART, supersense_of


def with_wordnet_senses(term: Term, wordnet: WordNet) -> Term:
    """Together they are as common as one listed sense. A label that names a synset replaces it."""
    lemma, listed = "_".join(term.lemma.lower().split()), {one.label for one in term.senses}
    found = [sense for part in PARTS for sense in wordnet.senses.get((lemma, part), ())]
    found = [sense for sense in found if wordnet.synsets[sense.synset].name not in listed]
    total = sum(sense.count + 1 for sense in found)
    # Where a listed sense claims the capital, the ordinary word is left with the lower case.
    named = any(one.case and "lower" not in one.case for one in term.senses)

    def entry(sense: Sense) -> SenseEntry:
        synset = wordnet.synsets[sense.synset]
        return SenseEntry(
            synset.name,
            synset.definition,
            examples=tuple(synset.examples),
            case=("lower",) if named and sense.cased.islower() else (),
            pos=(TAG_OF_PART[synset.pos],),
            share=(sense.count + 1) / total,
            synonyms=tuple(one.replace("_", " ") for one in synset.lemmas if one.lower() != lemma),
            wordnet=(sense.key, supersense_of(synset.name, synset.lexname)),
        )

    return replace(term, senses=(*term.senses, *map(entry, found)), rest=False)
