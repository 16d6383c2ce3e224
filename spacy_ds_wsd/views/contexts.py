"""A batch of targets in their documents: what every source is given."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ..errors import ConfigError
from ..evidence.arrays import Floats, Ints
from ..evidence.ragged import Ragged
from ..lexicon.inventory import Inventory
from .tokens import Tokens

T = TypeVar("T")

# What a window holds beyond the ends of a document. No string hashes to it in practice.
OUTSIDE = np.uint64(0x9E3779B97F4A7C15)


class Encoder:
    """From text to vectors. It must be hashable."""

    def __call__(self, contexts: "Contexts") -> Floats:
        """Vectors of shape (targets, 2, width): of each target, and of its sentence."""
        raise NotImplementedError

    @cached_property
    def fingerprint(self) -> str | None:
        """Identifies the vectors. A model that was trained with other ones refuses these."""
        return None


@dataclass(frozen=True, eq=False)
class Contexts:
    """Target `i` covers positions `starts[i]:ends[i]` of `tokens`, and has lemma `lemmas[i]`."""

    tokens: Tokens
    starts: Ints
    ends: Ints
    lemmas: Ints
    inventory: Inventory
    encoder: Encoder | None = None
    _origin: "tuple[Contexts, Ints] | None" = None
    _cache: dict[object, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def frames(self) -> Ragged:
        """The layout of the targets' senses."""
        return Ragged(self.inventory.frames.sizes[self.lemmas])

    @cached_property
    def senses(self) -> Ints:
        """The ids of the targets' senses, laid out by `frames`."""
        return self.frames.ranges(self.inventory.frames.starts[self.lemmas])

    @cached_property
    def docs(self) -> Ints:
        """Each target's document, as an index into `tokens.docs`."""
        return self.tokens.by_doc.rows[self.starts]

    @cached_property
    def bounds(self) -> tuple[Ints, Ints]:
        """The positions at which each target's document starts and ends."""
        offsets = self.tokens.by_doc.offsets
        return offsets[self.docs], offsets[self.docs + 1]

    def around(self, width: int) -> Ints:
        """Positions of shape (targets, 2 · width + 1), or −1 outside the document.

        The middle one is the target's last token.
        """

        def compute(contexts: Contexts) -> Ints:
            steps = np.arange(-width, width + 1)
            places = np.where(steps < 0, contexts.starts[:, None], contexts.ends[:, None] - 1)
            places = places + steps
            first, last = contexts.bounds
            return np.where((places >= first[:, None]) & (places < last[:, None]), places, -1)

        return self.cached(("around", width), compute)

    def window(self, attr: int, width: int) -> Ints:
        """A token attribute at the positions `around` each target."""
        places = self.around(width)
        return np.where(places < 0, OUTSIDE, self.tokens.column(attr)[places])

    def vectors(self) -> Floats:
        """The encoder's vectors of each target and of its sentence: (targets, 2, width)."""
        if self.encoder is None:
            raise ConfigError("A source needs an encoder. Set the component's `encoder`.")
        return self.cached(self.encoder, self.encoder)

    def cached(self, key: object, compute: Callable[["Contexts"], T]) -> T:
        """Compute something with one row per target, once for all sources and folds.

        `key` is hashable. The result may depend on the targets' places in the text, but not
        on their lemmas or senses.
        """
        if key not in self._cache:
            if self._origin is None:
                self._cache[key] = compute(self)
            else:
                whole, rows = self._origin
                self._cache[key] = whole.cached(key, compute)[rows]  # type: ignore[index]
        return self._cache[key]

    def take(self, rows: Ints) -> "Contexts":
        """Some of the targets, which share what is cached for the whole batch."""
        origin = (self, rows) if self._origin is None else (self._origin[0], self._origin[1][rows])
        return self._subset(rows, origin)

    def part(self, rows: Ints) -> "Contexts":
        """Some of the targets, which cause no work on the rest of a fresh batch."""
        return self._subset(rows, None) if self._origin is None else self.take(rows)

    def whole(self) -> "Contexts":
        """The batch that these targets were taken from."""
        return self if self._origin is None else self._origin[0]

    def _subset(self, rows: Ints, origin: "tuple[Contexts, Ints] | None") -> "Contexts":
        places = self.starts[rows], self.ends[rows], self.lemmas[rows]
        return Contexts(self.tokens, *places, self.inventory, self.encoder, origin)

    def with_lemmas(self, inventory: Inventory, lemmas: Ints) -> "Contexts":
        """The same targets, as another inventory numbers them."""
        return replace(self, inventory=inventory, lemmas=lemmas)
