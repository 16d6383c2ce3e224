"""The rows of a CSV or TSV file."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

from ..errors import DataError
from . import limits
from .cells import unescape_csv
from .header import HEADER_ROWS, Columns, Row, find_roles, no_header
from .streams import Input

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_Line = tuple[int, str | DataError]


def read_csv_rows(source: Input, columns: Columns) -> Iterator[Row | DataError]:
    """Yield the header, then the rows under it. The delimiter is the one that the header uses."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD))
    lines = source.lines()
    seen: list[Row] = []
    for number, line in islice(lines, HEADER_ROWS):
        if isinstance(line, DataError):
            raise line
        splits = {delimiter: _split(line, delimiter) for delimiter in _DELIMITERS}
        ranked = sorted(splits, key=lambda delimiter: -len(splits[delimiter]))
        for delimiter in ranked:
            if find_roles(cells := splits[delimiter], columns) is not None:
                yield number, [unescape_csv(cell) for cell in cells]
                # Offsets count a text's leading spaces, unless the file pads every cell.
                padded = len(cells) > 1 and line.count(delimiter + " ") >= len(cells) - 1
                delimiter = delimiter if len(cells) > 1 else _NO_DELIMITER
                yield from _rows(source.name, lines, delimiter, padded, len(cells))
                return
        seen.append((number, splits[ranked[0]]))
    raise no_header(source.name, seen, columns)


def top_cells(source: Input) -> set[str]:
    """Every cell that could be a heading, under any delimiter."""
    lines = (line for _, line in islice(source.lines(), HEADER_ROWS) if isinstance(line, str))
    return {cell for line in lines for mark in _DELIMITERS for cell in _split(line, mark)}


def _split(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _rows(
    name: str, lines: Iterator[_Line], delimiter: str, padded: bool, width: int
) -> Iterator[Row | DataError]:
    taken: list[tuple[int, str]] = []  # the lines of the row being parsed
    again: list[_Line] = []

    def feed() -> Iterator[str]:
        size = 0
        for number, line in chain([again.pop()] if again else [], lines):
            if isinstance(line, DataError):
                raise line
            size = len(line) + (size if taken else 0)
            taken.append((number, line))
            if size > limits.MAX_RECORD:
                raise DataError(
                    f"{name}:{taken[0][0]}: the row is longer than the limit of "
                    f"{limits.MAX_RECORD:,} characters. Is a quote left open?"
                )
            yield line

    reader = None
    while True:
        reader = reader or csv.reader(
            feed(), delimiter=delimiter, skipinitialspace=padded, strict=True
        )
        taken.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            reader = None
            if delimiter not in ("\t", _NO_DELIMITER):
                through = f" (through line {taken[-1][0]})" if len(taken) > 1 else ""
                yield DataError(
                    f"{name}:{taken[0][0]}: a quote is out of place{through}: {error}. Put a "
                    'cell that has a quote in quotes, and write the inner one as ""'
                )
                continue
            if len(taken) > 1:
                again.append(taken.pop())
        else:
            if cells is None:
                return
            if not _are_whole_rows(taken, delimiter, width):
                yield taken[0][0], [unescape_csv(cell) for cell in cells]
                continue
        # Many programs write TSV with no quoting, so that a quote is only a character.
        for number, line in taken:
            yield number, line.rstrip("\r\n").split(delimiter)


def _are_whole_rows(lines: list[tuple[int, str]], delimiter: str, width: int) -> bool:
    """Whether what parsed as one quoted cell is a quotation that runs over rows of a TSV."""
    return (
        delimiter == "\t"
        and len(lines) > 1
        and all(line.count("\t") == width - 1 for _, line in lines)
        and len({line.endswith("\r\n") for _, line in lines}) == 1
    )
