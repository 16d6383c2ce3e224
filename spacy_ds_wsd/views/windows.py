"""Cutting documents into the stretches that an encoder reads at once."""

from dataclasses import dataclass

import numpy as np
from spacy.attrs import LOWER
from spacy.strings import get_string_id

from ..evidence.arrays import Ints
from ..evidence.ragged import Ragged
from .contexts import Contexts
from .tokens import Tokens

SENTENCE_ENDS = np.array([get_string_id(mark) for mark in ".!?。！？।؟"], dtype=np.uint64)


@dataclass(frozen=True)
class Plan:
    """Each target's window and sentence, as (start, end) positions."""

    windows: Ints
    sentences: Ints


def sentence_bounds(tokens: Tokens) -> Ints:
    """Sorted positions between sentences, by punctuation alone: the same on any pipeline."""
    ends = np.isin(tokens.column(LOWER), SENTENCE_ENDS).nonzero()[0] + 1
    return np.union1d(ends, tokens.by_doc.offsets)


def plan_windows(contexts: Contexts, pieces: Ragged, size: int, limit: int) -> Plan:
    """Pack each document's sentences into windows of about `size` pieces.

    A longer sentence has a window to itself, and is cut only at `limit` pieces. The cuts depend
    on the document alone, so no result depends on which other targets there are.
    """
    offsets, by_doc = pieces.offsets, contexts.tokens.by_doc
    sentences = sentence_bounds(contexts.tokens)

    def reach(start: int, n_pieces: int) -> int:
        return max(int(offsets.searchsorted(offsets[start] + n_pieces, "right")) - 1, start + 1)

    cuts = by_doc.offsets.tolist()
    for doc in np.unique(contexts.docs).tolist():
        start, end = by_doc.offsets[doc : doc + 2].tolist()
        while offsets[end] - offsets[start] > size:
            after = sentences.searchsorted(reach(start, size), "right")
            if sentences[after - 1] > start:
                start = int(sentences[after - 1])
            else:
                start = min(int(sentences[after]), reach(start, limit))
            cuts.append(start)
    return Plan(_enclosing(np.unique(cuts), contexts), _enclosing(sentences, contexts))


def _enclosing(bounds: Ints, contexts: Contexts) -> Ints:
    after = bounds.searchsorted(contexts.starts, "right")
    return np.stack([bounds[after - 1], bounds[after]], axis=1)
