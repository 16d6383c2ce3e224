"""Glossaries as lists, mappings and strings: from YAML, JSON or Python."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...errors import DataError
from ...lexicon.glossary import SenseEntry
from .. import limits
from ..header import Columns, find_roles
from ..streams import without_surrogates
from ..tables import Grid
from .entries import Entry, at, has_rest, sense_entry, split_list, split_sentences

_TEXTS, _LISTS = ("definition", "is_a", "count"), ("cues", "examples", "case", "pos")


def as_texts(value: Any, depth: int = 1) -> Any:
    """A copy in which every scalar is a string, as when YAML is parsed."""
    if depth > limits.MAX_NESTING:
        raise DataError(f"The inventory is nested past the limit of {limits.MAX_NESTING} levels.")
    if isinstance(value, Mapping):
        return {str(key): as_texts(one, depth + 1) for key, one in value.items()}
    if isinstance(value, list | tuple | set):
        return [as_texts(one, depth + 1) for one in value]
    return "" if value is None else without_surrogates(str(value))


def unwrapped(root: Any) -> Any:
    """The terms may stand under one key, such as `terms`, with a title or a version beside it."""
    if not isinstance(root, dict):
        return root or []
    inner = [(key, one) for key, one in root.items() if not isinstance(one, str)]
    if len(inner) != 1:
        return root
    key, value = inner[0]
    records = isinstance(value, list) and all(
        isinstance(one, dict) and len(one) > 1 for one in value
    )
    if (
        records
        and value
        and not any({"label", "sense"} & one.keys() and "term" not in one for one in value)
    ):
        return value
    return (
        value
        if key.lower() in ("terms", "glossary", "acronyms") and "senses" not in value
        else root
    )


def record_grid(root: Any, columns: Columns, language: str) -> Grid | None:
    """As a table, if it is records of one sense each: in a list, or each under its term."""
    if isinstance(root, dict):
        # A `sense` that is no text is a slip for `senses`, which `Tree` names.
        if not all(
            isinstance(body, dict) and isinstance(body.get("sense", ""), str)
            for body in root.values()
        ):
            return None
        term = columns["term"].names[0]
        root = [{term: name, **body} for name, body in root.items()]
        if not all(find_roles(list(record), columns) for record in root):
            return None
    if not isinstance(root, list) or not all(isinstance(one, dict) for one in root):
        return None
    if any("senses" in one for one in root) or all(len(one) == 1 for one in root):
        return None
    # A multilingual glossary has each language's fields under its code.
    if any(isinstance(one.get(language), dict) for one in root):
        root = [one[language] for one in root if isinstance(one.get(language), dict)]
    header = list(dict.fromkeys(key for record in root for key in record))
    roles = find_roles(header, columns) or {}
    meanings = [header[roles[role]] for role in ("sense", "definition") if role in roles]
    rows = [
        (getattr(list(record)[-1], "line", number), [_cell(one.get(key, "")) for key in header])
        for number, record in enumerate(root, 1)
        if record
        for one in _by_sense(record, meanings)
    ]
    return [(rows[0][0], header), *rows] if rows else None


def _by_sense(record: dict[str, Any], meanings: list[str]) -> list[dict[str, Any]]:
    """Where the first of these fields is a list, each of its items is a sense."""
    key = next((key for key in meanings if record.get(key)), None)
    if key is None or not isinstance(record[key], list):
        return [record]
    return [record | {key: one} for one in record[key]]


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(one for one in value if isinstance(one, str))
    return "" if isinstance(value, dict) or value in ("null", "~") else str(value)


class Tree:
    """Terms with their senses under them, or each with one text."""

    def __init__(self, root: Any, name: str) -> None:
        self._root, self._name = root, name
        self._line, self._near = 0, "at its start"

    def entries(self) -> Iterator[Entry]:
        for lemma, body in self._named(self._root, "term", "lemma"):
            place = self._place
            if isinstance(body, str) and body.strip():
                yield Entry(place, lemma, SenseEntry("", self._text(body, "the definition")))
                continue
            if not isinstance(body, dict):
                body = {"senses": body}
            if "definition" in body and "senses" not in body:
                forms, aliases = (
                    self._list(body.pop(key, ""), key) for key in ("forms", "aliases")
                )
                yield Entry(place, lemma, self._sense("", body), forms, aliases)
                continue
            self._allow(body, "forms", "senses", "rest")
            rest = self._list(body.get("rest", ""), "rest")
            with at(self._place):
                open_ended = has_rest(rest)
            forms = self._list(body.get("forms", ""), "forms")
            entries = self._named(body.get("senses") or [], "sense", "label")
            if not (senses := [self._sense(*entry) for entry in entries]):
                raise self._error(f"{lemma!r} has no senses")
            yield from (
                Entry(place, lemma, one, forms, (), open_ended, whole=True) for one in senses
            )

    def _sense(self, label: str, body: Any) -> SenseEntry:
        if not isinstance(body, dict):
            body = {"definition": body}
        self._allow(body, *_TEXTS, *_LISTS)
        texts = {name: _cell(self._text(body.get(name, ""), f"the {name}")) for name in _TEXTS}
        lists = {name: self._list(body.get(name, ""), name) for name in _LISTS}
        with at(self._place):
            return sense_entry(label, texts, lists)

    def _named(self, entries: Any, *keys: str) -> Iterator[tuple[str, Any]]:
        """Names and bodies: from a mapping, or a list of names or of mappings that hold theirs."""
        if isinstance(entries, str):
            self._text(entries, keys[0])
            raise self._error(f"expected a list or mapping of {keys[0]}s, not {entries[:40]!r}")
        for entry in entries.items() if isinstance(entries, dict) else entries:
            if isinstance(entry, dict):
                key = next((key for key in keys if key in entry), None)
                if key is None and len(entry) != 1:
                    self._text(next(iter(entry), ""), "a key")
                    raise self._error(f'the entry needs a "{keys[0]}"')
                entry = (entry.pop(key), entry) if key else entry.popitem()
            name, body = entry if isinstance(entry, tuple) else (entry, {})
            name = self._text(name, f"a {keys[0]}")
            if not name:
                raise self._error(f"a {keys[0]} is empty")
            yield name, body

    def _allow(self, body: dict[str, Any], *keys: str) -> None:
        for key in body:
            if key not in keys:
                raise self._error(f"expected {' or '.join(keys)}, not {self._text(key, 'a key')!r}")

    def _list(self, value: Any, what: str) -> tuple[str, ...]:
        if isinstance(value, list):
            items = (self._text(item, f"each of the {what}") for item in value)
            return tuple(dict.fromkeys(filter(None, items)))
        split = split_sentences if what == "examples" else split_list
        return () if value in ("null", "~") else split(self._text(value, what))

    def _text(self, value: Any, what: str) -> str:
        if not isinstance(value, str):
            raise self._error(f"{what} must be plain text. Put text that has a colon in quotes")
        self._line = getattr(value, "line", self._line)
        self._near = f"near {value[:40]!r}" if value else self._near
        return str(value).strip()

    @property
    def _place(self) -> str:
        return f"{self._name}:{self._line}" if self._line else f"{self._name}, {self._near}"

    def _error(self, cause: str) -> DataError:
        return DataError(f"{self._place}: {cause}")
