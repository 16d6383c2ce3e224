"""Writes that are on disk when they return."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..files import atomic_file


@contextmanager
def appending(path: Path, lines: bytes) -> Iterator[None]:
    """Add lines to a file. They are taken out again if writing them, or the block, fails."""
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(size - 1, 0))
        if lines and file.read(1) not in (b"", b"\n", b"\r"):
            lines = b"\n" + lines
        try:
            while lines:
                lines = lines[file.write(lines) :]
            os.fsync(file.fileno())
            if not size:
                _flush_folder(path)
            yield
        except OSError:
            file.truncate(size)
            raise


def append(path: Path, lines: bytes) -> None:
    with appending(path, lines):
        pass


def rewrite(path: Path, content: bytes) -> None:
    with atomic_file(path) as draft:
        draft.write_bytes(content)
    _flush_folder(path)


def _flush_folder(path: Path) -> None:
    """A new file outlasts a power cut only once its folder is on disk."""
    if sys.platform != "win32":
        folder = os.open(path.resolve().parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
