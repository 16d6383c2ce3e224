"""Inventories: a user's terms, with their forms and senses."""

import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from spacy.parts_of_speech import IDS as POS_IDS

from ..errors import DataError, WsdWarning
from ..evidence.masses import IGNORANCE
from ..lexicon.base import CASES
from ..lexicon.glossary import SenseEntry, Term
from ..lexicon.spelling import plain_spelling
from . import limits
from .header import Column
from .locate import fold
from .streams import Input, open_input, without_surrogates
from .tables import read_table
from .yaml_values import parse_yaml

_COLUMNS = {
    "term": Column(("term", "lemma", "word", "abbreviation", "acronym"), required=True),
    "sense": Column(("sense", "label", "long form", "expansion", "meaning"), required=True),
    "forms": Column(("forms", "form")),
    "definition": Column(("definition", "definitions", "gloss", "description", "meaning")),
    "cues": Column(("cues", "cue", "cue words", "keywords")),
    "examples": Column(("examples", "example", "example sentence", "example sentences")),
    "case": Column(("case", "letter case")),
    "pos": Column(("pos", "part of speech")),
    "rest": Column(("rest",)),
}
_SENSE_FIELDS = "definition", "cues", "examples", "case", "pos"
_CASES = {case: case for case in CASES} | dict.fromkeys(("capitalised", "capitalized"), "title")
_TAGS = {tag.lower(): tag for tag in POS_IDS if tag} | {"adjective": "ADJ", "adverb": "ADV"}
_SEPARATOR = re.compile("[,;|\r\n，、；]")


def read_inventory(path: str | Path | Mapping | Sequence, encoding: str = "utf-8") -> list[Term]:
    """Read YAML, JSON, a table, or values laid out as in YAML. docs/data.md shows the layouts."""
    if not isinstance(path, str | Path):
        terms = list(_Tree(_as_texts(path, 1), "inventory", has_lines=False).terms())
        if not terms:
            raise DataError("The inventory lists no terms.")
        return _merged(terms, "inventory")
    path = Path(path)
    with open_input(path, encoding) as source:
        if path.name.lower().removesuffix(".gz").endswith((".yml", ".yaml", ".json")):
            terms = list(_Tree(_parsed(source), source.name).terms())
        else:
            terms = _table_terms(source)
    if not terms:
        raise DataError(f"{source.name}:1: the inventory lists no terms")
    return _merged(terms, source.name)


def _parsed(source: Input) -> Any:
    """JSON is parsed as YAML, to keep its lines and spellings."""
    text = source.read_text(limits.MAX_RECORD)
    if text.lstrip().startswith(("{", "[")):
        text = text.replace("\t", " ")  # JSON may be indented with tabs
    return parse_yaml(text, source.name)


def _as_texts(value: Any, depth: int) -> Any:
    """A copy in which every scalar is a string, as when a file is parsed."""
    if depth > limits.MAX_NESTING:
        raise DataError(f"The inventory is nested past the limit of {limits.MAX_NESTING} levels.")
    if isinstance(value, Mapping):
        return {str(key): _as_texts(one, depth + 1) for key, one in value.items()}
    if isinstance(value, list | tuple | set):
        return [_as_texts(one, depth + 1) for one in value]
    return "" if value is None else without_surrogates(str(value))


def _split(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(text)))))


def _term(lemma: str, forms: tuple[str, ...], senses: list[SenseEntry], rest: bool) -> Term:
    return Term(lemma, tuple(dict.fromkeys((lemma, *forms))), tuple(senses), rest)


def _merged(terms: list[Term], name: str) -> list[Term]:
    """One term for lemmas that differ only in ways that no one can see."""
    merged: dict[str, Term] = {}
    for term in terms:
        first = merged.setdefault(key := plain_spelling(term.lemma), term)
        senses = {sense.label: sense for sense in (*first.senses, *term.senses)}
        merged[key] = _term(
            first.lemma, first.forms + term.forms, list(senses.values()), first.rest or term.rest
        )
    for term in merged.values():
        if len(term.senses) > limits.MAX_SENSES:
            raise DataError(
                f"{name}: {term.lemma!r} has {len(term.senses):,} senses, past the limit of "
                f"{limits.MAX_SENSES:,}. Are the terms and senses in the right columns?"
            )
    return list(merged.values())


def _chosen(values: tuple[str, ...], choices: Mapping[str, str], what: str) -> tuple[str, ...]:
    for value in values:
        if value.lower() not in choices:
            names = ", ".join(dict.fromkeys(choices.values()))
            raise DataError(f"{what} must be among {names}, and is {value[:40]!r}")
    return tuple(choices[value.lower()] for value in values)


