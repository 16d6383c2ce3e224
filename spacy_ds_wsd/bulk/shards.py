"""The files of a bulk run: where each goes, and whether an earlier run finished it."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import ConfigError, DataError
from ..files import atomic_file

SUFFIXES = (".jsonl", ".jsonl.gz", ".ndjson", ".ndjson.gz", ".parquet")
# Readers of data sets, ours included, pass over names that start with these.
HIDDEN = (".", "_")
REJECTED, RECEIPTS, DRAFTS = "_rejected", ".receipts", ".drafts"


@dataclass(frozen=True)
class Shard:
    """One input file. `name` is its output's path within `folder`."""

    source: Path
    folder: Path
    name: str

    @property
    def output(self) -> Path:
        return self.folder / self.name

    @property
    def rejected(self) -> Path:
        return self.folder / REJECTED / f"{self.name}.log"

    @property
    def receipt(self) -> Path:
        return self.folder / RECEIPTS / f"{self.name}.json"

    @property
    def drafts(self) -> Path:
        return self.folder / DRAFTS / self.name

    def stamp(self, fingerprint: str) -> list[Any]:
        """What must stay the same for an output to stay valid."""
        status = self.source.stat()
        return [fingerprint, status.st_size, status.st_mtime_ns]

    def finish(self, stamp: list[Any], result: "Result") -> None:
        receipt = {"stamp": stamp, "records": result.records, "rejected": result.rejected}
        with atomic_file(self.receipt) as draft:
            draft.write_text(json.dumps({**receipt, "problems": result.problems}), "utf-8")

    def finished(self, fingerprint: str) -> "Result | None":
        """An earlier run's result, unless the input, the model or the settings have changed."""
        try:
            receipt = json.loads(self.receipt.read_bytes())
            if receipt.pop("stamp") == self.stamp(fingerprint) and self.output.is_file():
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


def find_shards(inputs: Sequence[Path], folder: Path, suffix: str) -> list[Shard]:
    """Every input file, largest first, so that no worker is left with a long one at the end."""
    folder = folder.resolve()
    if folder.is_file():
        raise ConfigError(f"{folder} is a file. The output needs a folder.")
    shards: dict[str, Shard] = {}
    for path in inputs:
        if folder.is_relative_to(path.resolve()) or path.resolve().is_relative_to(folder):
            raise ConfigError(f"{path} and the output overlap. Choose a separate output folder.")
        for source, name in _files(path):
            name = name[: -len(_suffix(name))] + suffix
            shard = Shard(source.resolve(), folder, name)
            # Some file systems ignore case.
            if (other := shards.setdefault(name.casefold(), shard)) != shard:
                raise ConfigError(
                    f"{other.source} and {shard.source} would both be written to {name}. Rename "
                    "one, or give a folder that holds both."
                )
    return sorted(shards.values(), key=lambda shard: -shard.source.stat().st_size)


def _files(path: Path) -> Iterator[tuple[Path, str]]:
    if not path.exists():
        raise DataError(f"{path}: no such file or folder")
    if not path.is_dir():
        if not _suffix(path.name):
            raise DataError(f"{path}: bulk reads {', '.join(SUFFIXES)}. Others need `ds-wsd tag`.")
        yield path, path.name
        return
    found = False
    for file in sorted(path.rglob("*")):
        name = file.relative_to(path)
        hidden = any(part.startswith(HIDDEN) for part in name.parts)
        if _suffix(file.name) and file.is_file() and not hidden:
            found = True
            yield file, name.as_posix()
    if not found:
        raise DataError(f"{path}: no file here ends in {', '.join(SUFFIXES)}")


def _suffix(name: str) -> str:
    return next((suffix for suffix in SUFFIXES if name.lower().endswith(suffix)), "")
