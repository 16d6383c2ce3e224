"""WN-LMF lexicons, read by the `wn` package: a file, or one that `wn` has installed."""

import lzma
import sqlite3
import tarfile
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from ..errors import ConfigError, DataError, WsdWarning
from ..lexicon.taxonomy import names_by_ili, node
from ..lexicon.word_lists import OwnSynset, WordList
from .limits import MAX_WHOLE_FILE

_PARTS = {"n": "n", "v": "v", "a": "a", "s": "a", "r": "r"}
# `wn` checks a file with assertions, and lets the errors of its unpacking through.
_BAD_FILE = (AssertionError, KeyError, ValueError, OSError, EOFError, ExpatError)
_BAD_STORE = (lzma.LZMAError, tarfile.TarError, sqlite3.Error)


def read_lmf(source: str, language: str) -> list[WordList]:
    """The lexicons in that language. source: a path, or a specifier such as `odenet:1.4`."""
    try:
        import wn
    except ImportError as error:
        message = 'A WN-LMF lexicon needs an extra: pip install "spacy-ds-wsd[wn]"'
        raise ConfigError(message) from error
    try:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(source)
            if not path.exists():
                _export(source, path := Path(scratch, "lexicon.xml"))
            lexicons = _load(path)
    except DataError:
        raise
    except (wn.Error, *_BAD_FILE, *_BAD_STORE) as error:
        cause = error.__cause__ if isinstance(error.__cause__, ExpatError) else error
        told = str(cause) or "an element lacks something that it needs"
        raise DataError(f"{source}: cannot be read as WN-LMF ({told})") from error
    chosen = [one for one in lexicons if one["language"].partition("-")[0].lower() == language]
    if not chosen:
        found = ", ".join(sorted({one["language"] for one in lexicons})) or "none"
        raise DataError(f"{source}: no lexicon has the language {language}. It has: {found}.")
    if any("extends" in one for one in chosen):
        raise DataError(f"{source}: this extends another lexicon, and a whole one is needed.")
    return [_word_list(one, source) for one in chosen]


def _export(specifier: str, path: Path) -> None:
    import wn

    if not (installed := wn.lexicons(lexicon=specifier)):
        raise DataError(
            f"{specifier} is neither a file nor a lexicon that wn has installed. For a published "
            f"one, run: python -m wn download {specifier}"
        )
    wn.export(installed, path)


def _load(path: Path) -> list[Any]:
    from wn import lmf, project

    lexicons = []
    for package in project.iterpackages(path):
        if (file := package.resource_file()).stat().st_size > MAX_WHOLE_FILE:
            raise DataError(f"{path}: it is larger than {MAX_WHOLE_FILE // 10**6} MB.")
        lexicons += lmf.load(file, progress_handler=None)["lexicons"]
    return lexicons


def _word_list(lexicon: Mapping[str, Any], source: str) -> WordList:
    """A synset is WordNet 3.0's if its ILI says so. Otherwise it needs a definition."""
    entries = [one for one in lexicon.get("entries", ()) if one["lemma"]["partOfSpeech"] in _PARTS]
    members: dict[str, list[Mapping[str, Any]]] = {}
    for entry in entries:
        for sense in entry.get("senses", ()):
            members.setdefault(sense["synset"], []).append(entry["lemma"])
    synsets = {one["id"]: one for one in lexicon.get("synsets", ()) if one["id"] in members}
    by_ili = names_by_ili()
    names = {key: by_ili[one["ili"]] for key, one in synsets.items() if one.get("ili") in by_ili}
    defined = {key: _definition(one) for key, one in synsets.items() if key not in names}
    defined = {key: text for key, text in defined.items() if text}
    # An id that happens to be the name of one of WordNet's synsets must not pass for it.
    names |= {key: f"{lexicon['id']}-{key}" if node(key) else key for key in defined}
    if lost := [key for key in members if key not in names]:
        message = (
            f"{source}: {len(lost)} of {len(members)} synsets have neither an ILI of WordNet 3.0 "
            f"nor a definition, and are left out. The first is {lost[0]}."
        )
        warnings.warn(message, WsdWarning, stacklevel=2)
    words: dict[str, list[str]] = {}
    for key, name in names.items():
        words.setdefault(name, []).extend(lemma["writtenForm"] for lemma in members[key])
    own = {
        names[key]: OwnSynset(
            _PARTS[members[key][0]["partOfSpeech"]],
            definition,
            tuple(one["text"] for one in synsets[key].get("examples", ()) if one.get("text")),
            tuple(
                names[r["target"]]
                for r in synsets[key].get("relations", ())
                if r["target"] in names
            ),
        )
        for key, definition in defined.items()
    }
    forms: dict[tuple[str, str], list[str]] = {}
    for entry in entries:
        lemma = entry["lemma"]["writtenForm"], _PARTS[entry["lemma"]["partOfSpeech"]]
        written = (form["writtenForm"] for form in entry.get("forms", ()))
        forms.setdefault(lemma, []).extend(filter(None, written))
    return WordList(lexicon["label"], lexicon["language"], lexicon["license"], words, own, forms)


def _definition(synset: Mapping[str, Any]) -> str:
    given = (*synset.get("definitions", ()), synset.get("ili_definition") or {})
    return next(filter(None, (" ".join(one.get("text", "").split()) for one in given)), "")
