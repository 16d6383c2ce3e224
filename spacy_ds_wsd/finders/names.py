"""Telling names from dictionary words, by logistic regression on what is around a capital."""

from enum import IntEnum

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IS_STOP, IS_UPPER, LOWER, POS
from spacy.symbols import ORG, PERSON

from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..learn.index import KeyIndex
from ..views.casing import Casing
from ..views.contexts import OUTSIDE
from ..views.features import GOLDEN_64, hash_keys
from ..views.tokens import Tokens
from .base import Targets

ATTRS = (ENT_IOB, ENT_TYPE, IS_STOP, IS_UPPER, POS)
SHAPES = {
    **dict.fromkeys(("listings", "habits"), "keys+1 < any"),
    "keys": "cues < any",
    "weights": "cues+1",
}


class Listing(IntEnum):
    """How WordNet lists a spelling. The first four go by its first sense with a capital."""

    PERSON = 1
    PLACE = 2
    GROUP = 3
    OTHER = 4
    COMMON = 8  # added if it has a sense without a capital


class Habit(IntEnum):
    """How often raw text gives a spelling a capital inside a sentence."""

    UNSEEN = 0
    SELDOM = 1
    SOMETIMES = 2
    OFTEN = 3
    MOSTLY = 4
    ALWAYS = 5
    FAMOUS = 6  # always, and its full name is often one that WordNet lists, as with "Einstein"


# Each feature joins some columns: of the target, of the word before it, and of the word after.
_FEATURES = (
    "word",
    "listing habit long",
    "listing habit capital_before capital_after",
    "listing opens",
    "habit opens upper",
    "listing capital_before capital_after opens",
    "habit capital_before capital_after opens",
    "long capital_before capital_after",
    "word_before",
    "word_after",
    "capital_before listing_before habit_before",
    "capital_after listing_after habit_after",
    "listing entity inside_before inside_after",
    "entity inside_before inside_after",
    "habit entity",
    "habit listing entity",
    "habit pos",
    "listing in_longer_name capital_before capital_after",
)
_COLUMNS = sorted({column for feature in _FEATURES for column in feature.split()})
# (columns, features): odd multipliers, so that one matrix product hashes every feature.
_MULTIPLIERS = np.array(
    [
        [
            pow(int(GOLDEN_64), 1 + at + number * len(_COLUMNS), 2**64)
            * (column in feature.split())
            for number, feature in enumerate(_FEATURES)
        ]
        for at, column in enumerate(_COLUMNS)
    ],
    dtype=np.uint64,
)
# In spaCy's ENT_IOB, a token that continues an entity.
_INSIDE = 1
# Log odds that are added: for a common word with a capital of its own, for a word before a name
# that WordNet lacks, and for an entity of another kind than the one that WordNet lists.
BRAND, UNKNOWN_SURNAME, OTHER_KIND = 0.6, 1.0, 3.0


