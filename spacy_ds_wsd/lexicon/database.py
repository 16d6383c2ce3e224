"""WordNet 3.0's database files, in a folder or inside a zip."""

import re
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import DataError
from .base import Relation
from .keys import split_key

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_EXAMPLE = re.compile(r'"([^"]*)"')


@dataclass(frozen=True, slots=True)
class Synset:
    name: str  # as in NLTK, so a satellite's has "s" for its part of speech
    pos: str  # n, v, a or r
    lexname: str
    lemmas: list[str]
    definition: str
    examples: list[str]
    relations: list[tuple[Relation, int]]  # with the other's index; those of its lemmas too
    frames: list[int]  # the numbers of a verb's sentence frames


@dataclass(frozen=True, slots=True)
class Sense:
    key: str
    synset: int  # an index into WordNet.synsets
    count: int  # how often it was tagged in the semantic concordances
    cased: str  # the lemma as this synset spells it


class WordNet:
    """Each part is read when first used."""

    def __init__(self, root: Path | zipfile.Path) -> None:
        self.root = root
        self._files: dict[str, str] = {}

    @cached_property
    def synsets(self) -> list[Synset]:
        """Nouns, verbs, adjectives, then adverbs, each in the order of their file."""
        lexnames = [line.split()[1] for line in self._lines("lexnames")]
        names = self._names()
        synsets = []
        for index, ((pos, _), line) in enumerate(zip(self._indices, self._entries)):
            fields = line.partition("|")[0].split()
            lemmas = _lemmas(line)
            first = 5 + 2 * len(lemmas)
            pointers = (
                (fields[at], self._indices[fields[at + 2].replace("s", "a"), fields[at + 1]])
                for at in range(first, first + 4 * int(fields[first - 1]), 4)
            )
            broader = ("@", "@i", "&") if fields[2] == "s" else ("@", "@i")
            lexname = lexnames[int(fields[1])]
            relations = [
                (Relation.BROADER if symbol in broader else Relation.OTHER, other)
                for symbol, other in dict.fromkeys(pointers)
            ]
            frames = list(map(int, fields[first + 4 * int(fields[first - 1]) + 2 :: 3]))
            synsets.append(
                Synset(names[index], pos, lexname, lemmas, *_gloss(line), relations, frames)
            )
        return synsets

    @cached_property
    def senses(self) -> dict[tuple[str, str], list[Sense]]:
        """The senses of each (lower-case lemma with underscores, pos), most frequent first."""
        tagged = {}
        for line in self._lines("index.sense"):
            key, offset, _, count = line.split()
            lemma, part, _ = split_key(key)
            tagged[lemma, self._indices[part, offset]] = key, int(count)

        def sense(lemma: str, index: int) -> Sense:
            key, count = tagged[lemma, index]
            spellings = [word for word in _lemmas(self._entries[index]) if word.lower() == lemma]
            # With both "Earth" and "earth" in the synset, the sense needs no capital.
            return Sense(key, index, count, lemma if lemma in spellings else spellings[0])

        return {
            (lemma, pos): [sense(lemma, index) for index in indices]
            for (lemma, pos), indices in self._ranks.items()
        }

    @cached_property
    def exceptions(self) -> dict[str, dict[str, list[str]]]:
        """Irregular forms and their lemmas, by part of speech."""
        exceptions: dict[str, dict[str, list[str]]] = {pos: {} for pos in _FILES}
        for pos, name in _FILES.items():
            for form, *lemmas in map(str.split, self._lines(f"{name}.exc")):
                known = exceptions[pos].setdefault(form, [])
                known += [lemma for lemma in lemmas if lemma not in known]
        return exceptions

    @property
    def offsets(self) -> list[str]:
        """Of the synsets, as in 02084071-n."""
        return [f"{offset}-{pos}" for pos, offset in self._indices]

    def define(self, name: str) -> str:
        """A synset's definition, with no need to read the others. KeyError if it is unknown."""
        lemma, kind, number = name.rsplit(".", 2)
        part = _FILES[kind.replace("s", "a")]
        fields = (_find_line(self._text(f"index.{part}"), lemma) or "- - 0").split()
        offsets = fields[len(fields) - int(fields[2]) :]
        lines = [_find_line(self._text(f"data.{part}"), offset) for offset in offsets]
        if None in lines:
            raise DataError(f"{self.root}: the index and data files do not match")
        ranked = [line for line in lines if line and (kind != "s" or line[12] == "s")]
        if not 0 < int(number) <= len(ranked):
            raise KeyError(name)
        return _gloss(ranked[int(number) - 1])[0]

    @cached_property
    def _entries(self) -> list[str]:
        return [line for name in _FILES.values() for line in self._lines(f"data.{name}")]

    @cached_property
    def _indices(self) -> dict[tuple[str, str], int]:
        """(pos, offset) to synset index."""
        return {
            (line[12].replace("s", "a"), line[:8]): index
            for index, line in enumerate(self._entries)
        }

    @cached_property
    def _ranks(self) -> dict[tuple[str, str], list[int]]:
        ranks = {}
        for pos, name in _FILES.items():
            for fields in map(str.split, self._lines(f"index.{name}")):
                offsets = fields[-int(fields[2]) :]
                ranks[fields[0], pos] = [self._indices[pos, offset] for offset in offsets]
        return ranks

    def _names(self) -> list[str]:
        names = []
        for index, line in enumerate(self._entries):
            lemma, kind = _lemmas(line)[0].lower(), line[12]
            ranked = self._ranks[lemma, kind.replace("s", "a")]
            if kind == "s":  # NLTK numbers a satellite among its lemma's satellites
                ranked = [other for other in ranked if self._entries[other][12] == "s"]
            names.append(f"{lemma}.{kind}.{ranked.index(index) + 1:02}")
        return names

    def _text(self, name: str) -> str:
        if name not in self._files:
            try:
                self._files[name] = (self.root / name).read_bytes().decode("utf-8")
            except (OSError, KeyError, UnicodeError, zipfile.BadZipFile) as error:
                raise DataError(f"{self.root}: cannot read WordNet's {name} ({error})") from None
        return self._files[name]

    def _lines(self, name: str) -> list[str]:
        # The licence at the top of a file is indented.
        return [line for line in self._text(name).splitlines() if line and line[0] != " "]


def _lemmas(line: str) -> list[str]:
    count = int(line[14:16], 16)
    words = line[17:].split(" ", 2 * count)[: 2 * count : 2]
    return [word.partition("(")[0] for word in words]  # "(p)" marks an adjective's position


def _gloss(line: str) -> tuple[str, list[str]]:
    gloss = line.partition("|")[2]
    return _EXAMPLE.sub("", gloss).strip().strip("; "), _EXAMPLE.findall(gloss)


def _find_line(text: str, first_field: str) -> str | None:
    """Binary search of a sorted file."""
    low, high = 0, len(text)
    while low < high:
        middle = (low + high) // 2
        start, end = text.rfind("\n", 0, middle) + 1, text.find("\n", middle)
        end = len(text) if end < 0 else end
        found = text[start:end].partition(" ")[0]
        if found and found == first_field:
            return text[start:end]
        low, high = (end + 1, high) if found < first_field else (low, start)
    return None
