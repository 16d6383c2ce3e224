"""A model that is refitted in the background, so that no answer waits for it."""

import threading
from dataclasses import dataclass
from itertools import count, islice

from .advisor import Advisor, Assessment
from .pool import Labels
from .progress import Estimate, TermProgress

# How many rows are ranked ahead.
QUEUE = 30


@dataclass(frozen=True)
class Advice:
    """queue: the rows to ask about, best first. number: how many fits came before."""

    assessment: Assessment
    queue: list[int]
    progress: TermProgress
    estimate: Estimate | None
    number: int


class Refitter:
    """`advice` is the latest fit's. `problem` says why the last refit failed, if it did."""

    def __init__(self, advisor: Advisor, labels: Labels) -> None:
        self._advisor, self._numbers = advisor, count()
        self.advice = self._fit(labels)
        self.problem: str | None = None
        self._wanted = self._fitted = labels
        self._closed = False
        self._changed = threading.Condition()
        self._worker = threading.Thread(target=self._keep_fitted, daemon=True)
        self._worker.start()

    @property
    def is_behind(self) -> bool:
        return self._wanted is not self._fitted

    def follow(self, labels: Labels) -> None:
        """The labels must not be changed afterwards."""
        with self._changed:
            self._wanted = labels
            self._changed.notify_all()

    def settle(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self.is_behind)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._worker.join()

    def _keep_fitted(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self.is_behind)
                if self._closed:
                    return
                labels = self._wanted
            try:
                self.advice, self.problem = self._fit(labels), None
            except Exception as error:  # labelling can go on, and the page says what failed
                self.problem = f"The model could not be refitted: {error}"
            with self._changed:
                self._fitted = labels
                self._changed.notify_all()

    def _fit(self, labels: Labels) -> Advice:
        advisor = self._advisor
        assessment = advisor.taught(labels)
        queue = list(islice(advisor.rank(assessment, labels), QUEUE))
        progress = advisor.progress(assessment, labels)
        estimate = advisor.estimate(assessment, progress)
        return Advice(assessment, queue, progress, estimate, next(self._numbers))
