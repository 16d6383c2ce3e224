"""Parsing JSON within the limits, from lines or from one array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..errors import DataError
from . import limits
from .streams import Input, without_surrogates

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


def parse_json(text: str) -> Any:
    value, end = _decode(text, _skip(text, 0))
    if text[end:].strip():
        raise DataError("not valid JSON: more follows the first value")
    return value


def json_lines(source: Input) -> Iterator[tuple[str, Any]]:
    """Yield the place of each line that is not blank, with its value or its DataError."""
    for number, line in source.lines():
        place = f"{source.name}:{number}"
        if isinstance(line, DataError):
            yield place, line
        elif line := line.lstrip("\ufeff").strip():  # joined files have a BOM at each seam
            try:
                yield place, parse_json(line)
            except DataError as problem:
                yield place, DataError(f"{place}: {problem}")


def json_items(source: Input) -> Iterator[tuple[str, Any]]:
    """Yield the place and value of each item of an array, or of each value in a series."""
    text = source.read_text(limits.MAX_WHOLE_FILE)
    at = _skip(text, 0)
    in_array = text.startswith("[", at)
    at = _skip(text, at + in_array)
    line, counted = 1, 0
    while text[at : at + 1] != ("]" if in_array else ""):
        line, counted = line + text.count("\n", counted, at), at
        place = f"{source.name}:{line}"
        try:
            value, at = _decode(text, at)
        except DataError as problem:
            line = getattr(problem.__cause__, "lineno", line)
            raise DataError(f"{source.name}:{line}: {problem}") from None
        yield place, value
        at = _skip(text, at)
        if in_array and text.startswith(",", at):
            at = _skip(text, at + 1)
        elif in_array and not text.startswith("]", at):
            raise DataError(f"{place}: not valid JSON: expected , or ] after this item")
    if text[at + 1 :].strip():
        line += text.count("\n", counted, at)
        raise DataError(f"{source.name}:{line}: not valid JSON: more follows the array")


def _skip(text: str, at: int) -> int:
    return _SPACE.match(text, at).end()  # type: ignore[union-attr]


def _decode(text: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise DataError(f"not valid JSON: {error.msg} (column {error.colno})") from error
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise DataError("a number has too many digits") from None
    brackets = text.count("[", start, end) + text.count("{", start, end)
    if brackets > limits.MAX_NESTING or _ESCAPED_SURROGATE.search(text, start, end):
        value = _checked(value, 1)
    return value, end


def _checked(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return without_surrogates(value)
    if not isinstance(value, list | dict):
        return value
    if depth > limits.MAX_NESTING:
        raise _too_deep()
    if isinstance(value, list):
        return [_checked(item, depth + 1) for item in value]
    return {without_surrogates(name): _checked(item, depth + 1) for name, item in value.items()}


def _too_deep() -> DataError:
    return DataError(f"JSON is nested past the limit of {limits.MAX_NESTING} levels")
