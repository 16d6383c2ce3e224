"""The file of answers: JSONL that `train` reads, and that is on disk after every change.

The file is the only record. It is never held open, and it is read again before each change, so
other programs may edit or replace it at any time.
"""

import json
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

from ..corpora.records import Record
from ..errors import ConfigError, DataError, WsdWarning
from ..files import atomic_file
from .entries import Edit, Entry, digest, example_id, line_of, read_line, relabelled


class Journal:
    """entries: by id, in the file's order. A repeated example's id has a "+" for each repeat.

    missing: entries that an outside edit removed, as an editor does that saves an old copy.
    They are also added to the file `rescue`.
    successors: for an entry whose text an outside edit changed, its earlier id.
    """

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl":
            raise ConfigError(f"{path}: answers are saved as JSONL. Name a .jsonl file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.rescue = path.with_name(f".{path.stem}.removed.jsonl")
        self.entries: dict[str, Entry] = {}
        self.missing: dict[str, Entry] = {}
        self.successors: dict[str, str] = {}
        self._parsed: dict[bytes, tuple[Record | DataError, list[str]]] = {}
        with ExitStack() as stack:
            self._claim(stack)
            if not path.exists():
                stack.callback(self._remove_if_empty)
            _append(path, b"")  # fails now if answers could not be saved
            self._take(path.read_bytes())
            self._drop_unfinished_line()
            if self.problems:
                raise DataError(self.problems[0])
            self._cleanup = stack.pop_all()

    @property
    def records(self) -> list[Record]:
        """Those that have entries, in order."""
        by_line = {entry.line: entry.record for entry in self.entries.values()}
        return [replace(one, place=f"{self.path}:{line + 1}") for line, one in by_line.items()]

    def refresh(self) -> None:
        """Read the file again, in case something else has changed it."""
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            content = b""
        if content == self._content:
            return
        earlier = self.entries
        self._take(content)
        old, new = list(earlier), list(self.entries)
        for kind, first, end, start, stop in SequenceMatcher(None, old, new).get_opcodes():
            if kind == "replace":
                gone = (name for name in old[first:end] if name not in self.entries)
                come = (name for name in new[start:stop] if name not in earlier)
                self.successors |= dict(zip(come, gone))
        kept = {*new, *(self.successors.get(name) for name in new)}
        lost = {name: entry for name, entry in earlier.items() if name not in kept}
        self.missing = {n: one for n, one in (self.missing | lost).items() if n not in kept}
        if lost:
            alone = (replace(entry.record, marks=[entry.mark]) for entry in lost.values())
            _append(self.rescue, b"".join(map(line_of, alone)))

    def apply(self, edits: Sequence[Edit]) -> None:
        """Make all the edits or none. Other lines keep their bytes."""
        if len(self.problems) > len(self.entries):
            raise DataError(f"That was not saved. Mend the file first. {self.problems[0]}")
        lines, added = list(self._lines), b""
        for edit in edits:
            entry = self.entries.get(edit.id)
            if entry is None:
                mark = replace(edit.mark, labels=edit.after or ())
                added += line_of(replace(edit.record, marks=[mark]))
            elif edit.after is None:
                lines[entry.line] = b""
            else:
                lines[entry.line] = relabelled(lines[entry.line], entry.mark, edit.after)
        kept = b"".join(lines)
        if added and kept and not kept.endswith((b"\n", b"\r")):
            added = b"\n" + added
        if kept == self._content:
            _append(self.path, added)
            self._take(kept + added)
        else:
            self._replace(kept + added)
        self.missing = {name: one for name, one in self.missing.items() if name not in self.entries}

    def close(self) -> None:
        with self._cleanup, suppress(OSError):
            self.refresh()  # rescues what an edit has just removed

    def _take(self, content: bytes) -> None:
        self._content, self._lines = content, content.splitlines(keepends=True)
        self.digest = digest(content)
        self._parsed = {line: self._parsed.get(line) or _parse(line) for line in self._lines}
        self.entries, self.problems = {}, []
        for number, line in enumerate(self._lines):
            record, names = self._parsed[line]
            if isinstance(record, DataError):
                self.problems.append(f"{self.path}:{number + 1}: {record}")
                continue
            for name, mark in zip(names, record.marks):
                while name in self.entries:
                    name += "+"
                self.entries[name] = Entry(record, mark, number)

    def _replace(self, content: bytes) -> None:
        with atomic_file(self.path) as draft:
            draft.write_bytes(content)
        _flush_folder(self.path)
        self._take(content)

    def _claim(self, stack: ExitStack) -> None:
        """Two servers could each replace the file at once. The lock is a file of its own, as
        one on the answers would go when an editor replaces them."""
        from filelock import FileLock, Timeout

        real = self.path.resolve()
        path = real.with_name(f".{real.name}.lock")
        try:
            stack.enter_context(FileLock(path, timeout=0))
        except Timeout:
            raise ConfigError(f"{self.path} is in use by another `ds-wsd label`.") from None
        if sys.platform != "win32":  # there, releasing the lock removes it
            stack.callback(path.unlink, missing_ok=True)

    def _remove_if_empty(self) -> None:
        """A run that saved nothing leaves no file behind."""
        if self.path.is_file() and not self.path.stat().st_size:
            self.path.unlink()

    def _drop_unfinished_line(self) -> None:
        """One that a crash cut short. The page never called it saved."""
        last, opening = self._content.rpartition(b"\n")[2], b'{"text": "'
        if not last or b"\r" in last or not (last.startswith(opening) or opening.startswith(last)):
            return
        try:
            json.loads(last)
        except ValueError:
            self._replace(self._content.removesuffix(last))
            warnings.warn(
                f"{self.path}: dropped an unfinished last line.", WsdWarning, stacklevel=3
            )


def _parse(line: bytes) -> tuple[Record | DataError, list[str]]:
    record = read_line(line)
    if isinstance(record, DataError):
        return record, []
    return record, [example_id(record.text, mark) for mark in record.marks]


def _append(path: Path, data: bytes) -> None:
    with path.open("ab", buffering=0) as file:
        size = file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(size)  # half a line would spoil the next answer too
            raise
    if not size:
        _flush_folder(path)


def _flush_folder(path: Path) -> None:
    """A new file outlasts a power cut only once its folder is on disk."""
    if sys.platform != "win32":
        folder = os.open(path.resolve().parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
