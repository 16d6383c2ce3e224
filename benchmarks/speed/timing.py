"""Timing rivals against each other in one process, on one thread."""

import gc
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median

from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

# Makes a fresh input, and returns the work to be timed.
Trial = Callable[[], Callable[[], object]]


def on_copies(work: Callable[[list[Doc]], Iterable[Doc]], docs: Sequence[Doc]) -> Trial:
    def trial() -> Callable[[], object]:
        copies = [doc.copy() for doc in docs]
        return lambda: deque(work(copies), maxlen=0)

    return trial


def seconds(trials: Mapping[str, Trial], rounds: int) -> dict[str, float]:
    """Each trial's median processor time. The rivals take turns, so drift hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in trials}
    with threadpool_limits(1):
        for _ in range(rounds):
            for name, trial in trials.items():
                work = trial()
                # The collector stays on, but need not go through the other rivals' data.
                gc.collect()
                gc.freeze()
                started = time.process_time()
                work()
                times[name].append(time.process_time() - started)
                gc.unfreeze()
    return {name: median(values) for name, values in times.items()}
