"""The target's neighbours in the dependency tree."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import DEP, HEAD

from ..evidence.arrays import Ints
from ..evidence.ragged import Ragged
from .contexts import Contexts
from .features import GOLDEN_64, Features, View, hash_keys
from .tokens import STEM


@dataclass(frozen=True)
class Dependencies(View):
    """Each relation of the target to its head and its children, alone and with their lemma.

    Without a parser there are no features.
    """

    attrs = (DEP, HEAD, STEM)

    def __call__(self, contexts: Contexts) -> Features:
        targets, _, _, keys = self._arcs(contexts)
        sizes = 2 * np.bincount(targets, minlength=len(contexts))
        return Features(Ragged(sizes), keys[np.argsort(targets, kind="stable")].ravel())

    def describe(self, contexts: Contexts) -> dict[int, str]:
        _, children, others, keys = self._arcs(contexts)
        phrases = {}
        for child, other, (alone, with_word) in zip(children, others, keys.tolist()):
            relation = contexts.tokens.token(child).dep_ + ("" if child == other else " of")
            phrases[alone] = f"{relation} …"
            phrases[with_word] = f"{relation} {contexts.tokens.token(other).lower_}"
        return phrases

    def _arcs(self, contexts: Contexts) -> tuple[Ints, Ints, Ints, Ints]:
        """Each arc's target, lower end, end that is not the target, and two keys."""
        tokens = contexts.tokens
        relations = tokens.column(DEP)
        if not relations.any():
            nothing = np.empty(0, dtype=np.intp)
            return nothing, nothing, nothing, np.empty((0, 2), dtype=np.uint32)
        head_indices = tokens.indices + tokens.column(HEAD).astype(np.int64)
        heads = tokens.positions(tokens.by_doc.rows, head_indices)
        heads = np.minimum(heads, tokens.by_doc.spread(tokens.by_doc.offsets[1:] - 1))
        own = contexts.ends - 1
        is_target = np.zeros(len(tokens), dtype=bool)
        is_target[own] = True
        below = (is_target[heads] & (heads != np.arange(len(tokens)))).nonzero()[0]
        below = below[np.argsort(heads[below], kind="stable")]
        firsts = heads[below].searchsorted(own)
        families = Ragged(heads[below].searchsorted(own, side="right") - firsts)
        below = below[families.ranges(firsts)]
        parsed = relations[own].nonzero()[0]
        children = np.concatenate([own[parsed], below])
        others = np.concatenate([heads[own[parsed]], below])
        words = tokens.column(STEM)[others]
        arcs = (relations[children] * 2 + (children == others)) * GOLDEN_64
        keys = hash_keys(np.stack([arcs, arcs + words], axis=1))
        return np.concatenate([parsed, families.rows]), children, others, keys
