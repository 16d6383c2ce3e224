"""Every way in which WordNet's entries may be written in text."""

import re
from collections import defaultdict
from functools import cached_property

from spacy_ds_wsd.lexicon.base import Form
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.inflection import inflections
from spacy_ds_wsd.lexicon.keys import TAG_OF_PART

# How plausible a spelling is beside the lemma itself, before any counts: an inflection, a
# regular one of a word that has irregular ones, and a comparative.
INFLECTED, DOUBTFUL, COMPARED = 0.3, 0.02, 0.05
# In "point of view", the noun before such a word takes the plural.
_LINKS = {"of", "in", "at", "on", "to", "for", "de"}


def words_of(lemma: str) -> Form:
    """Split as spaCy's tokenizer would, but without the hyphens."""
    return tuple(filter(None, re.split(r"[_ -]|(?<=\w)(?='s(?:_|$))", lemma.lower())))


class Forms:
    def __init__(self, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        self._exceptions = wordnet.exceptions
        self.irregular: dict[tuple[str, str], list[str]] = defaultdict(list)  # by lemma and pos
        for pos, forms in self._exceptions.items():
            for form, lemmas in forms.items():
                for lemma in lemmas:
                    self.irregular[lemma, pos].append(form)

    @cached_property
    def by_entry(self) -> list[dict[Form, float]]:
        """Each entry's spellings, with their plausibility."""
        return [self._spellings(lemma, pos) for lemma, pos in self.wordnet.senses]

    @cached_property
    def by_words(self) -> dict[Form, dict[int, float]]:
        """Each spelling's entries, weighed by its plausibility and by how common they are."""
        totals = [sum(one.count + 0.3 for one in frame) for frame in self.wordnet.senses.values()]
        readings: dict[Form, dict[int, float]] = defaultdict(dict)
        for entry, spellings in enumerate(self.by_entry):
            for words, plausibility in spellings.items():
                readings[words][entry] = plausibility * totals[entry]
        return dict(readings)

    @cached_property
    def likeliest(self) -> dict[str, int]:
        """Each single word's likeliest entry."""
        return {
            words[0]: max(readings, key=readings.__getitem__)
            for words, readings in self.by_words.items()
            if len(words) == 1
        }

    def _spellings(self, lemma: str, pos: str) -> dict[Form, float]:
        base = words_of(lemma)
        spellings = {words_of(form): INFLECTED for form in self.irregular.get((lemma, pos), ())}
        heads = {0} if pos == "v" else {len(base) - 1}
        if pos == "v" and "-" in lemma:
            heads.add(len(base) - 1)
        if pos == "n":
            heads |= {at - 1 for at, word in enumerate(base) if at and word in _LINKS}
        if len(base) == 1 or pos in "nv":
            for at in heads:
                for word, plausibility in self._inflected(base[at], pos).items():
                    spellings.setdefault((*base[:at], word, *base[at + 1 :]), plausibility)
        return spellings | {base: 1.0}

    def _inflected(self, word: str, pos: str) -> dict[str, float]:
        irregular = self.irregular.get((word, pos), [])
        regular = inflections(word, [TAG_OF_PART[pos]]) if pos != "r" else set()
        if pos == "n" and word.endswith("man"):
            regular.add(word[:-3] + "men")
        usual = COMPARED if pos == "a" else INFLECTED
        # The exception lists also rule forms out: "bed" is listed as itself, so it is no "be".
        forms = {
            form: DOUBTFUL if irregular and form.endswith("ed") else usual
            for form in sorted(regular)
            if form not in self._exceptions[pos]
        }
        return forms | dict.fromkeys(irregular, INFLECTED)
