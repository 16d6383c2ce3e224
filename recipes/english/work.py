"""The work folder. Each result is written whole or not at all, so a run can be resumed."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays
from spacy_ds_wsd.files import atomic_file


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    with atomic_file(path) as draft, draft.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **arrays)


def load_arrays(path: Path) -> Arrays:
    with np.load(path) as stored:
        return dict(stored)


def kept(path: Path, make: Callable[[], Arrays]) -> Arrays:
    """The arrays in a file, which is made first if need be."""
    if not path.exists():
        save_arrays(path, make())
    return load_arrays(path)
