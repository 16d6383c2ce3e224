"""A person's run of answers: what they can do, and which example comes next."""

from collections import defaultdict
from functools import cached_property
from itertools import chain, islice

from ..corpora.records import Mark, Record
from ..errors import DataError, WsdError
from ..evidence.masses import IGNORANCE
from .advisor import Advisor
from .entries import Edit, Given, example_id, surroundings_id
from .journal import Journal
from .pool import Labels
from .refitting import Refitter
from .senses import Senses
from .steps import Step, Steps


class OutOfStep(WsdError):
    """A request is about a state that has passed, as from a second tab."""


class Labelling:
    """For one thread at a time. Each action returns once it is on disk.

    labels: those so far, in order. The journal's entries are the last of them.

    proposed: by row, the labels that a model gave. They train the model until a person answers.
    focus: the one term that is asked about, if any. reviewing: whether the proposed rows are.
    """

    def __init__(self, advisor: Advisor, labels: Labels, journal: Journal) -> None:
        self.advisor, self.pool, self.journal = advisor, advisor.pool, journal
        self.steps = Steps(journal)
        rows, others = list(labels), len(labels) - len(journal.entries)
        self._elsewhere = {row: labels[row] for row in rows[:others]}
        by_model = [row for row in self._elsewhere if self.pool.rows.records[row].labeller]
        self.proposed = {row: given for row in by_model if (given := self._elsewhere.pop(row))}
        self.focus: str | None = None
        self.reviewing = False
        self._rows: dict[str, int | None] = dict(zip(journal.entries, rows[others:]))
        fixed = (self._elsewhere | self.proposed).items()
        by_term = ((self.pool.lemma(row), given) for row, given in fixed)
        self.senses = Senses(advisor.trainer.terms, by_term, journal.log)
        self._read_journal()
        self.refitter = Refitter(advisor, self._settled)
        self._undone_rows: list[int] = []  # they come first, the latest one before the others
        self._spare_rows: list[int] = []
        self.current: int | None = self._next_row()

    def refresh(self) -> None:
        """Take in what other programs have done to the file. Call it before each action."""
        earlier = self.journal.digest
        try:
            self.journal.refresh()
        finally:
            if self.journal.digest != earlier:
                self.steps.forget_done()
                self._follow_journal()

    def answer(self, name: str, label: str | None) -> None:
        """Label an example, or with None skip it. It may be from an earlier run's page."""
        if (row := self.row_of(name)) is None:
            raise OutOfStep("That was not saved: the example is not in this run's text.")
        labels = self._spelled(self.pool.lemma(row), label)
        if (entry := self.journal.entries.get(name)) is None:
            record = self.pool.record(row)
            self._do(Step("answer", [Edit(name, record, record.marks[0], None, labels)]))
        elif entry.mark.labels != labels:
            raise OutOfStep(
                "That was not saved: the example was answered elsewhere. Change it in the history."
            )

    def change(self, name: str, label: str | None, was: Given) -> None:
        """Replace an earlier answer or skip, which the user saw as `was`."""
        if (entry := self.journal.entries.get(name)) is None:
            raise OutOfStep("That was not saved: the answer is no longer in the file.")
        labels = self._spelled(self.term_of(name, entry.record, entry.mark), label)
        if entry.mark.labels == labels:
            return
        if entry.mark.labels != was:
            raise OutOfStep("That was not saved: the answer was changed elsewhere meanwhile.")
        self._do(Step("change", [Edit(name, entry.record, entry.mark, was, labels)]))

    def rename(self, term: str, old: str, new: str) -> None:
        """In every answer of the file. If the term has a sense `new`, the two are merged."""
        new = self.senses.spelling(term, new, besides=old)
        if IGNORANCE in (old, new):
            raise DataError(f'{IGNORANCE} means "none of these", so it cannot be part of a rename.')
        edits = [
            Edit(name, one.record, one.mark, labels, _renamed(labels, old, new))
            for name, one in self.journal.entries.items()
            if old in (labels := one.mark.labels)
            and self.term_of(name, one.record, one.mark) == term
        ]
        if not edits:
            raise DataError(f"No answer in {self.journal.path.name} gives {term} the sense {old}.")
        if new != old:
            self.senses.put_beside(term, old, new)
            self._do(Step("rename", edits, ((old,), (new,))))

    def restore(self) -> None:
        """Put back the answers that an outside edit removed or reverted."""
        if not (edits := self.journal.missing):
            raise DataError(next(iter(self.journal.problems), "No answer is missing."))
        self._do(Step("restore", edits))

    def dismiss(self) -> None:
        """Keep that edit. The examples that it removed may be asked about again."""
        self.journal.accept_losses()
        self._follow_journal()

    def undo(self) -> None:
        """An answer that is taken back is asked for again."""
        step = self.steps.undo()
        if step.kind == "answer" and (row := self.row_of(step.edits[0].id)) is not None:
            if self.current is not None:
                self._undone_rows.append(self.current)
            self.current = row
        self._follow_journal()

    def redo(self) -> None:
        self.steps.redo()
        self._follow_journal()

    def turn_to(self, term: str | None, reviewing: bool) -> None:
        """Ask about one term or a model's labels until none is left, or with neither about all."""
        rows = self.pool.by_lemma.get(term or "")
        if term is not None and (rows is None or not self.is_open[rows].any()):
            raise DataError(f"The text has no unlabelled occurrence of {term}.")
        self.focus, self.reviewing, self._undone_rows = term, reviewing, []
        self.current = self._next_row()

    def awaits_answer(self, row: int) -> bool:
        return bool(self.is_open[self.pool.originals[row]]) or row in self.to_review

    def close(self) -> None:
        self.refitter.close()

    def id_of(self, row: int) -> str:
        record = self.pool.record(row)
        name = example_id(record.text, record.marks[0])
        if self._rows.get(name) is None:
            self._rows[name] = row
        return name

    def row_of(self, name: str) -> int | None:
        """None for an example that was added to the file from outside this run's text."""
        if name not in self._rows:
            rows = self._by_surroundings.get(name.partition("-")[0], ())
            self._rows[name] = next((row for row in rows if self.id_of(row) == name), None)
        return self._rows[name]

    def term_of(self, name: str, record: Record, mark: Mark) -> str:
        if (row := self.row_of(name)) is not None:
            return self.pool.lemma(row)
        return mark.lemma or record.text[mark.start : mark.end].lower()

    @cached_property
    def _by_surroundings(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, (record, mark) in enumerate(zip(self.pool.rows.records, self.pool.rows.marks)):
            rows[surroundings_id(record.text, mark)].append(row)
        return rows

    def _spelled(self, term: str, label: str | None) -> Given:
        return () if label is None else (self.senses.spelling(term, label),)

    def _do(self, step: Step) -> None:
        self.steps.do(step)
        self._follow_journal()

    def _follow_journal(self) -> None:
        self._read_journal()
        if self.current is None or not self.awaits_answer(self.current):
            self.current = self._next_row()
        self.refitter.follow(self._settled)

    def _read_journal(self) -> None:
        entries = self.journal.entries.items()
        rows = ((self.row_of(name), entry.mark.labels) for name, entry in entries)
        self.labels = self._elsewhere | {row: given for row, given in rows if row is not None}
        # A lost answer can be put back, so its example is passed over like a skipped one.
        lost = map(self.row_of, self.journal.lost)
        self._settled: Labels = {row: () for row in lost if row is not None} | self.labels
        originals = self.pool.originals
        seen = {originals.item(row): given for row, given in self._settled.items()}
        self.to_review = {
            row: given for row, given in self.proposed.items() if originals.item(row) not in seen
        }
        standing = {
            row: given for row, given in self.proposed.items() if not seen.get(originals.item(row))
        }
        self._settled = {**self._settled, **standing}
        self.is_open = self.pool.still_open(self._settled)
        self.senses.count(
            (self.term_of(name, one.record, one.mark), one.mark.labels) for name, one in entries
        )

    def _next_row(self) -> int | None:
        advice = self.refitter.advice
        if (row := next(filter(self.awaits_answer, reversed(self._undone_rows)), None)) is not None:
            return row
        if self.focus is not None:
            row = next(self.advisor.rank(advice.assessment, self._settled, self.focus), None)
            if row is not None:
                return row
        self.focus, self.reviewing = None, self.reviewing and bool(self.to_review)
        if not self.reviewing:
            for row in filter(self.awaits_answer, chain(advice.queue, self._spare_rows)):
                return row
            self._spare_rows = list(islice(self.advisor.rank(advice.assessment, self._settled), 5))
            if self._spare_rows:
                return self._spare_rows[0]
        return next(iter(self.to_review), None)


def _renamed(labels: Given, old: str, new: str) -> Given:
    return tuple(dict.fromkeys(new if label == old else label for label in labels))
