"""The rows of an Excel workbook."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from ..errors import DataError, WsdWarning
from . import limits
from .cells import unescape_xlsx
from .header import HEADER_ROWS, Columns, Row, find_roles, no_header
from .streams import Input, without_surrogates
from .xlsx_layout import read_layout

MAX_ROWS = 1_048_576  # Excel's own limit


class BadCell(str):
    """A cell that holds no usable value. That matters only in a column that is needed."""

    fault: str

    @classmethod
    def of(cls, shown: str, row: int, column: int, fault: str) -> "BadCell":
        from openpyxl.utils import get_column_letter

        cell = cls(shown)
        cell.fault = f"cell {get_column_letter(column)}{row} holds {fault}"
        return cell


def read_xlsx_rows(source: Input, columns: Columns, sheet: str | None) -> Iterator[Row]:
    """Yield the header, then the rows under it, from the first sheet that has the header."""
    with _opened(source) as book:
        yield from _read(source.name, book, columns, sheet)


def is_workbook(source: Input) -> bool:
    return source.name.lower().removesuffix(".gz").endswith((".xlsx", ".xlsm"))


def sheet_tops(source: Input) -> dict[str, set[str]]:
    """Each sheet's cells that could be headings."""
    with _opened(source) as book:
        tops = {s.title: islice(_rows(source.name, s), HEADER_ROWS) for s in book.worksheets}
        return {title: {cell for _, row in top for cell in row} for title, top in tops.items()}


@contextmanager
def _opened(source: Input) -> Iterator[Any]:
    import openpyxl

    data = io.BytesIO(source.read_bytes())
    try:
        _check_size(source.name, data)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not used
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
        yield book
    except (DataError, WsdWarning):
        raise
    except Exception as error:  # openpyxl raises many kinds on a damaged file
        cause = error.__cause__ or error
        raise DataError(f"{source.name}: not a readable xlsx workbook ({cause})") from None


def _check_size(name: str, data: io.BytesIO) -> None:
    # zipfile never gives more than a member's stated size.
    size = sum(member.file_size for member in zipfile.ZipFile(data).infolist())
    if size > limits.MAX_WHOLE_FILE or limits.expands_too_far(len(data.getvalue()), size):
        raise DataError(
            f"{name}: unpacks to more than the limit of {limits.MAX_WHOLE_FILE:,} bytes, or "
            f"{limits.MAX_EXPANSION} times its size. Save it as CSV"
        )


def _read(name: str, book: Any, columns: Columns, wanted: str | None) -> Iterator[Row]:
    if wanted is None:
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    else:
        sheets = [sheet for sheet in book.worksheets if sheet.title.lower() == wanted.lower()]
        if not sheets:
            raise DataError(f"{name}: no sheet is called {wanted!r}; found {book.sheetnames}")
    seen: list[Row] = []
    tables = []
    for sheet in sheets:
        rows = _rows(name, sheet)
        for row in islice(rows, HEADER_ROWS):
            if find_roles(row[1], columns) is not None:
                tables.append((sheet.title, row, rows))
                break
            seen.append(row)
    if not tables:
        raise no_header(name, seen, columns)
    title, header, rows = tables[0]
    if len(tables) > 1:
        others = ", ".join(repr(table[0]) for table in tables[1:])
        message = f"{name}: reading sheet {title!r} and not {others}. Choose one with --sheet"
        warnings.warn(message, WsdWarning, stacklevel=2)
    yield header
    yield from rows


def _rows(name: str, sheet: Any) -> Iterator[Row]:
    """A merged range gives its value to each of its rows, in its first column."""
    with sheet._get_source() as sheet_xml:
        layout = read_layout(sheet_xml)
    merged: dict[int, tuple[int, str]] = {}  # by column, the range's last row and its value
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, cells in enumerate(sheet.iter_rows(), 1):
        if number > MAX_ROWS:
            raise DataError(f"{name}:{number}: past the limit of {MAX_ROWS:,} rows")
        row = [_text(cell) for cell in cells]
        for column in layout.uncomputed.get(number, ()):
            fault = "a formula with no value. Open the workbook in a spreadsheet, and save it"
            _put(row, column, BadCell.of("", number, column, fault))
        merged = {column: one for column, one in merged.items() if one[0] >= number}
        if any(row):
            for column, (_, value) in merged.items():
                _put(row, column, value)
        for column, last in layout.merges.get(number, ()):
            merged[column] = last, row[column - 1] if column <= len(row) else ""
        yield number, row


def _put(row: list[str], column: int, value: str) -> None:
    row += [""] * (column - len(row))
    row[column - 1] = value


def _text(cell: Any) -> str:
    """The cell as its author saw it."""
    value = cell.value
    if value is None:
        return ""
    if cell.data_type == "e":
        return BadCell.of(value, cell.row, cell.column, f"the error {value}")
    if isinstance(value, str):
        return without_surrogates(unescape_xlsx(value))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        zeros = re.fullmatch("0*", cell.number_format or "")  # the format 00 shows 1 as 01
        return str(int(value)).zfill(zeros.end() if zeros else 0)
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
