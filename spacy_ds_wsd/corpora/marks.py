"""Checks that marks pass, whatever format they came from."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ..errors import DataError
from .records import Mark


def whole_number(span: dict[str, Any], name: str) -> int:
    value = span.get(name)
    if isinstance(value, float) and value.is_integer():  # as data frames write them
        return int(value)
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    if type(value) is not int:
        raise DataError(f'a span needs a whole number in "{name}", and has {value!r:.40}')
    return value


def optional_string(value: Any, name: str) -> str | None:
    if value is None or isinstance(value, str):
        return value if value and not value.isspace() else None
    if type(value) is not int:
        raise DataError(f'a span\'s "{name}" must be a string, and is {value!r:.40}')
    return str(value)


def label_names(values: Iterable[Any]) -> tuple[str, ...]:
    """Each once, and without the empty ones."""
    return tuple(dict.fromkeys(filter(None, (optional_string(one, "label") for one in values))))


def check_offsets(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets without the spaces that a mouse selection picks up."""
    if not 0 <= start < end <= len(text):
        raise DataError(f"offsets {start}-{end} are not a span of this {len(text)}-character text")
    target = text[start:end]
    if target.isspace():
        raise DataError(f"offsets {start}-{end} cover only white space")
    return end - len(target.lstrip()), start + len(target.rstrip())


def merge_marks(marks: Iterable[Mark]) -> list[Mark]:
    """Sort marks, and make one of those that share their offsets."""
    merged: dict[tuple[int, int], Mark] = {}
    for mark in marks:
        if other := merged.get((mark.start, mark.end)):
            mark = replace(
                other,
                labels=tuple(dict.fromkeys(other.labels + mark.labels)),
                lemma=other.lemma or mark.lemma,
                pos=other.pos or mark.pos,
                id=other.id or mark.id,
            )
        merged[mark.start, mark.end] = mark
    return [merged[offsets] for offsets in sorted(merged)]
