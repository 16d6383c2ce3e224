"""Four sets of terms, each with a glossary that was written without knowledge of our method."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.glossary import SenseEntry, Term

from ..common import FOUR_WORDS, read_senseval_word, senseval3

# The WordNet sense that each of the four words' labels stands for.
KEYS = {
    "interest_1": "interest%1:09:00::",
    "interest_2": "interest%1:07:02::",
    "interest_3": "interest%1:04:01::",
    "interest_4": "interest%1:07:01::",
    "interest_5": "interest%1:21:03::",
    "interest_6": "interest%1:21:00::",
    "cord": "line%1:06:00::",
    "division": "line%1:09:00::",
    "formation": "line%1:14:01::",
    "phone": "line%1:06:07::",
    "product": "line%1:06:08::",
    "text": "line%1:10:02::",
    "HARD1": "hard%3:00:06::",
    "HARD2": "hard%3:00:02::",
    "HARD3": "hard%3:00:01::",
    "SERVE2": "serve%2:42:03::",
    "SERVE6": "serve%2:41:00::",
    "SERVE10": "serve%2:34:00::",
    "SERVE12": "serve%2:33:00::",
}
EXAMPLES_PER_WORD = 600  # in the pool, and again in the test


@dataclass(frozen=True)
class Task:
    """draws: how many sets of labels are averaged. One draw takes the pool's first labels."""

    name: str
    terms: Sequence[Term]
    pool: Sequence[Record]
    test: Sequence[Record]
    draws: int = 1


def all_tasks(glossaries: Path, senseval: Path) -> list[Task]:
    wordnet = WordNet(open_corpus(fetch_corpus("wordnet")))
    sets = [acronyms(glossaries / name) for name in ("science", "wikipedia")]
    return [*sets, four_words_task(wordnet), _senseval3(senseval, wordnet)]


def acronyms(folder: Path) -> Task:
    pool, test = (list(read_labelled(folder / f"{part}.jsonl.gz")) for part in ("pool", "test"))
    return Task(folder.name, read_inventory(folder / "inventory.csv"), pool, test)


def four_words_task(wordnet: WordNet) -> Task:
    pool, test, everything = [], [], []
    for word in FOUR_WORDS:
        records = list({one.text: one for one in read_senseval_word(word)}.values())
        order = np.random.default_rng(0).permutation(len(records))
        pool += [records[at] for at in order[:EXAMPLES_PER_WORD]]
        test += [records[at] for at in order[-EXAMPLES_PER_WORD:]]
        everything += records
    return Task("four words", wordnet_glossary(everything, KEYS, wordnet), pool, test, draws=5)


def _senseval3(folder: Path, wordnet: WordNet) -> Task:
    """The 25 nouns and adjectives. The verbs' senses are from a dictionary that is not public."""
    pool, test = (
        [one for one in senseval3(folder, part) if one.marks[0].pos != "VERB"]
        for part in ("train", "test")
    )
    return Task("Senseval-3", wordnet_glossary(pool, {}, wordnet), pool, test, draws=3)


def wordnet_glossary(
    records: Iterable[Record], keys: Mapping[str, str], wordnet: WordNet
) -> list[Term]:
    """WordNet's synonyms, definition and examples, for each label that is or has a sense key."""
    by_key = {one.key: one for frame in wordnet.senses.values() for one in frame}
    entries: dict[str, dict[str, SenseEntry]] = defaultdict(dict)
    for mark in (record.marks[0] for record in records):
        for label in mark.labels:
            if (sense := by_key.get(keys.get(label, label))) is not None:
                synset = wordnet.synsets[sense.synset]
                words = [one.replace("_", " ") for one in synset.lemmas if one != sense.cased]
                definition = "; ".join([*words, synset.definition])
                entry = SenseEntry(label, definition, examples=tuple(synset.examples))
                entries[str(mark.lemma)][label] = entry
    return [Term(lemma, (lemma,), tuple(senses.values())) for lemma, senses in entries.items()]
