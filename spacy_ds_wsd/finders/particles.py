"""Phrasal verbs whose object comes before the particle, as in "turn it off"."""

import numpy as np
from spacy.attrs import IS_ALPHA, LOWER, TAG
from spacy.strings import get_string_id

from ..evidence.arrays import Bools, Ints
from ..views.casing import Casing
from ..views.tokens import Tokens
from ..views.word_sets import WordSet

# The object has at most this many words.
MAX_OBJECT = 4

_SELDOM_PREPOSITIONS = "apart aside away back down forward off out together up"
_OFTEN_PREPOSITIONS = "about across along around behind by in on over round through"
_PREPOSITIONS = (
    f"{_OFTEN_PREPOSITIONS} after against among as at before between during for from into like "
    "near of onto since than to toward towards under until upon with within without"
)
_LINKS = "and because but if or so then though unless when where which while who"
_AUXILIARIES = (
    "am are be been being can could did do does had has have is may must not n't was were will "
    "would"
)
_PARTICLES = WordSet(f"{_SELDOM_PREPOSITIONS} {_OFTEN_PREPOSITIONS}")
_SURE = WordSet(_SELDOM_PREPOSITIONS)
_NEVER_IN_OBJECT = WordSet(f"{_SELDOM_PREPOSITIONS} {_PREPOSITIONS} {_LINKS} {_AUXILIARIES}")
_ENDS_PHRASE = WordSet(f'{_PREPOSITIONS} {_LINKS} again first later now yet . , ; : ! ? ) " ”')
_DETERMINERS = WordSet("a an the my your his her its our their of")
_PRONOUNS = WordSet(
    "me you him her it us them this that these those one some all both anything everyone "
    "everything someone something myself yourself himself herself itself ourselves themselves"
)
_POSSESSIVES = WordSet("'s ’s -")
_PARTICLE_TAG = np.uint64(get_string_id("RP"))


def split_verbs(tokens: Tokens, verbs: Bools, nouns: Bools) -> tuple[Ints, Ints]:
    """The positions of verbs, and of the words that look like their particles.

    verbs, nouns: for each position, whether it is read as one.
    """
    words = tokens.column(LOWER)
    places = _PARTICLES.holds(words).nonzero()[0]
    places = places[nouns[places - 1] | _PRONOUNS.holds(words[places - 1])]
    if not len(places):
        return places, places
    opens = np.append(tokens.derived(Casing.of).opens, True)
    # A particle has no object of its own: "walked the dog up the hill" has none.
    after = words.take(places + 1, mode="clip")
    closes = opens[places + 1] | _ENDS_PHRASE.holds(after)
    bare = opens[places + 1] | ~_DETERMINERS.holds(after)
    tagged = tokens.column(TAG)[places] == _PARTICLE_TAG
    places = places[tagged | (bare & (closes | _SURE.holds(words[places])))]
    # The verb is the last word before the particle that cannot be part of an object.
    before = (places[:, None] - np.arange(1, MAX_OBJECT + 2)).clip(0)  # (particles, words back)
    wordlike = (tokens.column(IS_ALPHA)[before] != 0) | _POSSESSIVES.holds(words[before])
    stops = verbs[before] | opens[before] | ~wordlike | _NEVER_IN_OBJECT.holds(words[before])
    steps = stops.argmax(axis=1)
    found = places - 1 - steps
    kept = (steps > 0) & verbs[found] & ~opens[places]
    return found[kept], places[kept]
