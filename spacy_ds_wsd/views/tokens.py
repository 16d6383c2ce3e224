"""A batch of documents as shared integer columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from spacy.attrs import IS_SPACE, LEMMA, LOWER, ORTH
from spacy.tokens import Doc, Span, Token

from ..evidence.arrays import Ints
from ..evidence.ragged import Ragged

T = TypeVar("T")

# An attribute of our own: the lemma where the pipeline gives one, else the lower-cased word.
STEM = -1


class Tokens:
    """The tokens of some documents, end to end. Whitespace tokens are left out.

    A *position* is an index into these columns. `attrs` are read at once, which is quicker;
    any other attribute is read on first use.
    """

    def __init__(self, docs: Sequence[Doc], attrs: Iterable[int] = ()) -> None:
        self.docs, self.attrs = docs, tuple(attrs)
        wanted = list(
            dict.fromkeys([IS_SPACE, LOWER, *(LEMMA if a == STEM else a for a in self.attrs)])
        )
        arrays = [doc.to_array(wanted) for doc in docs]
        table = np.concatenate([np.empty((0, len(wanted)), dtype=np.uint64), *arrays])
        self._with_spaces = Ragged(np.fromiter(map(len, arrays), np.intp, len(arrays)))
        self._kept = (table[:, 0] == 0).nonzero()[0]
        self._columns = dict(zip(wanted[1:], table.T[1:].take(self._kept, axis=1)))
        bounds = self._kept.searchsorted(self._with_spaces.offsets)
        self.by_doc = Ragged(bounds[1:] - bounds[:-1])
        self._derived: dict[object, Any] = {}

    def __len__(self) -> int:
        return len(self._kept)

    def column(self, attr: int) -> Ints:
        if attr == STEM and attr not in self._columns:
            lemmas = self.column(LEMMA)
            self._columns[attr] = np.where(lemmas != 0, lemmas, self.column(LOWER))
        elif attr not in self._columns:
            arrays = [doc.to_array(attr) for doc in self.docs]
            self._columns[attr] = np.concatenate([np.empty(0, np.uint64), *arrays])[self._kept]
        return self._columns[attr]

    def derived(self, compute: Callable[["Tokens"], T]) -> T:
        """What `compute` makes of the batch, computed once for the finder and all sources."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        return self._derived[compute]

    def changed(self, positions: Ints, values: Mapping[int, Any]) -> "Tokens":
        """A copy with some attributes replaced at some positions. It shares what is `derived`."""
        other = copy(self)
        other._columns = self._columns | {attr: self.column(attr).copy() for attr in values}
        for attr, value in values.items():
            other._columns[attr][positions] = value
        return other

    @cached_property
    def indices(self) -> Ints:
        """Each position's `token.i`."""
        return self._kept - self.by_doc.spread(self._with_spaces.starts)

    def positions(self, docs: Ints, indices: Ints) -> Ints:
        """The position of each token, or of the next one that is not whitespace."""
        return self._kept.searchsorted(self._with_spaces.starts[docs] + indices)

    def token(self, position: int) -> Token:
        return self.docs[self.by_doc.rows[position]][int(self.indices[position])]

    def span(self, start: int, end: int) -> Span:
        first = self.token(start)
        return first.doc[first.i : int(self.indices[end - 1]) + 1]

    def text(self, position: int, attr: int = ORTH) -> str:
        strings = self.docs[self.by_doc.rows.item(position)].vocab.strings
        return strings[self.column(attr).item(position)]
