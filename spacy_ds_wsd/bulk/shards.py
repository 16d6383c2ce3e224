"""The files of a bulk run: where each goes, and whether an earlier run finished it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyarrow.fs import FileType

from ..errors import ConfigError, DataError
from .places import Place

SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz", ".parquet")
# Readers of data sets, ours included, pass over names that start with these.
HIDDEN = (".", "_")
REJECTED, RECEIPTS, DRAFTS = "_rejected", ".receipts", ".drafts"


@dataclass(frozen=True)
class Shard:
    """One input file. `name` is its output's path within `folder`."""

    source: Place
    folder: Place
    name: str

    @property
    def output(self) -> Place:
        return self.folder / self.name

    @property
    def rejected(self) -> Place:
        return self.folder / REJECTED / f"{self.name}.log"

    @property
    def receipt(self) -> Place:
        return self.folder / RECEIPTS / f"{self.name}.json"

    @property
    def drafts(self) -> Place:
        return self.folder / DRAFTS / self.name

    def stamp(self, fingerprint: str) -> list[Any]:
        """What must stay the same for an output to stay valid."""
        status = self.source.info()
        return [fingerprint, status.size, status.mtime_ns]

    def finish(self, stamp: list[Any], result: "Result", draft: Path) -> None:
        receipt = {"stamp": stamp, "records": result.records, "rejected": result.rejected}
        draft.write_text(json.dumps({**receipt, "problems": result.problems}), "utf-8")
        self.receipt.publish(draft)

    def finished(self, fingerprint: str) -> "Result | None":
        """An earlier run's result, unless the input, the model or the settings have changed."""
        try:
            with self.receipt.open() as stream:
                receipt = json.load(stream)
            if receipt.pop("stamp") == self.stamp(fingerprint) and self.output.info().is_file:
                return Result(self, skipped=True, **receipt)
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            pass  # without a sound receipt, the file is tagged again
        return None


@dataclass(frozen=True)
class Result:
    """problems: of the first few rejected records. failure: why the file has no output."""

    shard: Shard
    records: int = 0
    rejected: int = 0
    problems: Sequence[str] = ()
    notes: Sequence[str] = ()  # warnings
    failure: str | None = None
    skipped: bool = False


def find_shards(inputs: Sequence[Place], folder: Place, suffix: str) -> list[Shard]:
    """Every input file, largest first, so that no worker is left with a long one at the end."""
    if folder.info().is_file:
        raise ConfigError(f"{folder} is a file. The output needs a folder.")
    shards: dict[str, Shard] = {}
    sizes: dict[Shard, int] = {}
    for path in inputs:
        if folder.lies_in(path) or path.lies_in(folder):
            raise ConfigError(f"{path} and the output overlap. Choose a separate output folder.")
        for source, name, size in _files(path):
            name = name[: -len(_suffix(name))] + suffix
            shard = Shard(source, folder, name)
            sizes[shard] = size
            # Some file systems ignore case.
            if (other := shards.setdefault(name.casefold(), shard)) != shard:
                raise ConfigError(
                    f"{other.source} and {shard.source} would both be written to {name}. Rename "
                    "one, or give a folder that holds both."
                )
    return sorted(shards.values(), key=lambda shard: -sizes[shard])


def _files(path: Place) -> Iterator[tuple[Place, str, int]]:
    """Each with its name under `path`, and its size."""
    if (info := path.info()).type == FileType.NotFound:
        raise DataError(f"{path}: no such file or folder")
    if info.is_file:
        if not _suffix(path.name):
            raise DataError(f"{path}: bulk reads {', '.join(SUFFIXES)}. Others need `ds-wsd tag`.")
        yield path, path.name, info.size
        return
    found = False
    for name, info in path.contents():
        hidden = any(part.startswith(HIDDEN) for part in name.split("/"))
        if _suffix(name) and info.is_file and not hidden:
            found = True
            yield path / name, name, info.size
    if not found:
        raise DataError(f"{path}: no file here ends in {', '.join(SUFFIXES)}")


def _suffix(name: str) -> str:
    return next((suffix for suffix in SUFFIXES if name.lower().endswith(suffix)), "")
