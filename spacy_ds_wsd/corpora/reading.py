"""Reading any supported file or folder as a stream of records."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import DataError, WsdWarning
from . import limits, webanno
from .brat import read_brat, text_path
from .csv_rows import top_cells
from .docbin import read_docbin
from .json_values import json_items, json_lines, parse_json
from .keys import find_key
from .options import ReadOptions
from .records import Record
from .regions import Task, task_records
from .spans import field_names, read_documents
from .streams import Input, open_input, without_surrogates
from .table_records import read_table_records
from .xlsx_rows import is_workbook, sheet_tops
from .xml_corpora import read_xml

__all__ = ["ReadOptions", "read_labelled", "read_texts"]

OnProblem = Callable[[DataError], None] | None
_Item = Record | Task | DataError

_DEFAULTS = ReadOptions()
_FORMATS = {
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv", ".tab", ".xlsx", ".xlsm"), "table"),
    **dict.fromkeys((".xml", ".pos"), "xml"),
    **dict.fromkeys((".txt", ".text", ".md"), "text"),
    **dict.fromkeys((".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".zip"), "foreign"),
    **dict.fromkeys((".parquet", ".rtf", ".odt", ".bz2", ".xz", ".zst"), "foreign"),
    ".json": "json",
    ".ann": "brat",
    ".spacy": "docbin",
}
_XML_START = re.compile(r"<(\?xml|!DOCTYPE corpus|corpus|lexelt)\b")
_COMPANION = re.compile(
    r"(readme|licen[cs]e)(\..*)?|.*\.(key|key\.txt|dtd|sensemap)(\.gz)?"
    r"|(annotation|visual|tools|kb_shortcuts)\.conf",
    re.IGNORECASE,
)


class NoLabels(WsdWarning):
    """Files that were read as labelled data have no label."""

    def __init__(self, files: Sequence[str]) -> None:
        super().__init__(
            f"{_some(files)}: found no labels, so nothing there is used. Labels are read from "
            "spans with offsets, or from a table's label column."
        )
        self.files = files


def read_labelled(
    path: str | Path, options: ReadOptions = _DEFAULTS, on_problem: OnProblem = None
) -> Iterator[Record]:
    """Read documents with their marked targets, from a file, a folder or "-".

    A bad record goes to `on_problem` and is skipped, or is raised if there is no such
    function. A file that cannot be read any further is always raised.
    """
    return _sift(_read(Path(path), options, labelled=True), on_problem)


def read_texts(
    path: str | Path, options: ReadOptions = _DEFAULTS, on_problem: OnProblem = None
) -> Iterator[Record]:
    """Read documents to tag. A text file holds one a line, or just one if found in a folder.

    Only XML, brat and .spacy records have marks. Problems are handled as in `read_labelled`.
    """
    return _sift(_read(Path(path), options, labelled=False), on_problem)


def files_read(path: Path, options: ReadOptions, labelled: bool) -> Iterator[Path]:
    """The files that reading this file or folder uses, with their keys and brat's texts."""
    is_folder = str(path) != "-" and os.path.isdir(path)
    for file in _files_in(path) if is_folder else [path]:
        kind = _FORMATS.get(_suffix(file))
        if is_folder and kind is None and _suffix(file):
            with open_input(file, options.encoding) as source:
                if (kind := _format(file, source, options)) is None:
                    continue
        yield file
        if kind == "brat":
            yield text_path(file)
        elif labelled and kind in ("xml", None) and (key := find_key(file)):
            yield key
    if options.key:
        yield options.key


def headings(path: Path, options: ReadOptions) -> tuple[set[str], set[str]]:
    """The names that options could refer to in a file or folder: of columns, and of sheets."""
    columns: set[str] = set()
    sheets: set[str] = set()
    for file in _files_in(path) if os.path.isdir(path) else [path]:
        with open_input(file, options.encoding) as source:
            kind = _format(file, source, options)
            if kind in ("jsonl", "json"):
                _, first = next(_json_values(source, kind), ("", None))
                columns |= field_names(first, options)
            elif is_workbook(source):
                for sheet, cells in sheet_tops(source).items():
                    sheets.add(sheet)
                    columns |= cells
            elif kind == "table" or (kind in ("text", None) and file == path):
                columns |= top_cells(source)
    return columns, sheets


def _sift(items: Iterable[Record | DataError], on_problem: OnProblem) -> Iterator[Record]:
    for item in items:
        if isinstance(item, Record):
            yield item
        elif on_problem is None:
            raise item
        else:
            on_problem(item)


def _read(path: Path, options: ReadOptions, labelled: bool) -> Iterator[Record | DataError]:
    is_folder = str(path) != "-" and os.path.isdir(path)
    barren: list[str] = []
    yield from (_read_folder if is_folder else _read_alone)(path, options, labelled, barren)
    if labelled and barren:
        warnings.warn(NoLabels(barren), stacklevel=2)