def _entry(label: str, definition: str, lists: Mapping[str, tuple[str, ...]]) -> SenseEntry:
    if label == IGNORANCE:
        raise DataError(f"{label!r} means none of the listed senses, and cannot be one of them")
    case, pos = _chosen(lists["case"], _CASES, "case"), _chosen(lists["pos"], _TAGS, "pos")
    return SenseEntry(label, definition, lists["cues"], lists["examples"], case, pos)


def _has_rest(values: tuple[str, ...]) -> bool:
    return bool(_chosen(values, {"wordnet": "wordnet"}, "rest"))


def _sentences(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[|\r\n]", text))))


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except DataError as problem:
        raise DataError(f"{place}: {problem}") from None


def _table_terms(source: Input) -> list[Term]:
    forms: dict[str, tuple[str, ...]] = {}
    senses: dict[str, dict[str, SenseEntry]] = {}
    spellings: dict[str, str] = {}
    rest: dict[str, bool] = {}
    unread: dict[str, None] = {}
    lemma = ""
    for row in read_table(source, _COLUMNS):
        if isinstance(row, DataError):
            raise row
        cells = {role: row.cells.get(role, "").strip() for role in _COLUMNS}
        lemma = cells["term"] or lemma  # a merged or empty cell continues the term above
        label = cells["sense"]
        if not lemma or not label:
            raise DataError(f"{row.place}: the row has no {'sense' if lemma else 'term'}")
        earlier = spellings.setdefault(fold(plain_spelling(lemma)), lemma)
        if plain_spelling(earlier) != plain_spelling(lemma):
            raise DataError(f"{row.place}: {lemma!r} is spelt {earlier!r} above. Use one spelling")
        lemma = earlier
        if label in senses.setdefault(lemma, {}):
            raise DataError(f"{row.place}: the sense {label!r} of {lemma!r} is given twice")
        lists = {role: _split(cells[role]) for role in ("cues", "case", "pos")}
        with _at(row.place):
            lists["examples"] = _sentences(cells["examples"])
            senses[lemma][label] = _entry(label, cells["definition"], lists)
            rest[lemma] = _has_rest(_split(cells["rest"])) or rest.get(lemma, False)
        forms[lemma] = forms.get(lemma, ()) + _split(cells["forms"])
        if "definition" not in row.cells:
            unread |= {name: None for name, cell in row.fields.items() if cell.strip()}
    if unread:
        warnings.warn(
            f"{source.name}: nothing is read from {', '.join(map(repr, list(unread)[:5]))}. "
            'If one holds the senses\' definitions, head it "definition".',
            WsdWarning,
            stacklevel=2,
        )
    return [
        _term(lemma, forms[lemma], list(senses[lemma].values()), rest[lemma]) for lemma in senses
    ]


class _Tree:
    """An inventory as lists, mappings and strings."""

    def __init__(self, root: Any, name: str, has_lines: bool = True) -> None:
        self._root, self._name, self._has_lines = root, name, has_lines
        self._line, self._near = 1, "at its start"

    def terms(self) -> Iterator[Term]:
        root = self._root or []
        if isinstance(root, dict) and list(root) == ["terms"] and "senses" not in root["terms"]:
            root = root["terms"]
        for lemma, body in self._named(root, "term", "lemma"):
            if not isinstance(body, dict):
                body = {"senses": body}
            self._allow(body, "forms", "senses", "rest")
            rest = self._list(body.get("rest", ""), "rest")
            with _at(self._place):
                has_rest = _has_rest(rest)
            forms = self._list(body.get("forms", ""), "forms")
            entries = self._named(body.get("senses") or [], "sense", "label")
            senses = [self._sense(*entry) for entry in entries]
            if not senses:
                raise self._error(f"{lemma!r} has no senses")
            yield _term(lemma, forms, senses, has_rest)

    def _sense(self, label: str, body: Any) -> SenseEntry:
        if not isinstance(body, dict):
            body = {"definition": body}
        self._allow(body, *_SENSE_FIELDS)
        definition = self._text(body.get("definition", ""), "the definition")
        lists = {name: self._list(body.get(name, ""), name) for name in _SENSE_FIELDS[1:]}
        with _at(self._place):
            return _entry(label, "" if definition in ("null", "~") else definition, lists)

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
        split = _sentences if what == "examples" else _split
        return () if value in ("null", "~") else split(self._text(value, what))

    def _text(self, value: Any, what: str) -> str:
        if not isinstance(value, str):
            raise self._error(f"{what} must be plain text. Put text that has a colon in quotes")
        self._line = getattr(value, "line", self._line)
        self._near = f"near {value[:40]!r}" if value else self._near
        return str(value).strip()

    @property
    def _place(self) -> str:
        return f"{self._name}:{self._line}" if self._has_lines else f"{self._name}, {self._near}"

    def _error(self, cause: str) -> DataError:
        return DataError(f"{self._place}: {cause}")