class NameGuesser:
    """Per row of the spellings: `listings` and `habits`. Per hashed feature: `keys`, `weights`."""

    def __init__(self, arrays: Arrays) -> None:
        self.listings, self.habits = arrays["listings"], arrays["habits"]
        self.index, self.weights = KeyIndex(arrays["keys"]), arrays["weights"].astype(float)

    def own_capitals(self, tokens: Tokens, singles: Ints) -> Bools:
        """Where a capital is the word's own, or the word has one wherever it stands.

        singles: each token's row of the spellings.
        """
        case, habits = tokens.derived(Casing.of), self.habits.take(singles)
        usual = (habits >= Habit.ALWAYS) | (habits == Habit.UNSEEN)
        return (
            case.capital & (tokens.column(IS_STOP) == 0) & (usual | ~(case.opens | case.caseless))
        )

    def suspects(self, tokens: Tokens, singles: Ints, targets: Targets) -> Ints:
        """The targets that may be names. The word that opens a sentence needs a further sign."""
        case, own = tokens.derived(Casing.of), np.append(self.own_capitals(tokens, singles), False)
        starts = targets.starts
        sign = own[targets.ends] | (self.habits[singles[starts]] >= Habit.OFTEN)
        return (own[starts] | (case.capital[starts] & ~case.caseless[starts] & sign)).nonzero()[0]

    def __call__(self, tokens: Tokens, singles: Ints, spans: Ints) -> Floats:
        """The log odds that each span is (part of) a name that WordNet does not list."""
        columns = self._columns(tokens, singles, spans)
        keys = _hashed(columns)
        learned = self.weights.take(self.index(keys.ravel())).reshape(keys.shape).sum(axis=1)
        return learned + _beyond_semcor(columns)

    def features(self, tokens: Tokens, singles: Ints, spans: Ints) -> Ints:
        """Keys of shape (spans, features). spans: (3, spans) starts, ends and rows."""
        return _hashed(self._columns(tokens, singles, spans))

    def _columns(self, tokens: Tokens, singles: Ints, spans: Ints) -> Arrays:
        starts, ends, rows = spans
        casing, words, iob = tokens.derived(Casing.of), tokens.column(LOWER), tokens.column(ENT_IOB)
        capital = self.own_capitals(tokens, singles)
        capital[starts] = True
        follows = np.append(~casing.opens, False)
        columns = {
            "word": rows,
            "listing": self.listings[rows],
            "habit": self.habits[rows],
            "long": ends - starts > 1,
            "opens": casing.opens[starts],
            "upper": tokens.column(IS_UPPER)[starts],
            "pos": tokens.column(POS)[starts],
            "entity": tokens.column(ENT_TYPE)[starts] + (iob[starts] > 0),
            "inside_before": iob[starts] == _INSIDE,
            "inside_after": follows[ends] & (iob.take(ends, mode="clip") == _INSIDE),
            "in_longer_name": _in_longer_name(tokens, capital, follows, starts),
        }
        sides = ("before", starts - 1, follows[starts]), ("after", ends, follows[ends])
        for side, places, present in sides:
            places = places * present
            marked = capital[places] & present
            columns[f"word_{side}"] = np.where(present, words[places], OUTSIDE)
            columns[f"capital_{side}"] = marked
            columns[f"listing_{side}"] = self.listings[singles[places]] * marked
            columns[f"habit_{side}"] = self.habits[singles[places]] * marked
        return columns


def _hashed(columns: Arrays) -> Ints:
    table = np.empty((len(columns["word"]), len(_COLUMNS)), dtype=np.uint64)
    for at, name in enumerate(_COLUMNS):
        table[:, at] = columns[name]
    return hash_keys((table + np.uint64(1)) @ _MULTIPLIERS)


def _beyond_semcor(columns: Arrays) -> Floats:
    """Log odds for what prose of 1961, whose names are nearly all listed or plain, cannot teach."""
    listed, entity = columns["listing"] % Listing.COMMON, columns["entity"] - np.uint64(1)
    brand = (columns["listing"] == Listing.COMMON) & ~columns["opens"] & ~columns["long"]
    unknown_surname = columns["capital_after"] & (columns["listing_after"] == 0)
    other_kind = ((entity == PERSON) & (listed == Listing.PLACE)) | (
        (entity == ORG) & ((listed == Listing.PERSON) | (listed == Listing.PLACE))
    )
    return BRAND * brand + UNKNOWN_SURNAME * unknown_surname + OTHER_KIND * other_kind


def _in_longer_name(tokens: Tokens, capital: Bools, follows: Bools, starts: Ints) -> Bools:
    """Whether the document also has the word straight after another capital, as in a full name."""
    keys = tokens.column(LOWER) + tokens.by_doc.rows.astype(np.uint64)
    seconds = np.sort(keys[1:][capital[1:] & capital[:-1] & follows[1:-1]])
    return seconds.searchsorted(keys[starts], "right") > seconds.searchsorted(keys[starts])
