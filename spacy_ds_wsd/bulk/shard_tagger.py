"""Tagging one file of a bulk run. Doing it twice, or only in part, does no harm."""

import json
import secrets
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from ..corpora.options import ReadOptions
from ..corpora.records import Record
from ..errors import DataError, WsdError, WsdWarning
from ..training.upstream import batches
from .documents import tag_documents
from .rows import Rejected, is_parquet, read_rows
from .shards import Result, Shard
from .streaming import PipelineSpec, Worker

# A file on which this many workers have died is given up, so that the others can finish.
MAX_ATTEMPTS = 3
SHOWN_PROBLEMS = 10

Documents = list[dict[str, Any]]


class _Tally:
    """Counts a file's records, and writes out the bad ones."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.records = self.rejected = 0
        self.problems: list[str] = []

    def reject(self, bad: Rejected) -> None:
        self.stream.write(_line(asdict(bad)))
        self.rejected += 1
        if len(self.problems) < SHOWN_PROBLEMS:
            self.problems.append(bad.problem)

    def sound(self, rows: Iterable[Record | Rejected]) -> Iterator[Record]:
        for row in rows:
            if isinstance(row, Record):
                yield row
            else:
                self.reject(row)

    def counted(self, tagged: Iterable[Documents]) -> Iterator[Documents]:
        for documents in tagged:
            self.records += len(documents)
            yield documents


class ShardTagger:
    """Loads the pipeline once. `fingerprint` goes on each finished file's receipt."""

    def __init__(self, spec: PipelineSpec, options: ReadOptions, fingerprint: str) -> None:
        self.worker, self.options, self.fingerprint = Worker(spec), options, fingerprint

    def __call__(self, shard: Shard) -> Result:
        # Each attempt has its own folder, which only a worker that dies leaves behind.
        if sum("/" not in name for name, _ in shard.drafts.contents()) >= MAX_ATTEMPTS:
            reason = f"{MAX_ATTEMPTS} workers died on it. They may have run out of memory."
            return Result(shard, failure=f"{shard.source}: {reason}")
        try:
            with (shard.drafts / secrets.token_hex(6)).workspace() as drafts:
                return self._attempt(shard, drafts)
        except DataError as problem:
            return Result(shard, failure=str(problem))
        except OSError as error:
            return Result(shard, failure=f"{shard.source}: {error}")

    def _attempt(self, shard: Shard, drafts: Path) -> Result:
        stamp = shard.stamp(self.fingerprint)
        shard.clear()
        with (
            (drafts / "rejected").open("w", encoding="utf-8", errors="replace") as stream,
            warnings.catch_warnings(record=True) as caught,
        ):
            warnings.simplefilter("default", WsdWarning)
            tally = _Tally(stream)
            self._write(shard, drafts / "output", tally)
        notes = [str(one.message) for one in caught if one.category is WsdWarning]
        result = Result(shard, tally.records, tally.rejected, tally.problems, notes)
        shard.finish(stamp, result, drafts)
        return result

    def _write(self, shard: Shard, path: Path, tally: _Tally) -> None:
        records = tally.sound(read_rows(shard.source, self.options))
        work = batches(records, lambda record: len(record.text))
        tagged = tally.counted(self._tag(batch, tally.reject) for batch in work)
        if is_parquet(shard.output):
            from .parquet import write_parquet

            write_parquet(tagged, path, shard.source, self.options)
            return
        with path.open("w", encoding="utf-8", newline="") as stream:
            for documents in tagged:
                stream.writelines(map(_line, documents))

    def _tag(self, records: Sequence[Record], reject: Callable[[Rejected], None]) -> Documents:
        try:
            return self.worker(tag_documents, records)
        except WsdError:
            raise
        except Exception as error:  # any component of the pipeline may fail on a strange text
            if len(records) > 1:
                return [one for record in records for one in self._tag([record], reject)]
            (record,) = records
            problem = f"{record.place}: the pipeline failed: {error!r}"
            reject(Rejected(record.place, problem, {**record.fields, "text": record.text}))
            return []


def _line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str) + "\n"
