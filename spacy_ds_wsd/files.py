"""Writing files and folders so that a failure leaves the old one whole."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to, with the same suffix. It replaces `path` on success."""
    path = Path(path)
    if _cannot_be_replaced(path):
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(path)
    try:
        draft.touch(exist_ok=False)
        _copy_mode(path, draft)
        yield draft
        _flush(draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: str | Path) -> Iterator[Path]:
    """Yield an empty folder. On success it replaces `path` and everything that was in it."""
    path = Path(path).resolve()
    if path.exists() and not path.is_dir():
        raise NotADirectoryError(f"{path} is a file, and a folder is needed")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft, old = _beside(path), _beside(path)
    try:
        draft.mkdir()
        _copy_mode(path, draft)
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():
                _flush(file)
        if path.exists():
            os.replace(path, old)
        os.replace(draft, path)
    finally:
        if old.exists() and not path.exists():  # stopped between the two renames
            os.replace(old, path)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)


def _cannot_be_replaced(path: Path) -> bool:
    # /dev/stdout resolves to a regular file when the shell redirects it.
    if os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return True
    return path.exists() and not path.is_file()


def _beside(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(6)}.tmp{path.suffix}")


def _copy_mode(path: Path, draft: Path) -> None:
    if path.exists():
        draft.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)


def _flush(path: Path) -> None:
    # Some file systems report a full disk only here.
    if os.access(path, os.W_OK):
        with path.open("rb+") as stream:
            os.fsync(stream.fileno())
