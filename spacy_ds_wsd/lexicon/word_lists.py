"""A language's words for WordNet 3.0's synsets, and the Open Multilingual Wordnet's files of them.

Such a file has a header (name, language, address, licence), and then lines of an offset, a kind and
a text, all separated by tabs.
"""

import re
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import DataError
from .spelling import plain_spelling

# Editors' marks: a gap in the language, a Chinese particle, and what is optional or implied.
_MARKS = re.compile(r"(PSEUDO)?GAP!|^!|\+[的地得]$|\+|\(.*?\)|\[.*?\]|\|.*?\|")
# Dictionaries write Hebrew and Arabic vowels and Russian stress, and running text does not.
# The dot is what lower-casing leaves of a Turkish İ.
_UNWRITTEN = re.compile("[\u0301\u0307\u0591-\u05bd\u05bf-\u05c2\u05c7\u064b-\u0652\u0670]")
_GAPS = re.compile(r"[\s_]+")
# Wiktionary's "als" is Alemannic, where OMW's is Albanian.
_MISNAMED = "wn-wikt-als.tab"


@dataclass(frozen=True)
class OwnSynset:
    """One that WordNet 3.0 lacks. related: the names of the synsets that it points to."""

    part: str
    definition: str
    examples: tuple[str, ...] = ()
    related: tuple[str, ...] = ()


@dataclass(frozen=True)
class WordList:
    """words: by synset name, as the list spells them.

    own: its synsets outside WordNet 3.0.
    forms: the inflections that it gives, by lemma and part of speech.
    """

    name: str
    language: str
    licence: str
    words: Mapping[str, list[str]]
    own: Mapping[str, OwnSynset] = field(default_factory=dict)
    forms: Mapping[tuple[str, str], list[str]] = field(default_factory=dict)


def lookup_key(text: str) -> str:
    """How a lemma or a form is looked up: in lower case, with underscores between its words."""
    key = _UNWRITTEN.sub("", plain_spelling(text).lower())
    return _GAPS.sub("_", key).strip("_").replace("'_", "'")


def read_omw(
    omw: Path | zipfile.Path, extended: Path | zipfile.Path, names: Mapping[str, str]
) -> Iterator[WordList]:
    """Every wordnet of `omw`, then every Wiktionary list. names: each offset's synset."""
    if not (extended / "wikt").exists():
        raise DataError(f"{extended}: not the extended OMW's top folder, which holds wikt")
    for folder in (*(one for one in _inside(omw) if one.is_dir()), extended / "wikt"):
        for path in _inside(folder):
            if path.name.endswith(".tab") and path.name != _MISNAMED:
                yield _read_tab(path, names)


def _inside(folder: Path | zipfile.Path) -> list[Path | zipfile.Path]:
    return [folder / name for name in sorted(one.name for one in folder.iterdir())]


def _read_tab(path: Path | zipfile.Path, names: Mapping[str, str]) -> WordList:
    try:
        header, *lines = path.read_bytes().decode("utf-8-sig").split("\n")
    except (OSError, UnicodeError, zipfile.BadZipFile) as error:
        raise DataError(f"{path}: cannot be read ({error}). Delete it and try again") from None
    about = [part.strip() for part in header.lstrip("# ").split("\t")]
    if len(about) < 4:
        raise DataError(f"{path}:1: expected a name, a language, an address and a licence")
    words: dict[str, list[str]] = {}
    rows = (line.split("\t") for line in lines)
    lemmas = [row for row in rows if len(row) == 3 and row[1].endswith("lemma")]
    own_kind = next((kind for _, kind, _ in lemmas if kind != "lemma"), None)
    for offset, kind, text in lemmas:
        # Wiktionary's Spanish file ends in Albanian, which only its lines' kind gives away.
        if kind not in ("lemma", own_kind):
            continue
        name = names.get(offset.replace("-s", "-a"))
        if name and (word := " ".join(_MARKS.sub("", text).replace("_", " ").split())):
            words.setdefault(name, []).append(word)
    # The header of Wiktionary's Arabic names another language, so the file's name decides.
    language = path.name.removesuffix(".tab").split("-", 2)[-1]
    return WordList(" ".join(about[0].split()), language, about[3], words)
