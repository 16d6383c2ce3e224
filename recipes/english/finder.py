"""Fitting what finds WordNet's entries: the spellings, and the guesser of parts of speech."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from spacy.attrs import LOWER, POS
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.strings import get_string_id

from spacy_ds_wsd.evidence.arrays import Arrays, Bools, Ints, prefixed
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.finders.english import EnglishFinder
from spacy_ds_wsd.finders.matcher import spelling_key
from spacy_ds_wsd.finders.spellings import Spellings, kind_of
from spacy_ds_wsd.finders.word_classes import N_CLASSES, NO_TARGET, class_features
from spacy_ds_wsd.learn.index import KeyIndex
from spacy_ds_wsd.lexicon.base import Form
from spacy_ds_wsd.lexicon.keys import PART_OF_TAG, file_number, split_key

from .lexicon import WordNetLexicon
from .names import name_arrays
from .texts import WordNetTraining

# How many sightings' worth the guesses count, where SemCor has counts to correct them.
READING_PRIOR = 2.0
MIN_FEATURE_COUNT = 3
# SemCor gives these senses, but to a reader they are function words.
NEVER_TARGETS = ("be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "not", "n't")


def finder_arrays(training: WordNetTraining) -> Arrays:
    fully_tagged = training.fully_tagged
    lexicon, forms = training.lexicon, training.lexicon.spellings
    readings = {w: one for w, one in forms.by_words.items() if any(map(str.isalpha, "".join(w)))}
    arrays = _spelling_arrays(readings, lexicon, _sightings(training))
    spellings = Spellings(arrays)
    classes = _fit_classes(spellings, training, fully_tagged)
    names = name_arrays(spellings, lexicon, None)
    return prefixed("spellings", arrays) | prefixed("classes", classes) | prefixed("names", names)


def finder_of(lexicon: WordNetLexicon, arrays: Arrays) -> EnglishFinder:
    lexnames = {
        file_number(split_key(sense.key)[2]): lexicon.wordnet.synsets[sense.synset].lexname
        for sense in lexicon.senses
    }
    state = {
        "keys": [split_key(sense.key)[2] for sense in lexicon.senses],
        "added": {},
        "lexnames": [lexnames[number] for number in range(len(lexnames))],
    }
    return EnglishFinder(lexicon.inventory, state, arrays)


def _sightings(training: WordNetTraining) -> Counter[tuple[int, int]]:
    """How often each (spelling's key, entry) is seen."""
    contexts = training.contexts
    words, strings = contexts.tokens.column(LOWER).tolist(), contexts.tokens.docs[0].vocab.strings
    return Counter(
        (spelling_key([strings[word] for word in words[start:end] if strings[word] != "-"]), entry)
        for start, end, entry in zip(
            *(c.tolist() for c in (contexts.starts, contexts.ends, contexts.lemmas))
        )
    )


def _spelling_arrays(
    readings: Mapping[Form, Mapping[int, float]],
    lexicon: WordNetLexicon,
    seen: Counter[tuple[int, int]],
) -> Arrays:
    parts = lexicon.inventory.groups.tolist()
    beginnings = {words[:size] for words in readings for size in range(1, len(words))}
    rows = sorted({spelling_key(words): words for words in (*beginnings, *readings)}.items())
    entries: list[int] = []
    sizes, shares, kinds = [], [], []
    for key, words in rows:
        guesses = readings.get(words, {})
        by_part: dict[int, dict[int, float]] = defaultdict(dict)
        for entry, guess in guesses.items():
            by_part[parts[entry]][entry] = guess
        for rivals in by_part.values():
            total = sum(rivals.values())
            counts = {
                e: seen[key, e] + READING_PRIOR * guess / total for e, guess in rivals.items()
            }
            entries += counts
            shares += [count / sum(counts.values()) for count in counts.values()]
        sizes.append(len(guesses))
        best = max(guesses, key=guesses.__getitem__, default=None)
        inflected = best is not None and lexicon.spellings.by_entry[best][words] < 1
        kinds.append(0 if best is None else kind_of(by_part, parts[best], inflected))
    return {
        "keys": np.array([key for key, _ in rows], dtype=np.uint64),
        "sizes": np.array([*sizes, 0], dtype=np.uint8),
        "entries": np.array(entries, dtype=np.int32),
        "shares": np.rint(255 * np.array(shares)).astype(np.uint8),
        "kinds": np.array([*kinds, 0], dtype=np.uint8),
        "continues": np.array([*(words in beginnings for _, words in rows), False]),
    }


def _fit_classes(spellings: Spellings, training: WordNetTraining, fully_tagged: Bools) -> Arrays:
    from scipy.sparse import csr_array
    from sklearn.linear_model import LogisticRegression

    contexts, tokens = training.contexts, training.contexts.tokens
    singles, words = spellings(tokens).singles, tokens.column(LOWER)
    classes = np.full(len(tokens), NO_TARGET)
    for tag, part in PART_OF_TAG.items():
        classes[tokens.column(POS) == get_string_id(tag)] = part
    # An auxiliary has a verb's tag, and no sense.
    classes[np.isin(words, _ids(STOP_WORDS))] = NO_TARGET
    classes[contexts.starts] = contexts.inventory.groups[contexts.lemmas]
    classes[np.isin(words, _ids(NEVER_TARGETS))] = NO_TARGET
    usable = tokens.by_doc.spread(fully_tagged) & (spellings.readings.sizes[singles] > 0)
    # An expression's words carry its tag, not their own. A verb leads its expression.
    long = contexts.take(np.flatnonzero(contexts.ends - contexts.starts > 1))
    firsts = long.starts + (long.inventory.groups[long.lemmas] == PART_OF_TAG["VERB"])
    usable[Ragged(long.ends - firsts).ranges(firsts)] = False
    # WordNet's examples teach words and imperatives that SemCor lacks.
    in_example = ~training.in_running_text(contexts)
    usable[contexts.starts[in_example & (contexts.ends - contexts.starts == 1)]] = True
    positions = np.flatnonzero(usable)
    features = class_features(tokens, spellings.kinds[singles], positions)
    keys, counts = np.unique(features, return_counts=True)
    keys = keys[counts >= MIN_FEATURE_COUNT]
    offsets = np.arange(0, features.size + 1, features.shape[1])
    cells = np.ones(features.size), KeyIndex(keys)(features.ravel()), offsets
    matrix = csr_array(cells)[:, : len(keys)]
    fitted = LogisticRegression(C=0.7, max_iter=500, tol=1e-5).fit(matrix, classes[positions])
    weights = np.rint(8 * np.vstack([fitted.coef_.T, np.zeros(N_CLASSES)])) / 8
    return {"keys": keys, "weights": weights.astype(np.float16), "bias": fitted.intercept_}


def _ids(words: Iterable[str]) -> Ints:
    return np.array([get_string_id(word) for word in words], dtype=np.uint64)
