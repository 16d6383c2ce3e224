"""Running a job over a stream of records, in order, in flat memory, on one or more processes."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from spacy.language import Language

from ..collector import frozen_heap
from ..corpora.records import Record
from ..loading import component_of, open_pipeline
from ..pipeline.consulting import Consultant
from ..training.upstream import batches
from .processes import map_in_processes
from .sections import in_sections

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
    consultant: Consultant | None = None

    def open(self) -> Language:
        nlp = open_pipeline(self.model, self.base, **self.settings)
        component_of(nlp).consultant = self.consultant
        return nlp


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
    spec: PipelineSpec,
    job: Job[T],
    records: Iterable[Record],
    processes: int = 1,
    sections: bool = False,
) -> Iterator[T]:
    """The job's result for each batch.

    sections: whether the job takes a very long document as `Section`s. It still gets it whole
    where the model weighs all of a term's mentions.
    """
    # Opened here even for other processes, so that a bad model is one error, raised early.
    worker = Worker(spec)
    if sections and not any(one.ensemble.revisers for one in component_of(worker.nlp).models):
        records = in_sections(records)
    # The collector would walk all that is loaded again and again, and so copy it in each fork.
    with frozen_heap():
        work = batches(records, lambda record: len(record.text))
        if processes == 1:
            yield from (worker(job, batch) for batch in work)
            return
        inherited = worker if multiprocessing.get_start_method() == "fork" else spec
        yield from map_in_processes(partial(_start, inherited, job), work, processes)


def _start(given: Worker | PipelineSpec, job: Job[T]) -> Callable[[Sequence[Record]], T]:
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    return partial(given if isinstance(given, Worker) else Worker(given), job)
