"""Tables of any format, as rows whose cells are known by their role."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from ..errors import DataError
from .csv_rows import read_csv_rows
from .header import Columns, Row, find_roles, plain_name
from .streams import Input
from .xlsx_rows import BadCell, is_workbook, read_xlsx_rows


class TableRow(NamedTuple):
    place: str
    cells: dict[str, str]  # by role; a role that the table lacks is absent
    fields: dict[str, str]  # by heading
    headings: dict[str, str]  # by role


Grid = list[Row]  # a header, and the rows under it


def read_table(
    source: Input, columns: Columns, sheet: str | None = None, keep: tuple[str, ...] = ()
) -> Iterator[TableRow | DataError]:
    """Yield the rows that are not empty. Fields are the columns with no role, or one in `keep`."""
    rows: Iterator[Row | DataError]
    workbook = is_workbook(source)
    rows = read_xlsx_rows(source, columns, sheet) if workbook else read_csv_rows(source, columns)
    return grid_rows(rows, columns, source.name, keep, lenient=workbook)


def grid_rows(
    rows: Iterator[Row | DataError],
    columns: Columns,
    name: str,
    keep: tuple[str, ...] = (),
    *,
    lenient: bool,
) -> Iterator[TableRow | DataError]:
    """From the header and the rows under it. lenient: a cell past the header is only a note."""
    first = next(rows)
    assert not isinstance(first, DataError)
    number, header = first
    roles = find_roles(header, columns) or {}
    plain = [plain_name(heading) for heading in header]
    for index in roles.values():
        if plain.count(plain[index]) > 1:
            raise DataError(f"{name}:{number}: two columns are headed {header[index]!r}")
    used = {index for role, index in roles.items() if role not in keep}
    headings = {role: header[index].strip() for role, index in roles.items()}
    others = _field_names(header, used)

    for row in rows:
        if isinstance(row, DataError):
            yield row
            continue
        number, cells = row
        place = f"{name}:{number}"
        if fault := _fault(cells, roles):
            yield DataError(f"{place}: {fault}")
            continue
        if not any(cell.strip() for cell in cells if not isinstance(cell, BadCell)):
            continue
        if _is_repeat(cells, header):
            continue
        if not lenient and any(cell.strip() for cell in cells[len(header) :]):
            yield DataError(
                f"{place}: the row has {len(cells)} cells and the header {len(header)}. "
                "Put a cell that contains the delimiter in quotes"
            )
            continue
        cells += [""] * (len(header) - len(cells))
        fields = {name: str(cells[i]) for name, i in others.items() if plain[i] or cells[i]}
        yield TableRow(
            place, {role: cells[index] for role, index in roles.items()}, fields, headings
        )


def _fault(cells: list[str], roles: dict[str, int]) -> str | None:
    """What is wrong with a cell that is needed. A formula copied below the data does no harm."""
    needed = [cells[index] for index in roles.values() if index < len(cells)]
    faults = [cell.fault for cell in needed if isinstance(cell, BadCell)]
    is_spare = len(faults) < len(roles) and not any(
        cell.strip() for cell in cells if not isinstance(cell, BadCell)
    )
    return faults[0] if faults and not is_spare else None


def _field_names(header: list[str], used: set[int]) -> dict[str, int]:
    names: dict[str, int] = {}
    for index, heading in enumerate(header):
        if index not in used:
            name = heading.strip() or "column"
            names[name if heading.strip() and name not in names else f"{name} {index + 1}"] = index
    return names


def _is_repeat(cells: list[str], header: list[str]) -> bool:
    """Whether this is the header again, as in files that were joined."""
    pairs = zip_longest(cells, header, fillvalue="")
    return len(header) > 1 and all(a.strip("\ufeff ") == b.strip() for a, b in pairs)
