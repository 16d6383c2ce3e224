"""The file of answers: JSONL that `train` reads, and that is on disk after every change."""

import io
import json
import os
import sys
import warnings
from pathlib import Path

from ..corpora.reading import read_labelled
from ..corpora.records import Record
from ..corpora.writing import write_jsonl
from ..errors import ConfigError, WsdWarning


class Journal:
    """Appends one line an answer. `records` holds those that the file had when opened."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl":
            raise ConfigError(f"{path}: answers are saved as JSONL. Name a .jsonl file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self._is_new = False
        existed = path.exists()
        self._file = path.open("a+b", buffering=0)
        try:
            self._claim()
            self._is_new = not existed
            self._mend()
            self.records = list(read_labelled(path)) if self._content().strip() else []
        except BaseException:
            self.close()
            raise

    def append(self, record: Record) -> None:
        line = io.StringIO()
        write_jsonl([record], line)
        self._write(line.getvalue().encode())

    def pop(self) -> None:
        """Remove the last record."""
        self._cut(self._content().rstrip().rfind(b"\n") + 1)

    def close(self) -> None:
        """A run that saved nothing leaves no file behind."""
        unused = self._is_new and not self._file.seek(0, os.SEEK_END)
        self._file.close()
        if unused:
            self.path.unlink(missing_ok=True)

    def _claim(self) -> None:
        """Lock the file, since a second server's undo would remove this one's answers."""
        if sys.platform == "win32":
            return
        import fcntl

        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConfigError(f"{self.path} is in use by another `ds-wsd label`.") from None
        # A new file outlasts a power cut only once its folder is on disk.
        folder = os.open(self.path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def _mend(self) -> None:
        """End the last line, or drop it if it is an answer that a crash cut short."""
        content = self._content()
        last = content.rpartition(b"\n")[2]
        if not last:
            return
        try:
            json.loads(last)
        except ValueError:
            opening = b'{"text": "'
            if last.startswith(opening) or opening.startswith(last):
                self._cut(len(content) - len(last))
                message = f"{self.path}: dropped an unfinished last line."
                warnings.warn(message, WsdWarning, stacklevel=3)
        else:
            self._write(b"\n")

    def _content(self) -> bytes:
        self._file.seek(0)
        return self._file.readall()

    def _write(self, data: bytes) -> None:
        size = self._file.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[self._file.write(data) :]
            os.fsync(self._file.fileno())
        except OSError:
            self._file.truncate(size)  # half a line would spoil the next answer too
            raise

    def _cut(self, size: int) -> None:
        self._file.truncate(size)
        os.fsync(self._file.fileno())
