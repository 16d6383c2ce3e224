"""Tokens that are spelt as words of WordNet, but are pieces of a word, of code or of grammar."""

import numpy as np
from spacy.attrs import IS_ALPHA, IS_UPPER, LENGTH, LOWER, SPACY
from spacy.strings import get_string_id

from ..evidence.arrays import Bools, Floats, Ints
from ..views.casing import Casing
from ..views.tokens import Tokens
from ..views.word_sets import WordSet

_TO, _USED, _GOING, _HYPHEN = map(np.uint64, map(get_string_id, ("to", "used", "going", "-")))
_PREFIX_LIST = "anti bi bio co de ex inter meta mid multi non post pre pro re semi sub trans un"
_PREFIXES = WordSet(_PREFIX_LIST)
_LOOK_ALIKES = WordSet(
    f"ah am er ha me oh regarding ur us wow ya {_PREFIX_LIST.replace(' ', '- ')}-"
)
_PLACES = WordSet("bed church class college court jail market prison school sea town war")
_AUXILIARIES = WordSet("be have do get go")
_SUBJECTS = WordSet("i you he she it we they who there never")
# Before "to" and a verb, these only give a tense or an obligation.
_SEMI_MODALS = WordSet("going got have has had having used")
# A verb is so usual after those that a small chance of one is enough.
LEAST_VERB_CHANCE = 0.1


def fragments(tokens: Tokens) -> Bools:
    """Lone letters, the prefix of "re|-|run", and the short pieces of "gon|na" and "i|m"."""
    letters, lengths, joined = tokens.column(IS_ALPHA) != 0, tokens.column(LENGTH), _joined(tokens)
    cut = np.zeros(len(tokens) + 1, dtype=bool)  # before each position
    cut[1:-1] = joined & letters[:-1] & letters[1:]
    found = lengths <= 1 + (cut[:-1] | cut[1:])
    words = tokens.column(LOWER)
    found[:-1] |= joined & (words[1:] == _HYPHEN) & _PREFIXES.holds(words[:-1])
    return found


def look_alikes(tokens: Tokens) -> Bools:
    """Function words and interjections that WordNet has as other words: "oh" is not Ohio."""
    small = (tokens.column(IS_UPPER) == 0) | tokens.derived(Casing.of).caseless
    return small & _LOOK_ALIKES.holds(tokens.column(LOWER))


def in_code(tokens: Tokens, code: Bools) -> Bools:
    """All the tokens of a path or an identifier. code: those that show it, such as `main.py`."""
    if not np.count_nonzero(code):
        return code
    stretches = np.append(0, (~_joined(tokens)).cumsum())
    return (np.bincount(stretches, code) > 0).take(stretches)


def continue_compounds(tokens: Tokens, positions: Ints) -> Bools:
    """Whether each is like "end" in "high-end market", which begins no expression."""
    words, hyphens, firsts = tokens.column(LOWER), positions - 1, np.maximum(positions - 2, 0)
    if not np.count_nonzero(found := (words.take(hyphens) == _HYPHEN) & (positions > 1)):
        return found
    joined = _joined(tokens)
    found &= joined.take(hyphens) & joined.take(firsts) & ~_PREFIXES.holds(words.take(firsts))
    return found & ~tokens.derived(Casing.of).capital.take(positions)


def semi_modals(tokens: Tokens, verbs: Floats) -> Ints:
    """The positions of words such as the first in "going to rain".

    verbs: for each position, the chance that it is one.
    """
    words, docs = tokens.column(LOWER), tokens.by_doc.rows
    places = (words[1:-1] == _TO).nonzero()[0]
    if not len(places := places[_SEMI_MODALS.holds(words.take(places))]):
        return places
    verb = (verbs.take(places + 2) > LEAST_VERB_CHANCE) | _AUXILIARIES.holds(words.take(places + 2))
    verb &= (words.take(places) != _GOING) | ~_PLACES.holds(words.take(places + 2))
    # "A key is used to sign it" has the ordinary verb.
    habit = _SUBJECTS.holds(words.take(places - 1)) & (docs.take(places - 1) == docs.take(places))
    plain = (words.take(places) != _USED) | habit
    return places[verb & plain & (docs.take(places + 2) == docs.take(places))]


def _joined(tokens: Tokens) -> Bools:
    """Whether each position but the first follows the one before with no space."""
    return (tokens.column(SPACY)[:-1] == 0) & ~tokens.derived(Casing.of).opens[1:]
