"""How WordNet lists each spelling, and how often raw text gives it a capital."""

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays, Ints
from spacy_ds_wsd.finders.matcher import spelling_key
from spacy_ds_wsd.finders.names import Habit, Listing
from spacy_ds_wsd.finders.spellings import Spellings

from .lexicon import WordNetLexicon
from .passages import Passages

# The shares of capitals at which each `Habit` after the first begins.
SHARES = (0, 0.1, 0.4, 0.7, 0.95)
MIN_SIGHTINGS = 3
# A surname is famous if this share of its sightings stand alone or in a listed name.
FAMOUS_SHARE = 0.8
_FILES = {
    "noun.person": Listing.PERSON,
    "noun.location": Listing.PLACE,
    "noun.group": Listing.GROUP,
}


def name_arrays(spellings: Spellings, lexicon: WordNetLexicon, raw: Passages | None) -> Arrays:
    """Without raw text, only the words that WordNet lists with no capital have a habit."""
    listings = _listings(spellings, lexicon)
    habits = np.where(listings == Listing.COMMON, Habit.SELDOM, Habit.UNSEEN).astype(np.uint8)
    if raw is not None:
        habits = _habits(spellings, listings, habits, raw)
    return {"listings": listings, "habits": habits}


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


def _habits(spellings: Spellings, listings: Ints, unseen: Ints, raw: Passages) -> Ints:
    words = raw.vocabulary.tolist()
    starts, ends = raw.windows.T
    places = np.concatenate([np.arange(start + 1, end) for start, end in zip(starts, ends)])
    here, before = raw.tokens[places], raw.tokens[places - 1]
    inside = np.char.isalpha(raw.vocabulary) | (raw.vocabulary == ",")
    here, before = here[inside[before]], before[inside[before]]
    keys = np.array([spelling_key([word.lower()]) for word in words], dtype=np.uint64)
    rows, capital = spellings.matcher.index(keys)[here], ~np.char.islower(raw.vocabulary)
    seen = np.bincount(rows, minlength=len(listings))
    shares = np.bincount(rows, capital[here], len(listings)) / np.maximum(seen, 1)
    habits = np.where(seen < MIN_SIGHTINGS, unseen, np.searchsorted(SHARES, shares, "right"))
    second = capital[before] & capital[here] & (listings[rows] % Listing.COMMON == Listing.PERSON)
    pairs = [
        spelling_key([words[a].lower(), words[b].lower()])
        for a, b in zip(before[second], here[second])
    ]
    unlisted = (
        spellings.readings.sizes[spellings.matcher.index(np.array(pairs, dtype=np.uint64))] == 0
    )
    others = np.bincount(rows[second], unlisted, len(listings))
    persons = (habits == Habit.ALWAYS) & (listings % Listing.COMMON == Listing.PERSON)
    habits[persons & (others < (1 - FAMOUS_SHARE) * seen)] = Habit.FAMOUS
    habits[-1] = Habit.UNSEEN
    return habits.astype(np.uint8)
