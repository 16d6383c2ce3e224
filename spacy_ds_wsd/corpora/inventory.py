"""Inventories: a user's terms, with their forms and senses."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import DataError
from ..lexicon.glossary import SenseEntry, Term
from . import limits
from .header import Column
from .locate import fold
from .streams import Input, open_input
from .tables import read_table
from .yaml_values import parse_yaml

_COLUMNS = {
    "term": Column(("term", "lemma", "word"), required=True),
    "sense": Column(("sense", "label"), required=True),
    "forms": Column(("forms", "form")),
    "definition": Column(("definition", "gloss", "description")),
    "cues": Column(("cues", "cue", "cue words", "keywords")),
}
_SEPARATOR = re.compile("[,;|\r\n，、；]")


def read_inventory(path: str | Path, encoding: str = "utf-8") -> list[Term]:
    """Read YAML, JSON or a table. docs/data.md shows the layouts."""
    path = Path(path)
    with open_input(path, encoding) as source:
        if path.name.lower().removesuffix(".gz").endswith((".yml", ".yaml", ".json")):
            terms = list(_Tree(source).terms())
        else:
            terms = _table_terms(source)
    if not terms:
        raise DataError(f"{source.name}:1: the inventory lists no terms")
    return terms


def _split(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(text)))))


def _term(lemma: str, forms: tuple[str, ...], senses: list[SenseEntry]) -> Term:
    return Term(lemma, tuple(dict.fromkeys((lemma, *forms))), tuple(senses))


def _table_terms(source: Input) -> list[Term]:
    forms: dict[str, tuple[str, ...]] = {}
    senses: dict[str, dict[str, SenseEntry]] = {}
    spellings: dict[str, str] = {}
    lemma = ""
    for row in read_table(source, _COLUMNS):
        if isinstance(row, DataError):
            raise row
        cells = {role: row.cells.get(role, "").strip() for role in _COLUMNS}
        lemma = cells["term"] or lemma  # a merged or empty cell continues the term above
        label = cells["sense"]
        if not lemma or not label:
            raise DataError(f"{row.place}: the row has no {'sense' if lemma else 'term'}")
        earlier = spellings.setdefault(fold(lemma), lemma)
        # An accent may be one character or two, and no one can see which.
        if unicodedata.normalize("NFC", earlier) != unicodedata.normalize("NFC", lemma):
            raise DataError(f"{row.place}: {lemma!r} is spelt {earlier!r} above. Use one spelling")
        lemma = earlier
        if label in senses.setdefault(lemma, {}):
            raise DataError(f"{row.place}: the sense {label!r} of {lemma!r} is given twice")
        senses[lemma][label] = SenseEntry(label, cells["definition"], _split(cells["cues"]))
        forms[lemma] = forms.get(lemma, ()) + _split(cells["forms"])
    return [_term(lemma, forms[lemma], list(senses[lemma].values())) for lemma in senses]


class _Tree:
    """An inventory in YAML or JSON. JSON is parsed as YAML, to keep its lines and spellings."""

    def __init__(self, source: Input) -> None:
        self._name = source.name
        self._line = 1
        text = source.read_text(limits.MAX_RECORD)
        if text.lstrip().startswith(("{", "[")):
            text = text.replace("\t", " ")  # JSON may be indented with tabs
        self._root = parse_yaml(text, source.name)

    def terms(self) -> Iterator[Term]:
        root = self._root or []
        if isinstance(root, dict) and list(root) == ["terms"] and "senses" not in root["terms"]:
            root = root["terms"]
        for lemma, body in self._named(root, "term", "lemma"):
            if not isinstance(body, dict):
                body = {"senses": body}
            self._allow(body, "forms", "senses")
            forms = self._list(body.get("forms", ""), "forms")
            entries = self._named(body.get("senses") or [], "sense", "label")
            senses = [self._sense(*entry) for entry in entries]
            if not senses:
                raise self._error(f"{lemma!r} has no senses")
            yield _term(lemma, forms, senses)

    def _sense(self, label: str, body: Any) -> SenseEntry:
        if not isinstance(body, dict):
            body = {"definition": body}
        self._allow(body, "definition", "cues")
        definition = self._text(body.get("definition", ""), "the definition")
        cues = self._list(body.get("cues", ""), "cues")
        return SenseEntry(label, "" if definition in ("null", "~") else definition, cues)

    def _named(self, entries: Any, *keys: str) -> Iterator[tuple[str, Any]]:
        """Names and bodies: from a mapping, or a list of names or of mappings that hold theirs."""
        if isinstance(entries, str):
            self._text(entries, keys[0])
            raise self._error(f"expected a list or mapping of {keys[0]}s, not {entries[:40]!r}")
        seen = set()
        for entry in entries.items() if isinstance(entries, dict) else entries:
            if isinstance(entry, dict):
                key = next((key for key in keys if key in entry), None)
                if key is None and len(entry) != 1:
                    self._text(next(iter(entry), ""), "a key")
                    raise self._error(f'the entry needs a "{keys[0]}"')
                entry = (entry.pop(key), entry) if key else entry.popitem()
            name, body = entry if isinstance(entry, tuple) else (entry, {})
            name = self._text(name, f"a {keys[0]}")
            if not name or name in seen:
                raise self._error(f"the {keys[0]} {name!r} is {'given twice' if name else 'empty'}")
            seen.add(name)
            yield name, body

    def _allow(self, body: dict[str, Any], *keys: str) -> None:
        for key in body:
            if key not in keys:
                raise self._error(f"expected {' or '.join(keys)}, not {self._text(key, 'a key')!r}")

    def _list(self, value: Any, what: str) -> tuple[str, ...]:
        if isinstance(value, list):
            items = (self._text(item, f"each of the {what}") for item in value)
            return tuple(dict.fromkeys(filter(None, items)))
        return () if value in ("null", "~") else _split(self._text(value, what))

    def _text(self, value: Any, what: str) -> str:
        if not isinstance(value, str):
            raise self._error(f"{what} must be plain text. Put text that has a colon in quotes")
        self._line = getattr(value, "line", self._line)
        return str(value).strip()

    def _error(self, cause: str) -> DataError:
        return DataError(f"{self._name}:{self._line}: {cause}")
