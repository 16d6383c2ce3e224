"""Training from Python in one call."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language

from .corpora.inventory import read_inventory
from .corpora.reading import ReadOptions, read_labelled, read_texts
from .corpora.records import Record
from .errors import DataError, WsdWarning
from .pipeline.loading import BLANK_ENGLISH, component_of, new_pipeline


def train(
    data: str | Path | Sequence[str | Path] = (),
    *,
    config: str | Path | Mapping[str, Any] = "default",
    base: str | Path = BLANK_ENGLISH,
    unlabelled: str | Path | Iterable[str] | None = None,
    inventory: str | Path | None = None,
    options: ReadOptions | None = None,
    **settings: Any,
) -> Language:
    """Return the `base` pipeline with a component trained on files of labelled data.

    unlabelled: a file or folder of raw text, or the texts themselves.
    inventory: a file that lists terms and senses.
    settings: the component's, which override those of `config`.
    """
    options = options or ReadOptions()
    nlp = new_pipeline(base, config, **settings)
    paths = [data] if isinstance(data, str | Path) else data
    shared = bool(paths) and isinstance(unlabelled, str | Path)
    records = [record for path in paths for record in _read(read_labelled, path, options, shared)]
    if skipped := [r.place for r in records for mark in r.marks if not mark.labels]:
        message = (
            f"{len(skipped)} marked target(s) have no label yet. The first is at {skipped[0]}."
        )
        warnings.warn(message, WsdWarning, stacklevel=2)
    if isinstance(unlabelled, str | Path):
        unlabelled = [record.text for record in _read(read_texts, unlabelled, options, shared)]
    terms = () if inventory is None else read_inventory(inventory, options.encoding)
    component_of(nlp).fit(records, nlp=nlp, unlabelled=unlabelled, terms=terms)
    return nlp


def _read(
    reader: Callable[..., Iterable[Record]], path: str | Path, options: ReadOptions, shared: bool
) -> list[Record]:
    """Where labels and raw text share the options, a column may be named for just one of them."""
    unnamed = replace(options, text_column=None, group_column=None, sheet=None)
    try:
        return list(reader(path, options))
    except DataError as error:
        if shared and unnamed != options and str(path) != "-":
            with suppress(DataError):
                return list(reader(path, unnamed))
        raise error
