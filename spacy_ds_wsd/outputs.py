"""The one rule for what a command may replace.

An input is never replaced. Anything else is replaced only if it is empty, if a receipt proves
that it is our own unchanged output, or if the user gives --overwrite.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from . import receipts
from .errors import ConfigError
from .files import atomic_file, atomic_folder, is_replaceable


class OutputFile:
    """A file to write. It is checked now, before the work, and again just before it is replaced.

    inputs: every file that the command reads, with - for standard input.
    """

    def __init__(self, path: Path, inputs: Iterable[Path] = (), overwrite: bool = False) -> None:
        self.path, self.inputs, self.overwrite = path, list(inputs), overwrite
        self.check()

    def check(self) -> None:
        if self.path.is_dir():
            raise ConfigError(f"{self.path} is a folder, and a file is needed.")
        _refuse_inputs([self.path], self.inputs)
        is_at_risk = is_replaceable(self.path) and self.path.exists() and self.path.stat().st_size
        if is_at_risk and not (self.overwrite or receipts.is_our_file(self.path.resolve())):
            raise ConfigError(
                f"{self.path} would be lost: it has been changed, or there is no record that "
                "ds-wsd wrote it. Name another file, or give --overwrite."
            )

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Yield a path to write to, with the same suffix."""
        with atomic_file(self.path) as draft:
            yield draft
            if draft != self.path:
                self.check()
                receipts.record_file(draft, self.path.resolve())


class OutputFolder:
    """A folder to write, as `OutputFile`. --overwrite keeps the user's entries beside ours."""

    def __init__(self, path: Path, inputs: Iterable[Path] = (), overwrite: bool = False) -> None:
        self.path, self.inputs, self.overwrite = path, list(inputs), overwrite
        self.check()

    def check(self, draft: Path | None = None) -> None:
        if not self.path.exists():
            return
        if not self.path.is_dir():
            raise ConfigError(f"{self.path} is a file, and a folder is needed.")
        _refuse_inputs(self.path.rglob("*"), self.inputs)
        if not self.overwrite and (
            entry := next(receipts.unproven_entries(self.path, draft), None)
        ):
            raise ConfigError(
                f"{entry} has been changed, or there is no record that ds-wsd wrote it, and it "
                "would be lost if the whole folder were replaced. Name a new or empty folder, or "
                "give --overwrite to replace only what this command writes."
            )

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Yield an empty folder to write to."""
        kept: list[str] = []
        with atomic_folder(self.path, kept) as draft:
            yield draft
            self.check(draft)
            kept += receipts.others_in(self.path, draft)
            receipts.record_folder(draft, kept)


@contextmanager
def text_output(output: OutputFile | None) -> Iterator[TextIO]:
    """The file as a text stream, or standard output."""
    if output is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    # Opening /dev/stdout with "w" would empty the file that the shell appends it to.
    with output.draft() as draft, draft.open("a", encoding="utf-8", newline="") as stream:
        yield stream


def _refuse_inputs(replaced: Iterable[Path], inputs: list[Path]) -> None:
    read: set[tuple[int, int] | None] = set(map(_identity, inputs))
    for path in replaced:
        if (identity := _identity(path.absolute())) and identity in read:
            raise ConfigError(f"{path} is also an input, and would be lost. Name another output.")


def _identity(path: Path) -> tuple[int, int] | None:
    """What all names of a file share, through links or in any letter case. None for no file."""
    with suppress(OSError, ValueError, AttributeError):  # standard input may be closed or absent
        found = os.stat(sys.stdin.fileno() if str(path) == "-" else path)
        if stat.S_ISREG(found.st_mode):
            return found.st_dev, found.st_ino
    return None
