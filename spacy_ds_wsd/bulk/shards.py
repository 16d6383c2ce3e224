"""The files of a bulk run: where each goes, and whether an earlier run finished it."""

import json
from collections.abc import Iterator, Mapping, Sequence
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
    """One input file. `name` is its output's path within `folder`.

    overwrite: whether to replace results that its receipt does not vouch for.
    """

    source: Place
    folder: Place
    name: str
    overwrite: bool = False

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

    def finish(self, stamp: list[Any], result: "Result", drafts: Path) -> None:
        """Publish the `output` and `rejected` of a folder. The receipt goes first and the output
        last, so that a rerun after a kill knows the files as its own, and as unfinished."""
        kinds = ["rejected", "output"] if result.rejected else ["output"]
        receipt = {
            "stamp": stamp,
            "digests": {kind: Place.of(drafts / kind).digest() for kind in kinds},
            "result": {name: vars(result)[name] for name in ("records", "rejected", "problems")},
        }
        (drafts / "receipt").write_text(json.dumps(receipt), "utf-8")
        self.clear()
        for kind in ("receipt", *kinds):
            getattr(self, kind).publish(drafts / kind)

    def finished(self, fingerprint: str) -> "Result | None":
        """An earlier run's result, unless the input, the model or the settings have changed.

        An output that was edited since then still counts, unless it is to be overwritten.
        """
        receipt = self._read_receipt()
        if receipt.get("stamp") != self.stamp(fingerprint) or not self.output.info().is_file:
            return None
        if self.overwrite and any(self._foreign(receipt["digests"])):
            return None
        return Result(self, skipped=True, **receipt["result"])

    def check_replaceable(self) -> None:
        for place in (self.output, self.rejected, self.receipt):
            if place.info().type == FileType.Directory:
                raise DataError(f"{place} is a folder, and a file has to go there. Move it.")
        if not self.overwrite:
            for place in self._foreign(self._read_receipt().get("digests", {})):
                raise DataError(
                    f"{place} was changed, or not written by this version of `ds-wsd bulk`. "
                    "Move it, or replace it with --overwrite."
                )

    def clear(self) -> None:
        """Remove an earlier run's results."""
        self.check_replaceable()
        for place in (self.output, self.rejected, self.receipt):
            place.remove()

    def _foreign(self, digests: Mapping[str, str]) -> Iterator[Place]:
        for kind, place in (("output", self.output), ("rejected", self.rejected)):
            if place.info().is_file and (kind not in digests or place.digest() != digests[kind]):
                yield place

    def _read_receipt(self) -> dict[str, Any]:
        """Empty if there is no sound one."""
        try:
            with self.receipt.open() as stream:
                receipt = json.load(stream)
            return {name: receipt[name] for name in ("stamp", "digests", "result")}
        except (OSError, ValueError, KeyError, TypeError):
            return {}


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


def find_shards(
    inputs: Sequence[Place], folder: Place, suffix: str, overwrite: bool = False
) -> list[Shard]:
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
            shard = Shard(source, folder, name, overwrite)
            sizes[shard] = size
            # Some file systems ignore case.
            if (other := shards.setdefault(name.casefold(), shard)) != shard:
                raise ConfigError(
                    f"{other.source} and {shard.source} would both be written to {name}. Rename "
                    "one, or give a folder that holds both."
                )
    return sorted(shards.values(), key=lambda shard: -sizes[shard])


def protect_inputs(shards: Sequence[Shard], pipelines: Sequence[Place]) -> None:
    """A link can make an input of a file in the output folder, though the folders are apart."""
    sources = {shard.source.identity() for shard in shards if not shard.source.uri}
    for shard in shards:
        for place in (shard.output, shard.rejected, shard.receipt):
            if place.uri or not place.info().is_file:
                continue
            if place.identity() in sources or any(map(Place.of(str(place)).lies_in, pipelines)):
                raise ConfigError(f"{place} is also an input. Choose a separate output folder.")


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
