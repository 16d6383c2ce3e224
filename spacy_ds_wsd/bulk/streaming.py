"""Running a job over a stream of records, in order, in flat memory, on one or more processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from spacy.language import Language

from ..corpora.records import Record
from ..errors import WsdError
from ..pipeline.loading import open_pipeline
from ..pipeline.preparation import batches

T = TypeVar("T")
# Turns a batch into a result that can be pickled and that holds no Doc.
Job = Callable[[Language, Sequence[Record]], T]

# Past this many strings, spaCy's vocabulary forgets each batch's new words. Forgetting from the
# start would also turn off the tokenizer's cache of common words.
VOCABULARY_GROWTH = 50_000


@dataclass(frozen=True)
class PipelineSpec:
    """How to open a pipeline: cheap to send to another process. `settings` are the component's."""

    model: str | Path | None = None
    base: str | Path | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def open(self) -> Language:
        return open_pipeline(self.model, self.base, **self.settings)


class Worker:
    """A pipeline that can run jobs for ever without growing."""

    def __init__(self, spec: PipelineSpec) -> None:
        self.nlp = spec.open()
        self._most_strings = len(self.nlp.vocab.strings) + VOCABULARY_GROWTH

    def __call__(self, job: Job[T], records: Sequence[Record]) -> T:
        full = len(self.nlp.vocab.strings) > self._most_strings
        with self.nlp.memory_zone() if full else nullcontext():
            return job(self.nlp, records)


def stream(
    spec: PipelineSpec, job: Job[T], records: Iterable[Record], processes: int = 1
) -> Iterator[T]:
    """The job's result for each batch."""
    # Opened here even for other processes, so that a bad model is one error, raised early.
    worker = Worker(spec)
    work = batches(records, lambda record: len(record.text))
    if processes == 1:
        yield from (worker(job, batch) for batch in work)
        return
    context = multiprocessing.get_context()
    inherited = worker if context.get_start_method() == "fork" else spec
    pool = ProcessPoolExecutor(processes, context, _start, (inherited,))
    try:
        pending: deque[Future[T]] = deque()
        for batch in work:
            pending.append(pool.submit(_run, job, batch))
            if len(pending) > 4 * processes:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenProcessPool as error:
        raise WsdError("A tagging process died. It may have run out of memory.") from error
    finally:
        pool.shutdown(cancel_futures=True)


_worker: Worker


def _start(given: Worker | PipelineSpec) -> None:
    from threadpoolctl import threadpool_limits

    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    threadpool_limits(1)
    _worker = given if isinstance(given, Worker) else Worker(given)


def _end_with_parent() -> None:
    """A pool's processes would wait for ever for a parent that was killed."""
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)


def _run(job: Job[T], records: Sequence[Record]) -> T:
    return _worker(job, records)
