"""Predictions, target by target."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.attrs import IDX

from ..finders.base import Targets
from ..views.tokens import Tokens
from .answers import Answer, answers
from .decisions import Decisions
from .model import Model


@dataclass(frozen=True)
class TaggedBatch:
    """What one model decided about a batch of documents."""

    model: Model
    tokens: Tokens
    targets: Targets
    decisions: Decisions

    def hits(self) -> Iterator[tuple[int, int, int, int, Answer]]:
        """Each target's document, first token, end token, first character and answer."""
        tokens, targets = self.tokens, self.targets
        return zip(
            tokens.by_doc.rows[targets.starts].tolist(),
            tokens.indices[targets.starts].tolist(),
            (tokens.indices[targets.ends - 1] + 1).tolist(),
            tokens.column(IDX)[targets.starts].tolist(),
            answers(self.decisions, self.model.ensemble.inventory.senses),
        )
