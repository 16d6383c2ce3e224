"""Fitting the guesser of names, on the names that SemCor marks and leaves without a sense."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from spacy.attrs import ENT_IOB, ENT_TYPE, POS, TAG
from spacy.language import Language
from spacy.tokens import Doc

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evidence.arrays import Arrays, Bools, Ints, prefixed
from spacy_ds_wsd.finders.english import EnglishFinder
from spacy_ds_wsd.finders.names import Habit, Listing
from spacy_ds_wsd.finders.spellings import Spellings, spelling_key
from spacy_ds_wsd.finders.wordnet import WordNetFinder
from spacy_ds_wsd.learn.index import KeyIndex
from spacy_ds_wsd.views.tokens import Tokens

from .lexicon import WordNetLexicon
from .passages import Passages

# The shares of capitals at which each `Habit` after the first begins.
SHARES = (0, 0.1, 0.4, 0.7, 0.95)
MIN_SIGHTINGS = 3
# A surname is famous if this share of its sightings stand alone or in a listed name.
FAMOUS_SHARE = 0.8
MIN_FEATURE_COUNT = 2
ANNOTATIONS = (POS, TAG, ENT_IOB, ENT_TYPE)
_FILES = {
    "noun.person": Listing.PERSON,
    "noun.location": Listing.PLACE,
    "noun.group": Listing.GROUP,
}


def with_names(finder: WordNetFinder, names: Arrays) -> EnglishFinder:
    state, arrays = finder.state()
    return EnglishFinder(finder.inventory, state, arrays | prefixed("names", names))


def fit_names(
    finder: WordNetFinder,
    lexicon: WordNetLexicon,
    semcor: Sequence[Record],
    raw: Passages,
    nlp: Language,
) -> Arrays:
    """It sees each text three times: with `nlp`'s tags and entities, its tags, and neither."""
    listings = _listings(finder.spellings, lexicon)
    known = {"listings": listings, "habits": _habits(finder.spellings, listings, raw)}
    blank = with_names(finder, known | {"keys": np.empty(0, np.uint32), "weights": np.zeros(1)})
    docs = (Doc(nlp.vocab, one.words.words, one.words.spaces) for one in semcor if one.words)
    tokens = Tokens(list(nlp.pipe(docs, batch_size=4)))
    roles = _roles(finder.spellings, lexicon)
    everywhere = np.arange(len(tokens))
    shown = (tokens.changed(everywhere, dict.fromkeys(ANNOTATIONS[at:], 0)) for at in (0, 2, 4))
    features, labels = map(
        np.concatenate, zip(*(_examples(blank, one, semcor, roles) for one in shown))
    )
    keys, counts = np.unique(features, return_counts=True)
    keys = keys[counts >= 3 * MIN_FEATURE_COUNT]
    offsets = np.arange(0, features.size + 1, features.shape[1])
    cells = np.ones(features.size), KeyIndex(keys)(features.ravel()), offsets
    matrix = csr_array(cells, (len(labels), len(keys) + 1))[:, : len(keys)]
    fitted = LogisticRegression(C=0.1, fit_intercept=False, max_iter=500).fit(matrix, labels)
    return known | {"keys": keys, "weights": np.append(fitted.coef_[0], 0).astype(np.float16)}


