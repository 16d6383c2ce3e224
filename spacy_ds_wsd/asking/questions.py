"""What is asked."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from spacy.tokens import Span

# The tokens on each side of a target that a question shows.
WINDOW = 60


@dataclass(frozen=True)
class Question:
    """span: the target, in its `Doc`.

    senses: each label's definition, in an order that says nothing of the model's own guess.
    synonyms: each label's words, which mean more to a reader than `bank.n.01` does.
    """

    span: Span
    lemma: str
    senses: dict[str, str]
    synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def passage(self) -> Span:
        return self.span.doc[max(self.span.start - WINDOW, 0) : self.span.end + WINDOW]


# An answer is a label, "*" for none of these, or None for no opinion.
Ask = Callable[[list[Question]], Sequence[str | None]]


def shuffled(senses: Mapping[str, str], span: Span) -> dict[str, str]:
    """The order differs between uses, and is the same each time for one use."""
    seed = span.doc[max(span.start - 5, 0) : span.end + 5].text
    return {label: senses[label] for label in sorted(senses, key=lambda one: digest(seed + one))}


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
