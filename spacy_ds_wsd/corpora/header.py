"""Finding a table's header row, and the column that plays each role."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import DataError

HEADER_ROWS = 50  # how far down a header is looked for

_BETWEEN_NAMES = re.compile(r"[/,&()]|\b(?:or|and)\b")

Row = tuple[int, list[str]]  # a line number, and the cells that start on it


@dataclass(frozen=True)
class Column:
    """A role in a table, with its usual names, best first."""

    names: tuple[str, ...]
    required: bool = False
    option: str = ""  # the command-line option that gives it another name
    unless: tuple[str, ...] = ()  # roles that can take its place
    compound: bool = False  # whether a heading may hold its name, as "Acronym/Short form" does


class NoHeader(DataError):
    """No row has the headings that are needed."""


Columns = Mapping[str, Column]


def find_roles(cells: Sequence[str], columns: Columns) -> dict[str, int] | None:
    """Map each role to its cell's index, or give None if these cells are not the header."""
    names = [plain_name(cell) for cell in cells]
    parts = [set(map(plain_name, _BETWEEN_NAMES.split(cell[:200]))) for cell in cells]
    roles: dict[str, int] = {}
    # A column that the user named is required, and has first pick.
    ranked = sorted(columns.items(), key=lambda item: len(item[1].names) > 1)
    for loosely in (False, True):
        for role, column in ranked:
            wanted = map(plain_name, column.names) if column.compound or not loosely else ()
            for name in wanted:
                found = (
                    at
                    for at, one in enumerate(names)
                    if name == one or (loosely and name in parts[at])
                )
                if role not in roles and (free := [at for at in found if at not in roles.values()]):
                    roles[role] = free[0]
    needed = ({role, *column.unless} for role, column in ranked if column.required)
    return roles if all(one & roles.keys() for one in needed) else None


def no_header(name: str, rows: Iterable[Row], columns: Columns) -> NoHeader:
    """Say what the row that looks most like a header lacks."""

    def lacking(row: Row) -> list[Column]:
        optional = {role: replace(column, required=False) for role, column in columns.items()}
        found = (find_roles(row[1], optional) or {}).keys()
        required = ((role, column) for role, column in columns.items() if column.required)
        return [column for role, column in required if not found & {role, *column.unless}]

    filled = [row for row in rows if "".join(row[1]).strip()]
    if not filled:
        return NoHeader(f"{name}:1: the table is empty")
    row = min(filled, key=lambda row: (len(lacking(row)), row[0]))
    absent = lacking(row) or [column for column in columns.values() if column.required]
    column, options = absent[0], ", and with ".join(one.option for one in absent if one.option)
    names = " or ".join(f'"{name}"' for name in column.names[:3])
    found = ", ".join(repr(cell[:30]) for cell in row[1][:12])
    advice = f". Name the column with {options}" if options else ""
    return NoHeader(f"{name}:{row[0]}: no column is headed {names}; found {found}{advice}")


def plain_name(name: str) -> str:
    name = unicodedata.normalize("NFKD", name[:200]).casefold()
    return re.sub(r"[\s_\-:*.\ufeff\u200b\u0300-\u036f]+", "", name)  # the last are accents
