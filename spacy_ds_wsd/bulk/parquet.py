"""Writing tagged documents as Parquet."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from ..corpora.options import ReadOptions
from ..corpora.records import Record
from .places import Place
from .rows import is_parquet, open_parquet, read_rows

# Of about 20,000 characters each.
BATCHES_PER_ROW_GROUP = 100
SPAN = pa.struct(
    [
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("label", pa.string()),
        ("lemma", pa.string()),
        ("confidence", pa.float64()),
        ("bpa", pa.map_(pa.string(), pa.float64())),
        ("set", pa.list_(pa.string())),
        ("conflict", pa.float64()),
        ("sense_key", pa.string()),
        ("supersense", pa.string()),
        ("reason", pa.string()),
    ]
)
OWN_COLUMNS = {"text": pa.string(), "spans": pa.list_(SPAN)}
# A field takes the first type that holds all its kinds of value. A float would round a "long".
_TYPES = [
    ({"str"}, pa.string()),
    ({"bool"}, pa.bool_()),
    ({"int", "long"}, pa.int64()),
    ({"int", "float"}, pa.float64()),
]


def write_parquet(
    batches: Iterable[list[dict[str, Any]]], path: Path, source: Place, options: ReadOptions
) -> None:
    """Write the tagged documents of `source`, whose other columns keep their types."""
    columns = _columns(source, options)
    as_json = [name for name, kind in columns.items() if kind is None]
    typed = {name: pa.string() if kind is None else kind for name, kind in columns.items()}
    schema = pa.schema(typed | OWN_COLUMNS)

    def table(documents: list[dict[str, Any]]) -> Any:
        for document in documents:
            for name in as_json:
                if document.get(name) is not None:
                    document[name] = json.dumps(document[name], ensure_ascii=False)
        return pa.Table.from_pylist(documents, schema)

    tables = map(table, filter(None, batches))
    with ParquetWriter(path, schema) as writer:
        while group := list(islice(tables, BATCHES_PER_ROW_GROUP)):
            writer.write_table(pa.concat_tables(group))


def _columns(source: Place, options: ReadOptions) -> dict[str, Any]:
    """The types of the columns that are carried over. None means that values are JSON text."""
    if is_parquet(source):
        with open_parquet(source) as file:
            columns = {column.name: column.type for column in file.schema_arrow}
    else:
        # Parquet needs its schema first, and any line may bring a new field.
        kinds: dict[str, set[str]] = defaultdict(set)
        for record in read_rows(source, options):
            for name, value in record.fields.items() if isinstance(record, Record) else ():
                kinds[name].add(_kind(value))
        columns = {name: _column_type(seen) for name, seen in kinds.items()}
    dropped = {options.text_column, *OWN_COLUMNS}
    return {name: kind for name, kind in columns.items() if name not in dropped}


def _kind(value: Any) -> str:
    if type(value) is int and abs(value) > 2**53:
        return "long" if abs(value) < 2**63 else "huge"
    return type(value).__name__


def _column_type(seen: set[str]) -> Any:
    return next((kind for allowed, kind in _TYPES if seen - {"NoneType"} <= allowed), None)
