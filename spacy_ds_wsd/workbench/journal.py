"""The file of answers: JSONL that `train` reads, and that is on disk after every change.

Other programs may edit or replace the file at any time, so it is never held open, and is read
again before each change. Comparing it with the `AnswerLog` shows what such an edit has lost.
"""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from ..corpora.records import Record
from ..errors import ConfigError, DataError
from .answer_log import AnswerLog, Logged
from .durable import append, rewrite
from .entries import Edit, Entry, digest, example_id, line_of, read_line, relabelled

_REPEAT = "+"


class Journal:
    """entries: by id, in the file's order. A repeated example's id has a "+" for each repeat.

    proposals: the lines that a model labelled. They are no entries, and are never changed.
    problems: why each unreadable line is so.
    lost: by id, the edits that would bring the file back to what the log says.
    rescue: the log's path.
    """

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".jsonl":
            raise ConfigError(f"{path}: answers are saved as JSONL. Name a .jsonl file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.entries: dict[str, Entry] = {}
        self.proposals: list[Record] = []
        self.problems: list[str] = []
        self.lost: dict[str, Edit] = {}
        self._parsed: dict[bytes, tuple[Record | DataError, list[str]]] = {}
        with ExitStack() as stack:
            self._claim(stack)
            if not path.exists():
                stack.callback(self._remove_if_empty)
            append(path, b"")  # fails now if answers could not be saved
            self.log = AnswerLog(path)
            self.rescue = self.log.path
            self._take(path.read_bytes())
            if self._is_mostly_unreadable:
                raise DataError(self.problems[0])
            self._cleanup = stack.pop_all()

    @property
    def records(self) -> list[Record]:
        """Those that have entries, in order."""
        by_line = {entry.line: entry.record for entry in self.entries.values()}
        return [replace(one, place=f"{self.path}:{line + 1}") for line, one in by_line.items()]

    @property
    def missing(self) -> list[Edit]:
        """The lost answers that can be put back. Any might be on an unreadable line, so they
        wait until there is none."""
        return [] if self.problems else list(self.lost.values())

    @property
    def _is_mostly_unreadable(self) -> bool:
        """As some other kind of file is, which must be left alone."""
        return len(self.problems) > len(self.entries) + len(self.proposals)

    def refresh(self) -> None:
        """Read the file again, in case something else has changed it."""
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            content = b""
        if content != self._content:
            self._take(content)

    def apply(self, edits: Sequence[Edit]) -> None:
        """Make all the edits or none. Other lines keep their bytes."""
        # An example that the file once held may be on an unreadable line.
        could_repeat = any(edit.before is None and edit.id in self.log.latest for edit in edits)
        if self._is_mostly_unreadable or (self.problems and could_repeat):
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
            kept += b"\n"
        with self.log.adding({edit.id: self._logged(edit) for edit in edits}):
            if lines == self._lines:
                append(self.path, added)
            else:
                rewrite(self.path, kept + added)
        self._take(kept + added)

    def accept_losses(self) -> None:
        """Take the file as it is. The log keeps the earlier answers, but stops offering them."""
        self.log.add({one.id: Logged(one.record, one.mark, one.before) for one in self.missing})
        self._compare()

    def close(self) -> None:
        with self._cleanup, suppress(OSError):
            self.refresh()  # so that the command can warn of what an edit has just lost

    def _logged(self, edit: Edit) -> Logged:
        earlier = self.log.latest.get(edit.id)
        corrected = earlier is not None and (earlier.corrected or earlier.labels != edit.after)
        return Logged(edit.record, edit.mark, edit.after, corrected)

    def _take(self, content: bytes) -> None:
        self._content, self._lines = content, content.splitlines(keepends=True)
        self.digest = digest(content)
        self._parsed = {line: self._parsed.get(line) or _parse(line) for line in self._lines}
        self.entries, self.proposals, self.problems = {}, [], []
        for number, line in enumerate(self._lines):
            record, names = self._parsed[line]
            if isinstance(record, DataError):
                self.problems.append(f"{self.path}:{number + 1}: {record}")
                continue
            if record.labeller:
                self.proposals.append(replace(record, place=f"{self.path}:{number + 1}"))
                continue
            for name, mark in zip(names, record.marks):
                while name in self.entries:
                    name += _REPEAT
                self.entries[name] = Entry(record, mark, number)
        self._compare()

    def _compare(self) -> None:
        """Find what the file has lost, and log what an editor has added or changed in it.

        No old copy can hold another label for an answer that the page never corrected, so a new
        label there was typed on purpose.
        """
        latest, typed = self.log.latest, {}
        self.lost = {
            name: Edit(name, one.record, one.mark, None, one.labels)
            for name, one in latest.items()
            if name not in self.entries and one.labels is not None and not name.endswith(_REPEAT)
        }
        for name, entry in self.entries.items():
            logged, labels = latest.get(name), entry.mark.labels
            if logged and logged.labels == labels:
                continue
            # Taking an answer out again takes its whole line.
            can_revert = logged and (logged.labels is not None or len(entry.record.marks) == 1)
            if logged and logged.corrected and can_revert:
                self.lost[name] = Edit(name, entry.record, entry.mark, labels, logged.labels)
            else:
                typed[name] = Logged(entry.record, entry.mark, labels)
        if not self._is_mostly_unreadable:
            self.log.add(typed)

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


def _parse(line: bytes) -> tuple[Record | DataError, list[str]]:
    record = read_line(line)
    if isinstance(record, DataError):
        return record, []
    return record, [example_id(record.text, mark) for mark in record.marks]
