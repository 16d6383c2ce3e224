"""Inventories: a user's terms, with their forms and senses. docs/data.md shows the layouts."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import DataError
from ..lexicon.glossary import Term
from . import limits
from .glossaries import pages, skos
from .glossaries.columns import described, glossary_columns, row_entries, with_long_forms
from .glossaries.entries import Entry, terms_from
from .glossaries.tree import Tree, as_texts, record_grid, unwrapped
from .header import NoHeader, find_roles, no_header
from .json_values import json_lines, parse_json
from .options import ReadOptions
from .streams import Input, open_input
from .tables import Grid, TableRow, grid_rows, read_table
from .yaml_values import parse_yaml

# Up to this many characters, JSON is parsed as YAML, which is slow but keeps lines and spellings.
JSON_WITH_LINES = 200_000
_DEFAULTS = ReadOptions()

Read = tuple[list[Entry], str]  # the entries, and where in the file they were found


def read_inventory(
    inventory: str | Path | Mapping | Sequence,
    options: ReadOptions = _DEFAULTS,
    language: str = "en",
) -> list[Term]:
    """Read a file, or values laid out as in YAML. Terms that were read before stay as they are.

    language: the one to take from a glossary of several.
    """
    if isinstance(inventory, str | Path):
        return read_glossary(Path(inventory), options, language)[0]
    if inventory and all(isinstance(one, Term) for one in inventory):
        return [one for one in inventory if isinstance(one, Term)]
    if not (
        terms := terms_from(
            _values(as_texts(inventory), "inventory", options, language)[0], "inventory"
        )
    ):
        raise DataError("The inventory lists no terms.")
    return terms


def read_glossary(path: Path, options: ReadOptions, language: str) -> tuple[list[Term], str]:
    """A file's terms, and in words, where in it they were found."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    with open_input(path, options.encoding) as source:
        name = source.name
        if suffix in (".yml", ".yaml", ".json"):
            entries, origin = _values(_parsed(source, suffix), name, options, language)
        elif suffix in (".jsonl", ".ndjson"):
            records = [_raised(value) for _, value in json_lines(source)]
            entries, origin = _values(as_texts(records), name, options, language)
        elif suffix in (".md", ".markdown", ".html", ".htm"):
            parse = pages.html_page if "htm" in suffix else pages.markdown_page
            entries, origin = _page(parse(source.read_text(limits.MAX_RECORD), name), name, options)
        elif suffix in skos.FORMATS:
            text = source.read_text(limits.MAX_RECORD)
            entries, origin = list(skos.skos_entries(text, suffix, name, language)), "SKOS concepts"
        else:
            entries, origin = _table(path, source, options)
    if not (terms := terms_from(entries, name)):
        raise DataError(f"{name}:1: the inventory lists no terms")
    return terms, origin


def _raised(value: Any) -> Any:
    if isinstance(value, DataError):
        raise value
    return value


def _parsed(source: Input, suffix: str) -> Any:
    text = source.read_text(limits.MAX_RECORD)
    if suffix == ".json" and len(text) > JSON_WITH_LINES:
        try:
            return as_texts(parse_json(text))
        except DataError as problem:
            raise DataError(f"{source.name}: {problem}") from None
    if text.lstrip().startswith(("{", "[")):
        text = text.replace("\t", " ")  # JSON may be indented with tabs
    return parse_yaml(text, source.name)


def _values(root: Any, name: str, options: ReadOptions, language: str) -> Read:
    root = unwrapped(root)
    if grid := record_grid(root, glossary_columns(options), language):
        return _grids([grid], name, options)
    return list(Tree(root, name).entries()), "its keys and values"


def _rows(rows: Iterable[TableRow | DataError]) -> Read:
    listed = list(rows)
    entries = list(row_entries(listed))
    return entries, next(
        (described(row.headings) for row in listed if isinstance(row, TableRow)), ""
    )


def _table(path: Path, source: Input, options: ReadOptions) -> Read:
    columns = glossary_columns(options)
    try:
        return _rows(read_table(source, columns))
    except NoHeader as lacking:
        if str(path) == "-":
            raise
        try:
            with open_input(path, options.encoding) as again:
                return _rows(read_table(again, with_long_forms(columns)))
        except NoHeader:
            if ".txt" not in path.name.lower():
                raise lacking from None
        with open_input(path, options.encoding) as again:
            if entries := pages.line_entries(again.read_text(limits.MAX_RECORD), source.name):
                return entries, "one term a line"
        raise


def _grids(grids: Sequence[Grid], name: str, options: ReadOptions) -> Read:
    """All those that have a glossary's header, in their first rows."""
    usual = glossary_columns(options)
    for columns in (usual, with_long_forms(usual)):
        rows: list[Any] = []
        for grid in grids:
            headers = (at for at, row in enumerate(grid[:3]) if find_roles(row[1], columns))
            if (first := next(headers, None)) is not None:
                rows += grid_rows(iter(grid[first:]), columns, name, lenient=True)
        if rows:
            return _rows(rows)
    raise no_header(name, [row for grid in grids for row in grid[:1]], usual)


def _page(page: Any, name: str, options: ReadOptions) -> Read:
    defined, grids = list(pages.defined_entries(page, name)), list(pages.grids(page))
    try:
        entries, origin = _grids(grids, name, options)
    except NoHeader:
        if defined:
            return defined, "its definition lists"
        listed = pages.listed_entries(page, name)
        if len(listed) > max(map(len, grids), default=0):
            return listed, "its list items or headings"
        if grids:
            raise
        raise DataError(f"{name}:1: found no table, definition list or list of terms") from None
    return entries + defined, origin + ", and its definition lists" * bool(defined)
