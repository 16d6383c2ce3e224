"""A person's run of answers, with a model that is refitted behind them."""

import secrets
import threading
from collections import Counter
from itertools import islice, takewhile
from typing import Any

from ..errors import DataError, WsdError
from ..evidence.masses import IGNORANCE
from .advisor import Advisor, Assessment
from .journal import Journal
from .pool import Labels

# Ranked ahead, so that no answer waits for a refit.
QUEUE = 30
# With fewer labels of a term, its model's confidence is mostly the default weights'.
MIN_LABELS_FOR_ESTIMATE = 10
MAX_LABEL_CHARS = 100


class OutOfStep(WsdError):
    """An answer is for another example than the current one, as from a second tab."""


class Labelling:
    """Safe to call from several threads.

    labels: those so far, in order. The journal's marks are the last of them.
    """

    def __init__(self, advisor: Advisor, labels: Labels, journal: Journal) -> None:
        self.advisor, self.pool, self.journal = advisor, advisor.pool, journal
        # Rows are numbered afresh by each run, so a page must say which run it shows.
        self.run = secrets.token_hex(8)
        self._labels = dict(labels)
        # Undo removes a line, so it stops at one that does not hold exactly one answer.
        single = sum(1 for _ in takewhile(lambda r: len(r.marks) == 1, reversed(journal.records)))
        self._history = list(self._labels)[len(labels) - single :]
        # Senses only ever join the end, so that a key keeps its meaning.
        self._senses = {
            term.lemma: {sense.label: sense.definition for sense in term.senses}
            for term in advisor.trainer.terms
        }
        for row, given in labels.items():
            self._meet(row, given)
        self._changed = threading.Condition()
        self._revision = self._fitted = 0
        self._closed = False
        self._problem: str | None = None
        self._current: int | None = None
        self._assessment, self._queue, self._estimates = self._refit(self._labels)
        self._advance()
        self._worker = threading.Thread(target=self._keep_fitted, daemon=True)
        self._worker.start()

    def answer(self, row: int, label: str | None) -> None:
        """Label the current example, or with None skip it. Returns once that is on disk."""
        with self._changed:
            self._expect(row)
            labels = () if label is None else (self._spelling(self.pool.lemma(row), label),)
            self.journal.append(self.pool.record(row, labels))
            self._labels[row] = labels
            self._history.append(row)
            self._meet(row, labels)
            self._advance()
            self._touch()

    def undo(self, row: int | None) -> None:
        """Take back the last answer, and show its example again. `row` is the current one."""
        with self._changed:
            self._expect(row)
            if not self._history:
                raise DataError("There is nothing to undo.")
            self.journal.pop()
            if self._current is not None:
                self._queue.insert(0, self._current)
            self._current = self._history.pop()
            self._forget(self._current)
            self._touch()

    def state(self) -> dict[str, Any]:
        """All that the page shows, as JSON values."""
        with self._changed:
            pool, is_open = self.pool, self.pool.still_open(self._labels)
            counts = self._counts(self._labels)
            last = self._history[-1] if self._history else None
            return {
                "run": self.run,
                "revision": self._revision,
                "example": None if self._current is None else self._example(self._current),
                "last": None
                if last is None
                else {"term": pool.lemma(last), "labels": self._labels[last]},
                "terms": [
                    {
                        "term": lemma,
                        "labels": counts[lemma],
                        "left": int(is_open[rows].sum()),
                        "accuracy": self._estimates.get(lemma),
                    }
                    for lemma, rows in pool.by_lemma.items()
                ],
                "skipped": sum(not labels for labels in self._labels.values()),
                "fitting": self._fitted != self._revision,
                "problem": self._problem,
                "file": self.journal.path.name,
            }

    def settle(self) -> None:
        """Wait until the model has seen every answer."""
        with self._changed:
            self._changed.wait_for(lambda: self._fitted == self._revision)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._worker.join()

    def _expect(self, row: int | None) -> None:
        if row != self._current:
            raise OutOfStep("That example was answered elsewhere. Here is the current one.")

    def _spelling(self, lemma: str, label: str) -> str:
        """A typed sense that differs from a known one by case or spaces is that one."""
        known = self._senses.get(lemma, {})
        if label in known:
            return label
        label = " ".join(label.split())
        if label in ("", IGNORANCE) or len(label) > MAX_LABEL_CHARS:
            raise DataError(
                f"A sense needs a name of 1 to {MAX_LABEL_CHARS} characters, other than "
                f"{IGNORANCE}, which means ignorance."
            )
        return next((sense for sense in known if sense.casefold() == label.casefold()), label)

    def _meet(self, row: int, labels: tuple[str, ...]) -> None:
        for label in labels:
            self._senses.setdefault(self.pool.lemma(row), {}).setdefault(label, "")

    def _forget(self, row: int) -> None:
        """Drop a row's labels, and with them a sense that it alone had, which may be a typo."""
        lemma, dropped = self.pool.lemma(row), self._labels.pop(row)
        terms = (term for term in self.advisor.trainer.terms if term.lemma == lemma)
        kept = {sense.label for term in terms for sense in term.senses} | set(self._tally(lemma))
        for label in set(dropped) - kept:
            del self._senses[lemma][label]

    def _advance(self) -> None:
        is_open = self.pool.still_open(self._labels)
        self._queue = [row for row in self._queue if is_open[self.pool.originals[row]]]
        if not self._queue:
            self._queue = list(islice(self.advisor.rank(self._assessment, self._labels), 5))
        self._current = self._queue[0] if self._queue else None

    def _touch(self) -> None:
        self._revision += 1
        self._changed.notify_all()

    def _keep_fitted(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._fitted != self._revision)
                if self._closed:
                    return
                revision, labels = self._revision, dict(self._labels)
            try:
                fresh, problem = self._refit(labels), None
            except Exception as error:  # labelling can go on, and the page says what failed
                fresh, problem = None, f"The model could not be refitted: {error}"
            with self._changed:
                if fresh is not None:
                    self._assessment, self._queue, self._estimates = fresh
                self._fitted, self._problem = revision, problem
                self._changed.notify_all()

    def _refit(self, labels: Labels) -> tuple[Assessment, list[int], dict[str, float]]:
        model, counts = self.advisor.fit(labels), self._counts(labels)
        assessment = self.advisor.assess(model)
        estimates = {
            lemma: estimate
            for lemma, estimate in self.advisor.estimates(model, assessment, labels).items()
            if counts[lemma] >= MIN_LABELS_FOR_ESTIMATE
        }
        return assessment, list(islice(self.advisor.rank(assessment, labels), QUEUE)), estimates

    def _counts(self, labels: Labels) -> Counter[str]:
        return Counter(self.pool.lemma(row) for row in labels if labels[row])

    def _tally(self, lemma: str) -> Counter[str]:
        rows = (row for row in self._labels if self.pool.lemma(row) == lemma)
        return Counter(label for row in rows for label in self._labels[row])

    def _example(self, row: int) -> dict[str, Any]:
        record, lemma = self.pool.record(row), self.pool.lemma(row)
        (mark,) = record.marks
        answer, tally = self._assessment.answer(row), self._tally(lemma)
        return {
            "row": row,
            "term": lemma,
            "place": record.place,
            "reason": self._assessment.reason(row),
            # Cut here, since JavaScript counts offsets in other units.
            "before": record.text[: mark.start],
            "word": record.text[mark.start : mark.end],
            "after": record.text[mark.end :],
            "senses": [
                {
                    "label": label,
                    "definition": definition,
                    "labels": tally[label],
                    "chance": None if answer is None else answer.probs.get(label, 0.0),
                }
                for label, definition in self._senses.get(lemma, {}).items()
            ],
        }
