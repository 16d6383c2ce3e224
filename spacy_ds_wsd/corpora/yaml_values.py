"""YAML in which every scalar is a string, so that the labels 01, no and null survive."""

from collections.abc import Iterator
from typing import Any

from srsly import ruamel_yaml as yaml

from ..errors import DataError
from . import limits
from .streams import without_surrogates


class Text(str):
    """A scalar that knows its line."""

    line: int


def parse_yaml(text: str, name: str) -> Any:
    """Lists, dicts and `Text`s. An empty file gives None."""
    try:
        events = iter(yaml.parse(text, Loader=yaml.BaseLoader))
        documents = [
            _value(next(events), events, name, 1)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except DataError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line if mark else text.count("\n", 0, getattr(error, "position", 0))
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise DataError(f"{name}:{line + 1}: not valid YAML: {cause}") from None
    documents = [document for document in documents if document]
    if len(documents) > 1:
        raise DataError(f"{name}:1: expected one YAML document. Remove the --- between them")
    return documents[0] if documents else None


def _value(event: Any, events: Iterator[Any], name: str, depth: int) -> Any:
    line = event.start_mark.line + 1
    if isinstance(event, yaml.ScalarEvent):
        # An escaped pair of surrogates is one character, as in JSON.
        joined = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        text = Text(without_surrogates(joined))
        text.line = line
        return text
    if isinstance(event, yaml.AliasEvent):
        raise DataError(f"{name}:{line}: aliases are not expanded. Write out *{event.anchor}")
    if depth > limits.MAX_NESTING:
        raise DataError(f"{name}:{line}: nested past the limit of {limits.MAX_NESTING} levels")
    items = []
    while not isinstance(inner := next(events), yaml.CollectionEndEvent):
        items.append(_value(inner, events, name, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return items
    mapping = {}
    for key, value in zip(items[::2], items[1::2]):
        if not isinstance(key, Text):
            raise DataError(f"{name}:{line}: a key must be plain text")
        if key in mapping:
            raise DataError(f"{name}:{key.line}: {key!r} is given twice")
        mapping[key] = value
    return mapping
