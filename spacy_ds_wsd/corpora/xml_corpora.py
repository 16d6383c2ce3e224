"""Telling the two XML formats apart, and pairing each with its key."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..errors import DataError
from .all_words import read_all_words
from .keys import read_key
from .records import Record
from .senseval import read_instances
from .streams import Input
from .xml_elements import read_units


def read_xml(source: Input, key_path: Path | None) -> Iterator[Record | DataError]:
    units = read_units(source, "instance", "text")
    first = next(units, None)
    lexical_sample = first is not None and first.element.tag == "instance"
    if first is None or not (lexical_sample or first.element.find(".//sentence") is not None):
        raise DataError(
            f"{source.name}:1: expected Senseval XML (<lexelt>, <instance>, <context>) "
            "or all-words XML (<text>, <sentence>, <instance>)"
        )
    key = read_key(key_path, source.encoding, lexelts=lexical_sample) if key_path else None
    read = read_instances if lexical_sample else read_all_words
    marks = answered = 0
    for item in read(chain([first], units), key):
        if isinstance(item, Record):
            marks += len(item.marks)
            answered += sum(bool(mark.labels) for mark in item.marks)
        yield item
    if key_path and marks and not answered:
        raise DataError(f"{key_path}:1: the key answers no instance of {source.name}")
