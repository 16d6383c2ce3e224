"""WordNet 3.0's synsets by name, from a table that comes with the package and has no glosses."""

import gzip
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from .keys import supersense_of

TABLE = Path(__file__).parent.parent / "data" / "taxonomy" / "synsets.tsv.gz"


class Node(NamedTuple):
    offset: str  # with the part of speech, as in 02084071-n
    ili: str
    supersense: str
    hypernyms: tuple[str, ...]  # the direct ones, and the classes of an instance
    words: tuple[str, ...]


@lru_cache(maxsize=50_000)
def node(name: str) -> Node | None:
    """None if no synset has this name."""
    lines, rows = _table()
    if name not in rows:
        return None
    _, offset, ili, lexname, parents, words = lines[rows[name]].split("\t")
    hypernyms = tuple(lines[int(row)].partition("\t")[0] for row in parents.split())
    spaced = tuple(word.replace("_", " ") for word in words.split())
    return Node(offset, ili, supersense_of(name, lexname), hypernyms, spaced)


@lru_cache(maxsize=50_000)
def lineage(name: str) -> frozenset[str]:
    """A sense, and every synset above it."""
    reached, waiting = set(), [name]
    while waiting:  # WordNet has a cycle among its verbs
        reached.add(current := waiting.pop())
        found = node(current)
        waiting += [one for one in (found.hypernyms if found else ()) if one not in reached]
    return frozenset(reached)


@cache
def _table() -> tuple[list[str], dict[str, int]]:
    lines = gzip.decompress(TABLE.read_bytes()).decode().split("\n")
    return lines, {line[: line.index("\t")]: row for row, line in enumerate(lines)}
