"""What one model decided about a batch of documents, and where in them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from spacy.attrs import IDX, LENGTH

from ..evidence.arrays import Ints
from ..finders.base import Targets
from ..sources.base import Revised
from ..views.tokens import Tokens
from .answers import Answer, answers
from .decisions import Decisions
from .ensemble import Policy
from .model import Model


class Places(NamedTuple):
    """Each target's document, and its tokens `starts:ends` and characters `firsts:lasts`."""

    docs: Ints
    starts: Ints
    ends: Ints
    firsts: Ints
    lasts: Ints

    @classmethod
    def of(cls, tokens: Tokens, starts: Ints, ends: Ints) -> "Places":
        offsets, finals = tokens.column(IDX), ends - 1
        lasts = offsets[finals] + tokens.column(LENGTH)[finals]
        extent = tokens.indices[starts], tokens.indices[finals] + 1
        return cls(
            tokens.by_doc.rows[starts],
            *extent,
            offsets[starts].astype(np.intp),
            lasts.astype(np.intp),
        )


class Asked(NamedTuple):
    """What a language model, or another function, was offered and answered."""

    name: str
    senses: dict[str, str]
    answer: str | None
    reliability: float


@dataclass(frozen=True)
class TaggedBatch:
    """judged: all the targets that the model decided on. `targets` are its `rows`, or all of it.

    revised: the documents' evidence on the readings of `judged`, by source.
    asked: by row of `judged`.
    """

    model: Model
    policy: Policy
    tokens: Tokens
    judged: Targets
    targets: Targets
    decisions: Decisions
    places: Places
    revised: Mapping[str, Revised]
    rows: Ints | None = None
    asked: Mapping[int, Asked] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model, tokens: Tokens, targets: Targets, policy: Policy) -> "TaggedBatch":
        decisions, revised = model.decide(tokens, targets, policy)
        places = Places.of(tokens, targets.starts, targets.ends)
        return cls(model, policy, tokens, targets, targets, decisions, places, revised)

    def only(self, rows: Ints) -> "TaggedBatch":
        return replace(
            self,
            targets=self.targets.take(rows),
            decisions=self.decisions.take(rows),
            places=Places(*(column[rows] for column in self.places)),
            rows=rows if self.rows is None else self.rows[rows],
        )

    def hits(self) -> Iterator[tuple[int, int, int, int, Answer]]:
        """Each target's document, first token, end token, first character and answer."""
        docs, starts, ends, firsts, _ = (column.tolist() for column in self.places)
        return zip(
            docs,
            starts,
            ends,
            firsts,
            answers(self.decisions, self.model.ensemble.inventory.senses, self.policy),
        )
