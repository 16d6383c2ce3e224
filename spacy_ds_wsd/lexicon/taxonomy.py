"""WordNet 3.0's synsets by name, from a table that comes with the package and has no glosses."""

import gzip
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from .keys import entry_name, supersense_of

TABLE = Path(__file__).parent.parent / "data" / "taxonomy" / "synsets.tsv.gz"
_OFFSET = re.compile(r"(?:wn:)?(\d{8})-?([nvasr])")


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


def name_at(label: str) -> str | None:
    """The synset of an offset that is written as `wn:02084071n` or `02084071-n`."""
    found = _OFFSET.fullmatch(label)
    return found and _names_by(1).get(f"{found[1]}-{found[2].replace('s', 'a')}")


@cache
def supersenses() -> frozenset[str]:
    return frozenset(_names_by(3))


@cache
def synsets_by_entry() -> dict[str, list[str]]:
    """The synsets of each entry, such as `bank.n`, in no telling order."""
    found: dict[str, list[str]] = {}
    for name, offset, *_, words in (line.split("\t") for line in _table()[0]):
        for word in words.split():
            found.setdefault(entry_name(word, offset[-1]), []).append(name)
    return found


def names_by_ili() -> dict[str, str]:
    return _names_by(2)


@cache
def _names_by(column: int) -> dict[str, str]:
    rows = (line.split("\t", 4) for line in _table()[0])
    return {fields[column]: fields[0] for fields in rows}


@cache
def _table() -> tuple[list[str], dict[str, int]]:
    lines = gzip.decompress(TABLE.read_bytes()).decode().split("\n")
    return lines, {line[: line.index("\t")]: row for row, line in enumerate(lines)}
