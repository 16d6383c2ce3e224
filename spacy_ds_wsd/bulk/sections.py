"""Tagging a document that is too long for spaCy in sections, so that memory stays flat."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..corpora.records import Record
from ..training.upstream import pieces_of

# spaCy's own limit. Up to it, `tag` answers exactly as `nlp(text)` does.
MAX_WHOLE_CHARS = 1_000_000
SECTION_CHARS = 100_000


@dataclass
class Section(Record):
    """Its `text` starts at the character `start` of its document. The first has the `whole`."""

    start: int = 0
    whole: str = ""
    is_last: bool = False


def in_sections(records: Iterable[Record]) -> Iterator[Record]:
    for record in records:
        if len(record.text) <= MAX_WHOLE_CHARS:
            yield record
            continue
        start = 0
        for text in pieces_of(record.text, SECTION_CHARS):
            whole, is_last = "" if start else record.text, start + len(text) == len(record.text)
            yield Section(
                text,
                place=record.place,
                fields=record.fields,
                start=start,
                whole=whole,
                is_last=is_last,
            )
            start += len(text)


def start_of(record: Record) -> int:
    return record.start if isinstance(record, Section) else 0
