"""Telling names from dictionary words, by logistic regression on what is around a capital."""

from enum import IntEnum

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, IS_STOP, IS_UPPER, LENGTH, LOWER, POS
from spacy.symbols import ORG, PERSON, PROPN

from ..evidence.arrays import Arrays, Bools, Floats, Ints, under
from ..learn.index import KeyIndex
from ..views.casing import Casing
from ..views.contexts import OUTSIDE
from ..views.features import hash_keys
from ..views.tokens import Tokens
from ..views.word_sets import WordSet
from .classifier import Classifier
from .expressions import VERB
from .spellings import Kind, Spellings

ATTRS = (ENT_IOB, ENT_TYPE, IS_STOP, IS_UPPER, POS)
SHAPES = dict.fromkeys(("listings", "habits"), "keys+1 < any")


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
FEATURES = (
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
    "opens bare_habit listing",
    "opens bare_habit subject",
    "opens countable subject",
    "opens capital_elsewhere listing",
)
COUNTABLE, TODAYS_NAME = 8, 16
_INFLECTED_VERB = Kind.INFLECTED.value | 1 << VERB
_AUXILIARIES = WordSet("will would can could should must may might is was has had did does 's ’s")
# In spaCy's ENT_IOB, a token that continues an entity.
_INSIDE = 1
_ARTICLES = WordSet("the a an his her its their our this that")
_HONORIFICS = WordSet(
    "mr mr. mrs mrs. dr dr. professor president senator governor mayor minister chancellor "
    "secretary chairman ambassador congressman representative justice judge pope ceo cfo cto"
)


class NameGuesser:
    """arrays: the `listings` and `habits` of the spellings' rows.

    fitted: the classifier's arrays, and some words' `bare_habits`: their habit where they stand
    with no article, as a name does. "Apple" has a capital there, though most apples have none.
    `COUNTABLE` is added for a noun that hardly ever stands so, and `TODAYS_NAME` for one that now
    names a well-known company, product or person.
    """

    def __init__(self, arrays: Arrays, fitted: Arrays, spellings: Spellings) -> None:
        self.listings, self.habits, self.spellings = arrays["listings"], arrays["habits"], spellings
        own = under("names", fitted)
        self.classifier = Classifier(FEATURES, own)
        self._bare_words, self._bare_habits = KeyIndex(own["bare_words"]), own["bare_habits"]

    def __call__(self, tokens: Tokens, spans: Ints) -> Ints:
        """The starts of the spans that are (part of) a name that WordNet does not list.

        spans: (3, spans) starts, ends and rows of the spellings.
        """
        if not (spans := self.suspects(tokens, spans)).size:
            return spans[0]
        columns = self.columns(tokens, spans)
        return spans[0][self.classifier(columns) + _beyond_semcor(columns) > 0]

    def own_capitals(self, tokens: Tokens) -> Bools:
        """Where a capital is the word's own, or the word has one wherever it stands."""
        return tokens.derived(self._own_capitals)

    def suspects(self, tokens: Tokens, spans: Ints) -> Ints:
        """Those that may be names. The word that opens a sentence needs a further sign."""
        case, own = tokens.derived(Casing.of), self.own_capitals(tokens)
        spans = spans.compress(case.capital.take(spans[0]), axis=1)
        starts, ends, _ = spans
        if not len(starts) or own.take(starts).all():
            return spans
        habits = self.habits.take(self.spellings(tokens).singles.take(starts))
        bare = self._bare(tokens, starts)
        sign = (habits >= Habit.OFTEN) | ((bare >= Habit.OFTEN) & self._before_verb(tokens, ends))
        sign |= own.take(ends, mode="clip") | (tokens.column(POS).take(starts) == PROPN)
        sign |= _among(tokens, own, starts)
        return spans.compress(own.take(starts) | (sign & ~case.caseless.take(starts)), axis=1)

    def columns(self, tokens: Tokens, spans: Ints) -> Arrays:
        starts, ends, rows = spans
        casing, words, iob = tokens.derived(Casing.of), tokens.column(LOWER), tokens.column(ENT_IOB)
        singles, own = self.spellings(tokens).singles, self.own_capitals(tokens)
        capital, opens = own.copy(), casing.opens.take(starts)
        capital[starts] = True
        # (2, spans): the word before each, and the word after it.
        places = np.array([starts - 1, ends % len(tokens)])
        present = ~np.array([opens, casing.opens.take(places[1])])
        marked, beside = capital.take(places) & present, singles.take(places)
        sides = {
            "word": np.where(present, words.take(places), OUTSIDE),
            "capital": marked,
            "listing": self.listings.take(beside) * marked,
            "habit": self.habits.take(beside) * marked,
        }
        bare = self._bare(tokens, starts)
        seconds = capital & ~casing.opens
        seconds[1:] &= capital[:-1]
        return {
            "word": words.take(starts) + words.take(ends - 1),
            "honorific": _HONORIFICS.holds(words.take(starts)),
            "letters": tokens.column(LENGTH).take(starts),
            "inflected": self.spellings.kinds.take(rows) & Kind.INFLECTED.value > 0,
            "listing": self.listings.take(rows),
            "habit": self.habits.take(rows),
            "bare_habit": bare % COUNTABLE * opens,
            "countable": (bare & COUNTABLE > 0) & opens,
            "todays_name": bare >= TODAYS_NAME,
            "subject": self._before_verb(tokens, ends) & opens,
            "opens_subject": self._before_verb(tokens, ends + 1) & opens,
            "long": ends - starts > 1,
            "opens": opens,
            "upper": tokens.column(IS_UPPER).take(starts),
            "pos": tokens.column(POS).take(starts),
            "entity": tokens.column(ENT_TYPE).take(starts) + (iob.take(starts) > 0),
            "inside_before": iob.take(starts) == _INSIDE,
            "inside_after": present[1] & (iob.take(places[1]) == _INSIDE),
            "in_longer_name": _among(tokens, seconds, starts),
            "capital_elsewhere": _among(tokens, own & ~casing.opens, starts) & opens,
            **{f"{name}_before": both[0] for name, both in sides.items()},
            **{f"{name}_after": both[1] for name, both in sides.items()},
        }

    def _own_capitals(self, tokens: Tokens) -> Bools:
        case, habits = tokens.derived(Casing.of), self.habits.take(self.spellings(tokens).singles)
        usual = (habits >= Habit.ALWAYS) | (habits == Habit.UNSEEN)
        free = usual | ~(case.opens | case.caseless)
        return case.capital & (tokens.column(IS_STOP) == 0) & free

    def _before_verb(self, tokens: Tokens, ends: Ints) -> Bools:
        """Whether the next word may be a finite verb, whose subject the span then is."""
        kinds = self.spellings.kinds.take(self.spellings(tokens).singles.take(ends, mode="clip"))
        return (kinds & _INFLECTED_VERB == _INFLECTED_VERB) | _AUXILIARIES.holds(
            tokens.column(LOWER).take(ends, mode="clip")
        )

    def _bare(self, tokens: Tokens, positions: Ints) -> Ints:
        keys = hash_keys(tokens.column(LOWER).take(positions))
        return self._bare_habits.take(self._bare_words(keys))


