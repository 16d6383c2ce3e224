"""Fitting vectors for words and senses, by latent semantic analysis of WordNet's glosses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.attrs import LOWER

from spacy_ds_wsd.evidence.arrays import Arrays, Ints
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.learn.index import KeyIndex
from spacy_ds_wsd.learn.linear import sums_by, unit
from spacy_ds_wsd.lexicon.keys import split_entry
from spacy_ds_wsd.sources.wordnet.topic import FAR, GlossTopic
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.features import hash_keys

from .common import (
    neighbours,
    quantised,
    sense_vectors,
    word_table,
)
from .training_set import WordNetTraining

TRAINING_WINDOW = 12
CORPUS_SHARE = 0.6
MIN_SYNSETS = 3  # a word in fewer descriptions gets no vector


@dataclass(frozen=True)
class FitGlossTopic(GlossTopic):
    def fit(self, training: WordNetTraining) -> Arrays:
        from scipy.sparse import diags_array
        from sklearn.preprocessing import normalize
        from sklearn.utils.extmath import randomized_svd

        keys, stems = _stem_table(training)
        glosses, contexts = _descriptions(training, KeyIndex(keys), stems)
        spread = (glosses > 0).sum(axis=0)
        kept = np.flatnonzero(spread + (contexts > 0).sum(axis=0) >= MIN_SYNSETS)
        idf = np.log(glosses.shape[0] / (1 + spread[kept])).astype(np.float32)
        glosses, contexts = (normalize(m[:, kept] @ diags_array(idf)) for m in (glosses, contexts))
        glosses = normalize(glosses + neighbours(training.lexicon) @ glosses)
        described = normalize(glosses + CORPUS_SHARE * contexts).astype(np.float32)
        _, strengths, axes = randomized_svd(described, self.width, n_iter=4, random_state=0)
        words = unit(axes.T * np.sqrt(strengths))
        words = unit(words - words.mean(axis=0))
        senses = unit(described @ words)
        rows: Ints = np.full(stems.max() + 2, -1, dtype=np.int32)
        rows[kept] = np.arange(len(kept))
        rows = rows[stems]
        return {
            "keys": keys[rows[:-1] >= 0],
            "word_rows": np.append(rows[rows >= 0], -1).astype(np.int32),
            **quantised("words", words * idf[:, None], steps=4),
            **sense_vectors(training.lexicon, senses, steps=4),
        }


def _stem_table(training: WordNetTraining) -> tuple[Ints, Ints]:
    """Each content word's lemma, whatever its part of speech."""
    from spacy.lang.en.stop_words import STOP_WORDS

    names = training.lexicon.inventory.lemmas
    numbers: dict[str, int] = {}
    stems = {
        word: numbers.setdefault(split_entry(names[entry])[0], len(numbers))
        for word, entry in training.lexicon.spellings.likeliest.items()
        if word.isalpha() and len(word) > 1 and word not in STOP_WORDS
    }
    return word_table(stems, absent=-1)


def _descriptions(training: WordNetTraining, index: KeyIndex, stems: Ints) -> tuple[Any, Any]:
    """Counts of stems by synset: in its gloss and examples, and around it in running text."""
    from scipy.sparse import csr_array

    def bags(contexts: Contexts, window: int, with_target: bool = False) -> Any:
        first, last = contexts.bounds
        lows = np.maximum(contexts.starts - window, first)
        spans = Ragged(np.minimum(contexts.ends + window, last) - lows)
        places = spans.ranges(lows)
        words = stems[index(hash_keys(contexts.tokens.column(LOWER)))][places]
        own = (places >= spans.spread(contexts.starts)) & (places < spans.spread(contexts.ends))
        kept = (words >= 0) & (with_target | ~own)
        cells = np.ones(kept.sum(), dtype=np.float32), (spans.rows[kept], words[kept])
        return csr_array(cells, shape=(len(contexts), stems.max() + 1))

    def around(part: WordNetTraining, window: int) -> Any:
        synsets = training.lexicon.synsets[part.senses]
        return sums_by(synsets, len(training.glosses)) @ bags(part.contexts, window)

    running = training.in_running_text(training.contexts)
    examples = around(training.take(np.flatnonzero(~running)), FAR)
    corpus = around(training.take(np.flatnonzero(running)), TRAINING_WINDOW)
    return bags(training.glosses, 10 * FAR, with_target=True) + examples, corpus.log1p()
