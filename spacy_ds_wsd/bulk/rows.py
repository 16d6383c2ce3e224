"""Reading a bulk run's input, with each bad record kept so that it can be set aside."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..corpora.json_values import parse_json
from ..corpora.options import ReadOptions
from ..corpora.records import Record
from ..corpora.spans import read_documents
from ..corpora.streams import open_input
from ..errors import DataError
from .places import Place

PARQUET_ROWS = 256


@dataclass(frozen=True)
class Rejected:
    """problem: starts with the place. record: the line or row, unless it cannot be decoded."""

    place: str
    problem: str
    record: Any


def is_parquet(path: Place) -> bool:
    return path.name.lower().endswith(".parquet")


def read_rows(path: Place, options: ReadOptions) -> Iterator[Record | Rejected]:
    return _parquet_rows(path, options) if is_parquet(path) else _jsonl_rows(path, options)


def open_parquet(path: Place) -> Any:
    import pyarrow.parquet

    try:
        return pyarrow.parquet.ParquetFile(str(path.path), filesystem=path.system)
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(f"{path}: not a readable Parquet file ({error})") from None


def _jsonl_rows(path: Place, options: ReadOptions) -> Iterator[Record | Rejected]:
    with open_input(path, options.encoding) as source:
        for number, line in source.lines():
            place = f"{source.name}:{number}"
            if isinstance(line, DataError):
                yield Rejected(place, str(line), None)
            elif line := line.lstrip("\ufeff").strip():
                try:
                    (item,) = read_documents([(place, parse_json(line))], options, False)
                except DataError as problem:
                    item = DataError(f"{place}: {problem}")
                yield item if isinstance(item, Record) else Rejected(place, str(item), line)


def _parquet_rows(path: Place, options: ReadOptions) -> Iterator[Record | Rejected]:
    import pyarrow

    name = options.text_column or "text"
    with open_parquet(path) as file:
        if name not in file.schema_arrow.names:
            raise DataError(f'{path}: there is no column "{name}". Name one with --text-column')
        rows = (row for batch in file.iter_batches(PARQUET_ROWS) for row in batch.to_pylist())
        try:
            for number, row in enumerate(rows, 1):
                place = f"{path}:{number}"
                (item,) = read_documents([(place, dict(row))], options, False)
                yield item if isinstance(item, Record) else Rejected(place, str(item), row)
        except (pyarrow.ArrowException, OSError, ValueError) as error:
            raise DataError(f"{path}: the file is damaged: {error}") from None
