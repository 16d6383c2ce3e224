"""Choosing the words that get a vector, and the sentences that the vectors are fitted on."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.views.word_pieces import plain_words

from ..present_day.held_out import read_documents

WHOLE_WORDS = 40_000
MIN_CHARS, MAX_CHARS = 30, 200
# A sentence is kept if this share of its words, each weighed by 1 / (1 + its sightings), is new.
NOVELTY = 0.085


def all_sentences(text: Path, wordnet: WordNet) -> list[str]:
    """Wikipedia and Wikinews know present-day words, and WordNet's glosses technical ones."""
    sentences = [
        sentence
        for name in ("wikipedia", "wikinews")
        for _, document in read_documents(text / f"{name}.jsonl.gz", held_out=False)
        for sentence in re.split(r"(?<=[.!?])\s+|\n+", document)
        if MIN_CHARS < len(sentence) < MAX_CHARS
    ]
    glosses = (f"{one.lemmas[0].replace('_', ' ')}: {one.definition}" for one in wordnet.synsets)
    return sentences + [gloss[:MAX_CHARS] for gloss in glosses]


def whole_words(counts: Counter[str], pieces: Collection[str]) -> list[str]:
    """The commonest words that the encoder has no single piece for."""
    plain = (word for word, _ in counts.most_common() if word.isascii() and word.isalpha())
    return [word for word in plain if word not in pieces][:WHOLE_WORDS]


def varied(sentences: Sequence[str], vocabulary: Collection[str]) -> list[str]:
    """A tenth of the sentences, which covers the rare words about as well as all do."""
    seen: Counter[str] = Counter()
    chosen = []
    for index in np.random.default_rng(0).permutation(len(sentences)):
        words = [word for word in set(plain_words(sentences[index])) if word in vocabulary]
        if sum(1 / (1 + seen[word]) for word in words) / (4 + len(words)) > NOVELTY:
            chosen.append(sentences[index])
            seen.update(words)
    return chosen
