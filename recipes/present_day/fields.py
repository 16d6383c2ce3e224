"""Telling how far a text is of each of the lexicon's fields, from its words' static vectors.

Each field has a logistic regression, of bags of its example sentences against bags of general ones.
Being linear, it is stored as a weight for each word.
"""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from spacy_ds_wsd.evidence.arrays import Arrays, Floats
from spacy_ds_wsd.lexicon.keys import PARTS
from spacy_ds_wsd.sources.wordnet.frequency import QUIET_WORDS
from spacy_ds_wsd.views.static_vectors import vocabulary

from ..english.assembling import quantised, word_table
from .centroids import written_examples
from .lexicon_files import WrittenSense

BAGS, SENTENCES_A_BAG, STRENGTH = 1000, 8, 100.0


def field_arrays(senses: Sequence[WrittenSense], fields: Sequence[str]) -> Arrays:
    static, random = vocabulary(), np.random.default_rng(0)
    vectors = static.vectors * static.scales[:, None]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    table = np.hstack([vectors, lengths]) / lengths.mean()  # (words, width + 1)

    def bags(texts: Sequence[str]) -> Floats:
        words = (re.findall(r"[a-z0-9]+", text.lower()) for text in texts)
        rows = ([static.rows[word] for word in some if word in static.rows] for some in words)
        sentences = np.array([table[one].sum(axis=0) for one in rows])
        sums = sentences[random.integers(len(texts), size=(BAGS, SENTENCES_A_BAG))].sum(axis=1)
        return sums[:, :-1] / (sums[:, -1:] + QUIET_WORDS)

    general = bags([text for part in PARTS for text, *_ in written_examples()[part]])
    weights = []
    for field in fields:
        own = bags([text for one in senses if one.field == field for text, *_ in one.examples])
        fitted = LogisticRegression(C=STRENGTH).fit([*general, *own], np.repeat([0, 1], BAGS))
        weights.append([*fitted.coef_[0], *fitted.intercept_])
    words = [word for word in static.words if word.isalnum()]
    keys, rows = word_table(words)
    known = table[[static.rows[word] for word in words]]
    by_word = np.column_stack([known[:, :-1] @ np.array(weights)[:, :-1].T, known[:, -1]])
    by_word = np.vstack([by_word, np.zeros(len(fields) + 1)])[rows]
    biases = np.array(weights, np.float32)[:, -1]
    return {"words": keys, **quantised("by_word", by_word, 16), "field_bias": biases}
