"""Undo and redo, over the edits of a journal."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import DataError
from .entries import Edit, Given
from .journal import Journal


@dataclass(frozen=True)
class Step:
    """One thing that the user did: an answer, a change, a rename or a restore."""

    kind: str
    edits: Sequence[Edit]
    renamed: tuple[Given, Given] | None = None  # the sense's name, before and after


class Steps:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._resume()

    def do(self, step: Step) -> None:
        """What was undone can still be redone afterwards, unless it is about the same example."""
        self._journal.apply(step.edits)
        self._remember(step)
        if step.renamed:
            self._undone.clear()  # they would bring the old name back

    def forget_done(self) -> None:
        """After an outside edit, undoing them could reverse that edit too."""
        self._done.clear()
        self._journal.log.note(forget=True)

    def to_undo(self) -> Step | None:
        """Past the steps that are known, it is the file's last answer, if that has its own line."""
        if self._done and not all(self._fits(one.reversed()) for one in self._done[-1].edits):
            self._done.clear()  # the file was edited between two runs
        if self._done:
            return self._done[-1]
        name, entry = next(reversed(self._journal.entries.items()), ("", None))
        if entry is None or len(entry.record.marks) > 1:
            return None
        return Step("answer", [Edit(name, entry.record, entry.mark, None, entry.mark.labels)])

    def to_redo(self) -> Step | None:
        while self._undone and not all(map(self._fits, self._undone[-1].edits)):
            self._undone.pop()
        return self._undone[-1] if self._undone else None

    def undo(self) -> Step:
        if (step := self.to_undo()) is None:
            raise DataError("There is nothing to undo.")
        self._journal.apply([edit.reversed() for edit in step.edits])
        del self._done[-1:]
        self._journal.log.note(undo=True)
        self._undone.append(step)
        return step

    def redo(self) -> Step:
        if (step := self.to_redo()) is None:
            raise DataError("There is nothing to redo.")
        self._journal.apply(step.edits)
        self._remember(self._undone.pop())
        return step

    def _remember(self, step: Step) -> None:
        self._done.append(step)
        edits = [(one.id, one.before, one.after) for one in step.edits]
        self._journal.log.note(step=step.kind, edits=edits, renamed=step.renamed)

    def _resume(self) -> None:
        """Take up the steps of earlier runs."""
        latest = self._journal.log.latest
        for note in self._journal.log.notes:
            if "step" in note and all(name in latest for name, *_ in note["edits"]):
                edits = [
                    Edit(name, latest[name].record, latest[name].mark, *map(_given, labels))
                    for name, *labels in note["edits"]
                ]
                renamed = note["renamed"] and tuple(map(tuple, note["renamed"]))
                self._done.append(Step(note["step"], edits, renamed))
            elif "undo" in note:
                del self._done[-1:]
            elif "forget" in note:
                self._done.clear()

    def _fits(self, edit: Edit) -> bool:
        entry = self._journal.entries.get(edit.id)
        return (entry and entry.mark.labels) == edit.before


def _given(labels: list[str] | None) -> Given | None:
    return None if labels is None else tuple(labels)