def _beyond_semcor(columns: Arrays) -> Floats:
    """Log odds for what prose of 1961, whose names are nearly all listed or plain, cannot teach."""
    listed, entity = columns["listing"] % Listing.COMMON, columns["entity"] - np.uint64(1)
    opens, common_word = columns["opens"], columns["listing"] >= Listing.COMMON
    unknown_surname = columns["capital_after"] & (columns["listing_after"] == 0)
    other_kind = ((entity == PERSON) & (listed == Listing.PLACE)) | (
        (entity == ORG) & ((listed == Listing.PERSON) | (listed == Listing.PLACE))
    )
    articled = _ARTICLES.holds(columns["word_before"])
    title = common_word & (columns["habit"] <= Habit.SOMETIMES) & (entity != PERSON)
    title &= articled | columns["capital_before"] | columns["capital_after"]
    title &= ~(unknown_surname & columns["opens_subject"])  # "Grace Okafor spoke"
    countable = columns["countable"] & (columns["habit"] >= Habit.SOMETIMES)
    bare = columns["subject"] & common_word & (countable | (columns["bare_habit"] >= Habit.MOSTLY))
    known = columns["todays_name"] & ~(articled | columns["long"]) & (columns["subject"] | ~opens)
    initials = np.where(columns["inflected"], columns["letters"] <= 3, columns["letters"] == 2)
    initials &= (columns["inflected"] | (listed == 0)) & (columns["upper"] != 0) & ~columns["long"]
    weights, signs = zip(
        (1.0, unknown_surname),  # a word before a name that WordNet lacks
        (3.0, other_kind),  # an entity of another kind than the one that WordNet lists
        (-1.5, title),  # a word that seldom has a capital, as in "the Commission"
        (-5.0, columns["honorific"]),  # "President Lee"
        (2.0, bare),  # a subject with no article, which would mostly be a name further in
        (5.0, known),  # one of today's well-known names
        (5.0, initials),  # "FT" is no foot, and "NMS" no nanometres
    )
    return np.dot(weights, signs)


def _among(tokens: Tokens, chosen: Bools, positions: Ints) -> Bools:
    """Whether the word at each position is also at a chosen one of its document."""
    keys = tokens.derived(_words_in_documents)
    others, wanted = np.sort(keys[chosen]), keys.take(positions)
    return others.searchsorted(wanted, "right") > others.searchsorted(wanted)


def _words_in_documents(tokens: Tokens) -> Ints:
    return tokens.column(LOWER) + tokens.by_doc.rows.astype(np.uint64)
