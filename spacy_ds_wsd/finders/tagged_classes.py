"""Which of WordNet's parts of speech a tagger's verdict leaves open."""

import numpy as np
from spacy.attrs import POS, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.strings import get_string_id

from ..evidence.arrays import Floats
from ..lexicon.keys import PART_OF_TAG
from ..views.tokens import Tokens
from .word_classes import N_CLASSES, NO_TARGET

CLASS_OF_POS = np.full(max(map(int, POS_IDS.values())) + 1, NO_TARGET)
CLASS_OF_POS[[int(POS_IDS[tag]) for tag in PART_OF_TAG]] = list(PART_OF_TAG.values())

# The treebank draws some lines elsewhere than WordNet does: "married" is a participle to one and
# an adjective to the other. These are the odds, against a tag's own class, of the next one.
_BORDERS = {
    ("VERB", "VBN"): {"ADJ": 0.2},
    ("VERB", "VBG"): {"ADJ": 0.15, "NOUN": 0.1},
    ("PROPN", "NNP"): {"ADJ": 0.05},
    # Taggers also confuse these now and then.
    ("ADJ", "JJ"): dict.fromkeys(("NOUN", "VERB", "ADV"), 0.05),
    ("NOUN", "NN"): dict.fromkeys(("VERB", "ADJ"), 0.05),
    ("ADV", "RB"): dict.fromkeys(("NOUN", "ADJ"), 0.05),
    ("ADJ", "JJR"): {"ADV": 0.05},
    ("ADV", "RBR"): {"ADJ": 0.05},
    # WordNet has "two" as an adjective and as a noun. Digits are never looked up.
    ("NUM", "CD"): {"ADJ": 0.9, "NOUN": 0.9},
}


def _tables() -> tuple[Floats, Floats, Floats]:
    """Sorted keys of the borders; then the odds of each part of speech, and of each border."""
    plain = np.eye(N_CLASSES)[CLASS_OF_POS]
    plain[0] = 1
    borders = {}
    for (pos, tag), others in _BORDERS.items():
        odds = plain[POS_IDS[pos]].copy()
        odds[[PART_OF_TAG[other] for other in others]] = list(others.values())
        borders[get_string_id(tag) ^ int(POS_IDS[pos])] = odds
    keys = sorted(borders)
    return np.array(keys, dtype=np.uint64), plain, np.array([borders[key] for key in keys])


_KEYS, _BY_POS, _BY_BORDER = _tables()


def tagged_classes(tokens: Tokens) -> Floats:
    """Odds of shape (tokens, classes). An untagged token may be of any class."""
    pos = tokens.column(POS)
    odds = _BY_POS.take(pos.astype(np.intp), axis=0)
    keys = tokens.column(TAG) ^ pos
    places = _KEYS.searchsorted(keys)
    border = (_KEYS.take(places, mode="clip") == keys).nonzero()[0]
    odds[border] = _BY_BORDER.take(places.take(border), axis=0)
    return odds
