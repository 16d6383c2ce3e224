"""Strict, streaming XML parsing that expands no entities and fetches nothing."""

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
        self._around: list[dict[str, str]] = [{}]
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.EntityDeclHandler = self._refuse_entity
        self._expat.SkippedEntityHandler = self._refuse_entity
        self._expat.specified_attributes = True
        self._watch()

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
        return DataError(f"{self._name}:{self._expat.CurrentLineNumber}: {cause}")

    def _refuse_entity(self, name: str, *_: Any) -> None:
        raise self.error(f"XML entities are not expanded. Replace &{name}; with its text")

    def _too_deep(self) -> DataError:
        return self.error(f"XML is nested past the limit of {limits.MAX_NESTING} levels")

    def _watch(self) -> None:
        self._expat.StartElementHandler = self._start_outside
        self._expat.EndElementHandler = lambda _: self._around.pop()
        self._expat.CharacterDataHandler = None

    def _start_outside(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in self._tags:
            self._build(tag, attributes)
            return
        self._around.append(attributes)
        if len(self._around) > limits.MAX_NESTING:
            raise self._too_deep()

    def _build(self, tag: str, attributes: dict[str, str]) -> None:
        # Closures, since these run for every word of a corpus.
        builder = TreeBuilder()
        place = f"{self._name}:{self._expat.CurrentLineNumber}"
        unit = Unit(builder.start(tag, attributes), place, self._around[-1])
        open_element, close_element = builder.start, builder.end
        room = limits.MAX_NESTING - len(self._around)
        depth = 0

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            depth += 1
            if depth > room:
                raise self._too_deep()
            if tag == "instance":
                attributes[PLACE] = f"{self._name}:{self._expat.CurrentLineNumber}"
            open_element(tag, attributes)

        def end(tag: str) -> None:
            nonlocal depth
            depth -= 1
            close_element(tag)
            if depth < 0:
                self.ready.append(unit)
                self._watch()

        self._expat.StartElementHandler = start
        self._expat.EndElementHandler = end
        self._expat.CharacterDataHandler = builder.data
