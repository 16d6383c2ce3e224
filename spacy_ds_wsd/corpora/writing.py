"""Writing records as JSONL, and rows as CSV, TSV or xlsx."""

import csv
import json
import math
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from ..errors import DataError
from ..outputs import OutputFile, text_output
from .cells import escape_csv, escape_xlsx
from .records import Mark, Record
from .spans import GROUP_FIELDS
from .streams import without_surrogates
from .xlsx_rows import MAX_ROWS

_MAX_CELL = 32_767  # Excel's own limit
_Cell = str | int | float


def write_jsonl(records: Iterable[Record], stream: TextIO) -> None:
    """Write one document a line, with its marks as spans and its other fields."""
    for record in records:
        document: dict[str, Any] = {"text": record.text, "spans": list(map(_span, record.marks))}
        document |= {name: value for name, value in record.fields.items() if name not in document}
        if record.group is not None and not document.keys() & GROUP_FIELDS:
            document["doc"] = record.group
        stream.write(without_surrogates(json.dumps(document, ensure_ascii=False)) + "\n")


def write_table(
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str],
    output: OutputFile | None,
    widths: Sequence[int] = (),
) -> None:
    """Write CSV, TSV or xlsx by the file's suffix, or CSV to standard output.

    widths: of a sheet's first columns, in characters. Their text wraps.
    """
    cells = chain([columns], ([_cell(row.get(column)) for column in columns] for row in rows))
    suffix = output.path.suffix.lower() if output else ""
    if output and suffix == ".xlsx":
        with output.draft() as draft:
            _write_xlsx(cells, draft, str(output.path), widths)
        return
    with text_output(output) as stream:
        writer = csv.writer(stream, delimiter="\t" if suffix in (".tsv", ".tab") else ",")
        for row in cells:
            writer.writerow([escape_csv(cell) if isinstance(cell, str) else cell for cell in row])


def _span(mark: Mark) -> dict[str, Any]:
    label = mark.labels[0] if len(mark.labels) == 1 else list(mark.labels) or None
    optional = {"lemma": mark.lemma, "pos": mark.pos, "id": mark.id}
    span = {"start": mark.start, "end": mark.end, "label": label}
    return span | {name: value for name, value in optional.items() if value}


def _cell(value: Any) -> _Cell:
    if isinstance(value, bool | dict | list | tuple):
        value = json.dumps(value, ensure_ascii=False, default=str)
    # A spreadsheet would round a longer integer.
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 10**15 else str(value)
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return float(value)
    return "" if value is None else without_surrogates(str(value))


def _write_xlsx(
    rows: Iterator[Sequence[_Cell]], path: Path, name: str, widths: Sequence[int]
) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    wrapped = Alignment(wrap_text=True)

    def sheet_cell(column: int, text: _Cell) -> Any:
        if not isinstance(text, str):
            return text
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # openpyxl takes a leading "=" for a formula
        cell.number_format = "@"  # and so does Excel, once the cell is edited
        if column < len(widths):
            cell.alignment = wrapped
        return cell

    try:
        for number, row in enumerate(rows, 1):
            row = [escape_xlsx(cell) if isinstance(cell, str) else cell for cell in row]
            if number > MAX_ROWS or any(len(str(cell)) > _MAX_CELL for cell in row):
                raise DataError(
                    f"{name}:{number}: xlsx holds {MAX_ROWS:,} rows, and {_MAX_CELL:,} "
                    "characters a cell. Write CSV instead"
                )
            sheet.append([sheet_cell(column, cell) for column, cell in enumerate(row)])
    except BaseException:
        sheet.close()
        raise
    book.save(path)
