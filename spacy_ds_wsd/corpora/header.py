"""Finding a table's header row, and the column that plays each role."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..errors import DataError

HEADER_ROWS = 50  # how far down a header is looked for

Row = tuple[int, list[str]]  # a line number, and the cells that start on it


@dataclass(frozen=True)
class Column:
    """A role in a table, with its usual names, best first."""

    names: tuple[str, ...]
    required: bool = False
    option: str = ""  # the command-line option that gives it another name


Columns = Mapping[str, Column]


def find_roles(cells: Sequence[str], columns: Columns) -> dict[str, int] | None:
    """Map each role to its cell's index, or give None if these cells are not the header."""
    names = [plain_name(cell) for cell in cells]
    roles: dict[str, int] = {}
    # A column that the user named is required, and has first pick.
    for role, column in sorted(columns.items(), key=lambda item: len(item[1].names) > 1):
        found = (names.index(name) for name in map(plain_name, column.names) if name in names)
        index = next((index for index in found if index not in roles.values()), None)
        if index is not None:
            roles[role] = index
        elif column.required:
            return None
    return roles


def no_header(name: str, rows: Iterable[Row], columns: Columns) -> DataError:
    """Say what the row that looks most like a header lacks."""

    def lacking(row: Row) -> list[Column]:
        required = (column for column in columns.values() if column.required)
        return [column for column in required if find_roles(row[1], {"": column}) is None]

    filled = [row for row in rows if "".join(row[1]).strip()]
    if not filled:
        return DataError(f"{name}:1: the table is empty")
    row = min(filled, key=lambda row: (len(lacking(row)), row[0]))
    column = (lacking(row) or [column for column in columns.values() if column.required])[0]
    names = " or ".join(f'"{name}"' for name in column.names[:3])
    found = ", ".join(repr(cell[:30]) for cell in row[1][:12])
    advice = f". Name the column with {column.option}" if column.option else ""
    return DataError(f"{name}:{row[0]}: no column is headed {names}; found {found}{advice}")


def plain_name(name: str) -> str:
    name = unicodedata.normalize("NFKD", name[:200]).casefold()
    return re.sub(r"[\s_\-:*\ufeff\u200b\u0300-\u036f]+", "", name)  # the last are accents
