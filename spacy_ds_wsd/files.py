"""Writing files and folders so that a failure leaves the old one whole."""

import os
import re
import secrets
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

_DRAFT = re.compile(r"\.[0-9a-f]{12}\.tmp(\.[^.]*)?")
# Another process holds the lock, or the file system has no locks.
_NOT_LOCKED = OSError, NotImplementedError
# Also as `Path` spells it, with one slash. A drive has one letter.
_URI = re.compile(r"[a-z][a-z0-9+.-]+:[/\\]", re.IGNORECASE)


def is_uri(name: str | Path) -> bool:
    return bool(_URI.match(str(name)))


def is_replaceable(path: Path) -> bool:
    """Devices and pipes are written to in place."""
    # /dev/stdout resolves to a regular file when the shell redirects it.
    if os.path.abspath(path).startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return False
    return path.is_file() or not path.exists()


@contextmanager
def atomic_file(path: str | Path) -> Iterator[Path]:
    """Yield a path to write to, with the same suffix. It replaces `path` on success."""
    path = Path(path)
    if not is_replaceable(path):
        yield path
        return
    suffix, path = path.suffix, path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with _draft_of(path, Path.touch, suffix) as draft:
        yield draft
        _flush(draft)
        os.replace(draft, path)


@contextmanager
def atomic_folder(path: str | Path, kept: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder. On success it replaces `path`, but for the entries named in `kept`."""
    path = Path(path).resolve()
    if path.exists() and not path.is_dir():
        raise NotADirectoryError(f"{path} is a file, and a folder is needed")
    path.parent.mkdir(parents=True, exist_ok=True)
    with _draft_of(path, Path.mkdir) as draft:
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():
                _flush(file)
        # No later run clears this name, since a kill between the renames leaves the only copy.
        old = draft.with_name(f"{draft.name}.old.previous")
        try:
            if path.exists():
                os.replace(path, old)
            os.replace(draft, path)
        finally:
            if old.exists() and not path.exists():  # stopped between the two renames
                os.replace(old, path)
            for name in kept if old.exists() else ():
                os.replace(old / name, path / name)
            _remove(old)


@contextmanager
def _draft_of(path: Path, make: Callable[[Path], None], suffix: str = "") -> Iterator[Path]:
    """A draft stays locked while its process lives, which tells it from one that a kill left."""
    _clear_drafts(path.parent)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp{suffix}")
    lock = _lock_of(draft)
    try:
        with suppress(*_NOT_LOCKED):
            lock.acquire()
        make(draft)
        _copy_mode(path, draft)
        yield draft
    finally:
        _discard(draft, lock)


@lru_cache(maxsize=1024)
def _clear_drafts(folder: Path) -> None:
    """Once in a process for each folder, which may hold very many files."""
    for draft in folder.glob(".*.tmp*"):
        if _DRAFT.fullmatch(draft.name):
            with suppress(*_NOT_LOCKED):
                (lock := _lock_of(draft)).acquire()
                _discard(draft, lock)


def _lock_of(draft: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(draft.with_name(f"{draft.name}.draft.lock"), timeout=0)


def _discard(draft: Path, lock: "BaseFileLock") -> None:
    _remove(draft)
    lock.release()
    with suppress(OSError):
        os.unlink(lock.lock_file)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _copy_mode(path: Path, draft: Path) -> None:
    if path.exists():
        draft.chmod(stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR)


def _flush(path: Path) -> None:
    # Some file systems report a full disk only here.
    if os.access(path, os.W_OK):
        with path.open("rb+") as stream:
            os.fsync(stream.fileno())