def _examples(
    finder: EnglishFinder, tokens: Tokens, semcor: Sequence[Record], roles: Bools
) -> tuple[Ints, Bools]:
    """The features of the suspects that SemCor has a verdict on, and whether each is a name."""
    named, sensed = np.zeros((2, len(tokens)), dtype=bool)
    wholes, titled = {}, {}
    for at, doc, record in zip(tokens.by_doc.starts, tokens.docs, semcor):
        for start, end, kind in record.fields.get("names", ()):
            named[at + start : at + end] = True
            wholes[at + start, at + end] = kind
            if kind == "person":
                titled[at + start] = at + end
        for mark in record.marks:
            if span := doc.char_span(mark.start, mark.end):
                sensed[at + span.start : at + span.end] = True
    tokens = finder.recased(tokens)
    spans = finder.suspects(tokens, WordNetFinder.find(finder, tokens))[1]
    spans = spans[:, (named | sensed)[spans[0]]]
    labels = named[spans[0]]
    # SemCor often marks a name as unlisted although WordNet has just that place or person.
    for row, (start, end, spelling) in enumerate(spans.T.tolist()):
        listing, kind = finder.names.listings[spelling] % Listing.COMMON, wholes.get((start, end))
        famous = end - start > 1 or finder.names.habits[spelling] == Habit.FAMOUS
        if kind and listing and (famous if listing == Listing.PERSON else kind != "person"):
            labels[row] = False
        # It also takes a title for part of the name, as in "President Lee".
        if start in titled and roles[spelling] and end < titled[start]:
            labels[row] = False
    return finder.names.features(tokens, finder.spellings.singles(tokens), spans), labels


def _listings(spellings: Spellings, lexicon: WordNetLexicon) -> Ints:
    by_entry = []
    for senses in lexicon.wordnet.senses.values():
        named = [one for one in senses if one.cased != one.cased.lower()]
        lexnames = (lexicon.wordnet.synsets[one.synset].lexname for one in named)
        first = next((_FILES.get(name, Listing.OTHER) for name in lexnames), 0)
        by_entry.append((first, Listing.COMMON * (len(named) < len(senses))))
    listings = np.zeros((len(spellings.readings), 2), dtype=np.uint8)
    np.maximum.at(
        listings, spellings.readings.rows, np.array(by_entry, np.uint8)[spellings.entries]
    )
    return listings.sum(axis=1, dtype=np.uint8)


def _roles(spellings: Spellings, lexicon: WordNetLexicon) -> Bools:
    """Whether each spelling is usually a common word for a person."""
    firsts = (senses[0] for senses in lexicon.wordnet.senses.values())
    synsets = lexicon.wordnet.synsets
    roles = np.array(
        [
            one.count > 1 and one.cased.islower() and synsets[one.synset].lexname == "noun.person"
            for one in firsts
        ]
    )
    return (
        np.bincount(spellings.readings.rows, roles[spellings.entries], len(spellings.readings)) > 0
    )


def _habits(spellings: Spellings, listings: Ints, raw: Passages) -> Ints:
    words = raw.vocabulary.tolist()
    starts, ends = raw.windows.T
    places = np.concatenate([np.arange(start + 1, end) for start, end in zip(starts, ends)])
    here, before = raw.tokens[places], raw.tokens[places - 1]
    inside = np.char.isalpha(raw.vocabulary) | (raw.vocabulary == ",")
    here, before = here[inside[before]], before[inside[before]]
    keys = np.array([spelling_key([word.lower()]) for word in words], dtype=np.uint64)
    rows, capital = spellings.index(keys)[here], ~np.char.islower(raw.vocabulary)
    seen = np.bincount(rows, minlength=len(listings))
    shares = np.bincount(rows, capital[here], len(listings)) / np.maximum(seen, 1)
    habits = np.searchsorted(SHARES, shares, "right")
    habits[seen < MIN_SIGHTINGS] = np.where(listings == Listing.COMMON, Habit.SELDOM, Habit.UNSEEN)[
        seen < MIN_SIGHTINGS
    ]
    second = capital[before] & capital[here] & (listings[rows] % Listing.COMMON == Listing.PERSON)
    pairs = [
        spelling_key([words[a].lower(), words[b].lower()])
        for a, b in zip(before[second], here[second])
    ]
    unlisted = spellings.readings.sizes[spellings.index(np.array(pairs, dtype=np.uint64))] == 0
    others = np.bincount(rows[second], unlisted, len(listings))
    persons = (habits == Habit.ALWAYS) & (listings % Listing.COMMON == Listing.PERSON)
    habits[persons & (others < (1 - FAMOUS_SHARE) * seen)] = Habit.FAMOUS
    habits[-1] = Habit.UNSEEN
    return habits.astype(np.uint8)
