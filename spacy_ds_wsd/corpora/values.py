"""Training data given as Python values, in the layouts of its files."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..errors import DataError
from .docbin import record_of
from .options import ReadOptions
from .reading import settled
from .records import Record
from .spans import read_documents


def as_items(data: Any) -> list[Any]:
    """A path, a dict or a Doc is one item."""
    return [data] if isinstance(data, str | Path | Mapping | Doc) else list(data)


def labelled_from(values: Iterable[tuple[str, Any]], options: ReadOptions) -> Iterator[Record]:
    """From each place's Doc, or dict as in JSONL."""
    listed = list(values)
    yield from (record_of(value, place) for place, value in listed if isinstance(value, Doc))
    dicts = ((place, _plain(value)) for place, value in listed if not isinstance(value, Doc))
    for record in settled(read_documents(dicts, options, labelled=True), options):
        if isinstance(record, DataError):
            raise record
        yield record


def texts_from(values: Iterable[Any], options: ReadOptions) -> Iterator[Any]:
    for number, value in enumerate(values, 1):
        if isinstance(value, Mapping) and (name := options.text_column or "text") not in value:
            raise DataError(f'unlabelled item {number}: expected a string in "{name}"')
        yield (
            value[name]
            if isinstance(value, Mapping)
            else value.text
            if isinstance(value, Doc)
            else value
        )


def _plain(value: Any, depth: int = 4) -> Any:
    """Tuples and numpy's values, as data frames hold them, become what JSON would give."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if depth and isinstance(value, Mapping):
        return {key: _plain(one, depth - 1) for key, one in value.items()}
    return (
        [_plain(one, depth - 1) for one in value]
        if depth and isinstance(value, list | tuple)
        else value
    )
