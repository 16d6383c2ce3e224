"""An everyday word in a glossary of one field has its listed sense only in text of that field.

The field is the mean of the glossary's descriptions. Whether a text is of it is a logistic
regression on that direction's cosines with the words near the target, and with its whole document.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from spacy.attrs import LOWER

from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.shapes import Shapes
from ..learn.linear import sigmoid, sums_by, unit
from ..learn.settings import learned_settings
from ..views.contexts import Contexts
from ..views.static_vectors import QUIET_LENGTH, vocabulary
from .base import Revised, Revision, Training
from .definitions import STATIC

# The mean cosine between descriptions of different terms is about 0.05 in lists of all fields, and
# 0.18 in the glossary of one manual.
LEAST_COHERENCE, LEAST_TERMS = 0.11, 3


@dataclass(frozen=True)
class FieldReviser:
    arrays: Arrays

    def __call__(self, contexts: Contexts, probs: Floats, unlisted: Floats) -> Revised:
        outside = self.arrays["outside"].take(contexts.lemmas)
        if not len(rows := (outside < 1).nonzero()[0]):
            return Revised()
        signs = field_signs(contexts.part(rows), self.arrays["direction"])
        doubts = np.zeros(len(contexts))
        doubts[rows] = (1 - outside[rows]) * sigmoid(-signs @ self.arrays["weights"])
        # Both doubts rest on the same words, so they do not add up.
        return Revised(unlisted=np.maximum(unlisted, doubts))


@dataclass(frozen=True)
class Field(Revision):
    """outside: by lemma, how likely a listed sense is outside the field, beside within it."""

    needs = "english"
    shapes: ClassVar[Shapes] = {"direction": "width", "outside": "lemmas", "weights": "4"}

    def fit(self, training: Training) -> Arrays:
        direction, bound = field_of(training)
        weights, contexts = np.array(learned_settings()["field"]), training.contexts
        # Labels show how far a term's listed senses are used outside the field after all.
        shown = contexts.take(np.flatnonzero(bound[contexts.lemmas] & training.listed))
        strays = field_signs(shown, direction) @ weights < 0
        labels, outside = (np.bincount(shown.lemmas, one, len(bound)) for one in (None, strays))
        outside = np.where(bound, np.minimum(2 * outside / np.maximum(labels, 1), 1), 1)
        return {"direction": direction, "outside": outside.astype(np.float32), "weights": weights}

    def reviser(self, arrays: Arrays) -> FieldReviser:
        return FieldReviser(arrays)


def field_of(training: Training) -> tuple[Floats, Bools]:
    """The glossary's direction, and the lemmas that are bound to it: none, if it has no field."""
    inventory = training.contexts.inventory
    frames, width = inventory.frames, vocabulary().vectors.shape[1]
    senses = np.zeros((frames.total, width), dtype=np.float32) + STATIC.described(training)
    described = np.count_nonzero(senses, axis=1) > 0
    terms = (frames.sum(senses.T) / np.maximum(frames.sum(described * 1), 1)).T  # (lemmas, width)
    if base := training.base:
        by_term = sums_by(base.contexts.lemmas, len(base.contexts.inventory.lemmas))
        sums = by_term @ unit(STATIC.directions(base.contexts))
        terms = np.vstack([terms, sums / np.maximum(by_term.sum(axis=1), 1)[:, None]])
    total, count = terms.sum(axis=0), terms.any(axis=1).sum()
    pairs = total @ total - np.vecdot(terms, terms).sum()
    coherent = count >= LEAST_TERMS and pairs / (count * (count - 1)) >= LEAST_COHERENCE
    everyday = np.array(
        [vocabulary().is_everyday(n) or n in training.rest for n in inventory.lemmas]
    )
    return unit(total).astype(np.float32), coherent & everyday & frames.max(described)


def field_signs(contexts: Contexts, direction: Floats) -> Floats:
    """(targets, 4): the two cosines, how little the document says at all, and a constant."""
    if not len(contexts):
        return np.zeros((0, 4))
    tokens = contexts.tokens
    docs, doc_of = np.unique(contexts.docs, return_inverse=True)
    wholes = np.array([_sum(contexts, np.r_[tokens.by_doc.row(doc)]) for doc in docs])
    # A term's own mentions are no evidence of what it means.
    mentions = np.unique(contexts.docs << 32 | contexts.lemmas, return_inverse=True)[1]
    own = sums_by(mentions, mentions.max() + 1) @ vocabulary().of_tokens(tokens, contexts.starts)
    others = wholes[doc_of] - own[mentions]
    lengths = np.hypot(np.linalg.norm(others, axis=1), QUIET_LENGTH)
    cosines = STATIC.directions(contexts) @ direction, others @ direction / lengths
    return np.transpose([*cosines, QUIET_LENGTH / lengths, np.ones(len(contexts))])


def _sum(contexts: Contexts, positions: Ints) -> Floats:
    words = contexts.tokens.column(LOWER)[positions]
    _, firsts, counts = np.unique(words, return_index=True, return_counts=True)
    return counts @ vocabulary().of_tokens(contexts.tokens, positions[firsts])
