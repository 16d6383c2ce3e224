"""One vector for each synset of a linked lexicon, from its gloss, examples and neighbours.

Adding the neighbours' glosses follows the extended Lesk of Banerjee and Pedersen (2003).
"""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..learn.linear import unit
from ..lexicon.base import Description
from ..lexicon.linked import LinkedLexicon
from ..views.encoder import OnnxEncoder
from ..views.passages import Passage, encode_passages

# These were chosen on English and Spanish.
MAX_NAMES, MAX_EXAMPLES, MAX_NEIGHBOURS = 4, 4, 24
NAMES, EXAMPLE = 0.15, 0.7  # what the synset's words, and each example, count beside the gloss
# The centre is the mean gloss of WordNet's commonest synsets, so it is the same for any lexicon.
# The mean of all of them lies among plants and animals, and makes all common senses look alike.
CENTRE_GLOSSES = 5000


def synset_vectors(
    lexicon: LinkedLexicon, encoder: OnnxEncoder, cache: Path
) -> tuple[Ints, Floats, Floats]:
    """Each sense id's row; the rows' unit vectors; and the centre that they are taken around."""
    senses = lexicon.inventory.senses
    listed = list(dict.fromkeys(senses))
    neighbours = [_neighbours(lexicon, name) for name in listed]
    everything = lexicon.wordnet.synsets
    commonest = np.argsort(-lexicon.counts[: len(everything)], kind="stable")[:CENTRE_GLOSSES]
    sample = [everything[at].name for at in commonest]
    glossed = dict.fromkeys([*listed, *sample, *(name for some in neighbours for name in some)])
    rows = {name: row for row, name in enumerate(glossed)}
    told = list(map(lexicon.describe_synset, glossed))
    passages, examples = list(map(_gloss, told)), []
    for one in told[: len(listed)]:
        shown = [_example(text, one.names) for text in one.examples[:MAX_EXAMPLES]]
        examples.append(range(len(passages), len(passages) + len(shown)))
        passages += shown

    both = encode_passages(encoder, passages, cache)
    centre = both[[rows[name] for name in sample], 1].mean(axis=0)
    both -= centre
    both /= np.sqrt(np.vecdot(both, both) + 1e-12)[..., None]
    words, texts = both[:, 0], both[:, 1]
    glosses, used = texts[: len(listed)], (_sums(words, examples) + _sums(texts, examples)) / 2
    own = unit(glosses + NAMES * words[: len(listed)] + EXAMPLE * used)
    around = unit(glosses + _sums(texts, [[rows[name] for name in some] for some in neighbours]))
    return np.array([rows[name] for name in senses]), unit(own + around), centre


def _neighbours(lexicon: LinkedLexicon, name: str) -> list[str]:
    others = dict.fromkeys(other for _, other in lexicon.synset_relations(name) if other != name)
    return list(others)[:MAX_NEIGHBOURS]


def _gloss(told: Description) -> Passage:
    names = ", ".join(told.names[:MAX_NAMES])
    return Passage(f"{names}: {told.definition}" if names else told.definition, 0, len(names))


def _example(text: str, names: Sequence[str]) -> Passage:
    """It is about the first word that starts as one of the names does, or else about all."""
    heads = (name.partition(" ")[0].lower() for name in names)
    stems = tuple(head[: max(len(head) - 1, 3)] for head in heads)
    found = (word for word in re.finditer(r"\w+", text) if word[0].lower().startswith(stems))
    return Passage(text, *next((word.span() for word in found), (0, len(text))))


def _sums(vectors: Floats, groups: Sequence[Sequence[int]]) -> Floats:
    sums = np.zeros((len(groups), vectors.shape[1]), dtype=np.float32)
    for at, rows in enumerate(groups):
        if rows:
            sums[at] = vectors[list(rows)].sum(axis=0)
    return sums
