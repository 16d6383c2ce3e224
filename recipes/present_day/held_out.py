"""Which raw documents are kept from training, so that they can be used for measuring."""

import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path


def is_held_out(url: str) -> bool:
    """True for one document in twenty, by its address alone."""
    return zlib.crc32(url.encode()) % 20 == 0


def read_documents(path: Path, *, held_out: bool) -> Iterator[tuple[str, str]]:
    """The url and text of the documents of a `.jsonl.gz` file on one side of the split."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            if is_held_out(document["url"]) == held_out:
                yield document["url"], document["text"]
