"""Strict, streaming XML parsing that expands no entities and fetches nothing.

It calls expat itself: ElementTree gives no line numbers, and lxml's are wrong past line 65,535.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import DataError
from . import limits
from .streams import Input

_CHUNK = 1 << 20
# Each <instance> inside a unit gets this attribute, whose name no file can use.
PLACE = " place"


class Unit(NamedTuple):
    """A whole element, where it starts, and the attributes of the element around it."""

    element: Element
    place: str
    parent: dict[str, str]


def read_units(source: Input, *tags: str) -> Iterator[Unit]:
    """Yield each outermost element that has one of these tags. The rest is not kept."""
    parser = _Parser(source.name, tags)
    pending = 0
    for chunk in _chunks(source):
        parser.feed(chunk)
        pending = 0 if parser.ready else pending + len(chunk)
        if pending > limits.MAX_RECORD:
            raise parser.error(f"a record is larger than the limit of {limits.MAX_RECORD:,} bytes")
        while parser.ready:
            yield parser.ready.pop(0)
    parser.feed(b"", final=True)
    yield from parser.ready


def _chunks(source: Input) -> Iterator[bytes | str]:
    if not source.is_utf8:  # the option overrides the file's declaration
        yield from source.strict_lines()
        return
    size = 1 << 14  # few trees alive at once keeps the garbage collector quiet
    while chunk := source.stream.read(size):
        yield chunk
        # Expat rescans an unfinished token from its start, so give long ones long chunks.
        size = 1 << 14 if b"</" in chunk else _CHUNK


class _Parser:
    def __init__(self, name: str, tags: tuple[str, ...]) -> None:
        self.ready: list[Unit] = []
        self._name = name
        self._tags = tags
        self._open: list[dict[str, str]] = [{}]  # the attributes of each open element
        self._unit: Unit | None = None
        self._builder = TreeBuilder()
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.EntityDeclHandler = self._refuse_entity
        self._expat.SkippedEntityHandler = self._refuse_entity
        self._expat.specified_attributes = True
        self._expat.StartElementHandler = self._start
        self._expat.EndElementHandler = self._end

    def feed(self, chunk: bytes | str, final: bool = False) -> None:
        try:
            self._expat.Parse(chunk, final)
        except DataError:
            raise
        except expat.ExpatError as error:
            cause = expat.ErrorString(error.code)
            if "invalid token" in cause:
                cause += ". Write & as &amp; and < as &lt;, or name the encoding with --encoding"
            raise self.error(f"not valid XML: {cause}") from None
        except (LookupError, ValueError) as error:
            raise self.error(f"{error}. Name the encoding with --encoding") from None

    def error(self, cause: str) -> DataError:
        return DataError(f"{self._place()}: {cause}")

    def _place(self) -> str:
        return f"{self._name}:{self._expat.CurrentLineNumber}"

    def _refuse_entity(self, name: str, *_: Any) -> None:
        raise self.error(f"XML entities are not expanded. Replace &{name}; with its text")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if len(self._open) > limits.MAX_NESTING:
            raise self.error(f"XML is nested past the limit of {limits.MAX_NESTING} levels")
        if self._unit:
            if tag == "instance":
                attributes[PLACE] = self._place()
            self._builder.start(tag, attributes)
        elif tag in self._tags:
            self._builder = TreeBuilder()
            self._unit = Unit(self._builder.start(tag, attributes), self._place(), self._open[-1])
            self._expat.CharacterDataHandler = self._builder.data
        self._open.append(attributes)

    def _end(self, tag: str) -> None:
        self._open.pop()
        if self._unit and self._builder.end(tag) is self._unit.element:
            self.ready.append(self._unit)
            self._unit = self._expat.CharacterDataHandler = None
