"""`ds-wsd bulk`."""

import sys
from collections.abc import Iterable
from contextlib import closing, redirect_stdout
from enum import Enum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from ..corpora.options import ReadOptions
from ..errors import DataError
from .options import (
    AddWordNet,
    Cascade,
    Closed,
    MinConfidence,
    Model,
    OtherBase,
    Overwrite,
    chosen_base,
    given,
    say,
)

if TYPE_CHECKING:
    from ..bulk.shards import Result

# 1 is any error, and 2 a wrong command line.
SOME_REJECTED = 3


class BulkFormat(str, Enum):
    jsonl = "jsonl"
    parquet = "parquet"


def bulk(
    inputs: Annotated[
        list[str],
        Argument(help="JSONL or Parquet files, folders of them, or URIs.", metavar="INPUT..."),
    ],
    *,
    output: Annotated[
        str, Option("--output", "-o", help="A folder or URI: one file for each input.")
    ],
    model: Model = None,
    base: OtherBase = None,
    output_format: Annotated[
        BulkFormat, Option("--format", help="The format of the output.")
    ] = BulkFormat.jsonl,
    workers: Annotated[int | None, Option(min=1, help="By default, one for each CPU.")] = None,
    address: Annotated[
        str | None, Option(help="A Ray cluster's address. Without it, a local Ray starts.")
    ] = None,
    wordnet: AddWordNet = False,
    min_confidence: MinConfidence = None,
    cascade: Cascade = None,
    closed: Closed = False,
    encoding: Annotated[str, Option(help="The text encoding of JSONL input.")] = "utf-8",
    text_column: Annotated[str | None, Option(help="The column or field with the text.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Tag many files on Ray. A rerun skips finished files. Status 3 means bad records."""
    from ..bulk.ray_session import require_ray

    require_ray()
    from ..bulk.many_files import tag_shards
    from ..bulk.places import Place
    from ..bulk.shards import find_shards
    from ..bulk.streaming import PipelineSpec
    from ..progress import track

    folder = Place.of(output)
    shards = find_shards(list(map(Place.of, inputs)), folder, f".{output_format.value}", overwrite)
    settings = given(wordnet=wordnet, min_confidence=min_confidence, cascade=cascade, closed=closed)
    spec = PipelineSpec(model, base and chosen_base(base), settings)
    options = ReadOptions(encoding=encoding, text_column=text_column)
    results = tag_shards(shards, spec, options, workers=workers, address=address)
    # Ray prints its notices, such as of a dead worker. Closing stops Ray after Ctrl-C too.
    with redirect_stdout(sys.stderr), closing(results):
        _report(track(results, "Tagging files", len(shards)), str(folder))


def _report(results: Iterable["Result"], output: str) -> None:
    seen = []
    notes: set[str] = set()
    for result in results:
        seen.append(result)
        for note in set(result.notes) - notes:
            say(f"Warning: {note}")
        notes.update(result.notes)
        for problem in result.problems:
            say(problem)
        if result.rejected:
            say(f"{result.rejected} bad record(s) set aside in {result.shard.rejected}")
        if result.failure:
            say(result.failure)
    failed, skipped = sum(bool(one.failure) for one in seen), sum(one.skipped for one in seen)
    say(
        f"Tagged {len(seen) - failed - skipped} file(s) and skipped {skipped} finished before. "
        f"{output} has {sum(one.records for one in seen)} document(s) from them."
    )
    if failed:
        raise DataError(f"{failed} file(s) have no output. Mend them, and run this again.")
    if any(one.rejected for one in seen):
        raise Exit(SOME_REJECTED)


COMMANDS = (bulk,)