def _read_alone(
    path: Path, options: ReadOptions, labelled: bool, barren: list[str]
) -> Iterator[Record | DataError]:
    with open_input(path, options.encoding) as source:
        kind = _format(path, source, options)
        if kind in ("text", None) and (labelled or options.text_column):
            kind = "table"  # spreadsheets save tab-separated files as .txt
        items = settled(_read_file(path, source, kind, options, labelled), options)
        yield from _noting_barren(items, source.name, barren)


def settled(items: Iterable[_Item], options: ReadOptions) -> Iterator[Record | DataError]:
    """Tasks wait until the last has been read. Records and problems pass at once."""
    tasks = []
    for item in items:
        if isinstance(item, Task):
            tasks.append(item)
        else:
            yield item
    yield from task_records(tasks, options.label_column)


def _noting_barren(
    items: Iterable[Record | DataError], name: str, barren: list[str]
) -> Iterator[Record | DataError]:
    """Add `name` to `barren` if the items have no label, and no problem that would say why."""
    explained = False
    for item in items:
        explained = explained or isinstance(item, DataError) or any(m.labels for m in item.marks)
        yield item
    if not explained:
        barren.append(name)


def _read_file(
    path: Path, source: Input, kind: str | None, options: ReadOptions, labelled: bool
) -> Iterator[_Item]:
    if kind == "brat":
        return read_brat(path, options.encoding)
    if kind == "foreign":
        raise DataError(f"{source.name}: this format is not read. Save it as xlsx, CSV or text")
    if kind == "xml":
        return read_xml(source, (options.key or find_key(path)) if labelled else None)
    if kind in ("jsonl", "json"):
        return read_documents(_json_values(source, kind), options, labelled)
    if kind == "webanno":
        return webanno.read_webanno(source, options.label_column)
    if kind == "docbin":
        return read_docbin(source)
    if kind == "table":
        return read_table_records(source, options, labelled)
    return _read_lines(source)


def _json_values(source: Input, kind: str) -> Iterator[tuple[str, Any]]:
    return json_lines(source) if kind == "jsonl" else json_items(source)


def _read_lines(source: Input) -> Iterator[Record | DataError]:
    for number, line in source.lines():
        if isinstance(line, DataError):
            yield line
        else:
            yield Record(line.rstrip("\r\n"), place=f"{source.name}:{number}")


def _read_folder(
    folder: Path, options: ReadOptions, labelled: bool, barren: list[str]
) -> Iterator[Record | DataError]:
    files = list(_files_in(folder))
    # brat has two files a document, and a folder of them is one project.
    brat = [path for path in files if _FORMATS.get(_suffix(path)) == "brat"]
    paired = {*brat, *(map(text_path, brat) if labelled else ())}
    skipped = []
    found = labelled and bool(brat)
    if found:
        tasks = (item for path in brat for item in read_brat(path, options.encoding))
        yield from _noting_barren(settled(tasks, options), str(folder / "*.ann"), barren)
    for path in (path for path in files if path not in paired):
        name = without_surrogates(path.relative_to(folder).as_posix())
        with open_input(path, options.encoding) as source:
            kind = _format(path, source, options) or (None if _suffix(path) else "text")
            if kind in (None, "foreign") or (kind == "text" and labelled):
                skipped.append(name)
                continue
            found = True
            if kind == "text":
                yield _whole_text(source, name)
            else:
                items = settled(_read_file(path, source, kind, options, labelled), options)
                yield from _noting_barren(items, source.name, barren)
    if not found:
        wanted = "JSONL, CSV, TSV, xlsx, XML, .spacy or " + (".ann" if labelled else ".txt")
        raise DataError(f"{folder}: the folder has no file to read ({wanted})")
    if skipped:
        message = f"{folder}: skipped {len(skipped)} file(s) in other formats: {_some(skipped)}"
        warnings.warn(message, WsdWarning, stacklevel=2)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")


def _whole_text(source: Input, name: str) -> Record | DataError:
    try:
        text = source.read_text(limits.MAX_RECORD)
    except DataError as problem:
        return problem
    return Record(text, place=f"{source.name}:1", group=name, fields={"file": name})


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        # "~$" starts the lock file of an open workbook.
        hidden = any(p.startswith((".", "~$", "__MACOSX")) for p in path.relative_to(folder).parts)
        if not hidden and path.is_file() and not _COMPANION.fullmatch(path.name):
            yield path


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _format(path: Path, source: Input, options: ReadOptions) -> str | None:
    """The format by the file's suffix or, failing that, by its first line."""
    kind = _FORMATS.get(_suffix(path))
    if _suffix(path) in (".tsv", "") and source.first_line().startswith(webanno.HEADER):
        return "webanno"
    if kind not in (None, "json", "jsonl"):
        return kind
    line = source.first_line()
    if kind and re.match(r"\[\s*($|\{|\])|\{$", line):
        return "json"
    if _is_document(line, options):
        return "jsonl"
    return kind or ("xml" if _XML_START.match(line) else None)


def _is_document(line: str, options: ReadOptions) -> bool:
    try:
        return line.startswith("{") and (options.text_column or "text") in parse_json(line)
    except DataError:
        return False
