"""What every reader returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from spacy.tokens import Doc

# The field that names the model whose labels a record has. A person's labels have none.
LABELLER = "labelled_by_model"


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

    @property
    def labeller(self) -> str:
        return str(self.fields.get(LABELLER) or "").strip()


def reviewed(records: Iterable[Record]) -> list[Record]:
    """Without the labels of a model that a person has given again."""
    records = list(records)
    if not any(one.labeller for one in records):
        return records

    def key(record: Record, mark: Mark) -> tuple[int, str]:
        return mark.start, record.text.replace("\r", " ")  # as a table holds it

    given = {key(r, mark) for r in records if not r.labeller for mark in r.marks if mark.labels}
    return [
        replace(r, marks=[mark for mark in r.marks if key(r, mark) not in given])
        if r.labeller
        else r
        for r in records
    ]
