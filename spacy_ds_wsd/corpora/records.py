"""What every reader returns."""

from dataclasses import dataclass, field
from typing import Any

from spacy.tokens import Doc


@dataclass(frozen=True)
class Mark:
    """A target, by character offsets. Any of `labels` is right; none means unlabelled."""

    start: int
    end: int
    labels: tuple[str, ...] = ()
    lemma: str | None = None
    pos: str | None = None  # a Universal POS tag, such as NOUN
    id: str | None = None
    # "file:line", where the mark has a line of its own.
    place: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Words:
    """The data's own tokens. Joined with their spaces, they spell the record's text."""

    words: list[str]
    spaces: list[bool]
    tags: list[str] | None = None
    pos: list[str] | None = None  # Universal POS tags
    lemmas: list[str] | None = None
    sent_starts: list[bool] | None = None


@dataclass
class Record:
    """One document."""

    text: str
    marks: list[Mark] = field(default_factory=list)
    place: str = ""  # "file:line", for messages
    words: Words | None = None
    doc: Doc | None = None  # only from a .spacy file, whose annotations are kept whole
    group: str | None = None  # records of one group come from one document
    fields: dict[str, Any] = field(default_factory=dict)  # the row's other fields
