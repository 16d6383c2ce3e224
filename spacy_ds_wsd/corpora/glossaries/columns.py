"""Glossaries as rows under headings: tables, and lists of records."""

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping

from ...errors import DataError, WsdWarning
from ..header import Column, Columns
from ..options import ReadOptions
from ..tables import TableRow
from .entries import Entry, at, has_rest, sense_entry, split_list, split_sentences

_NAMES = {
    "term": "term, lemma, word, headword, title, name, concept, entry, phrase, terms, keyword",
    "short": "abbreviation, acronym, short form, short name, short, shorthand, initialism, abbr, "
    "abbrev, abbreviations, acronyms",
    "sense": "sense, label, long form, expansion, full form, full name, full term, long name, "
    "expanded form, stands for, what it stands for, spelled out, long, full, meaning, meanings",
    "definition": "definition, definitions, gloss, description, def, explanation, meaning, "
    "descriptions, summary, what it means",
    "forms": "forms, form",
    "aliases": "aliases, alias, synonyms, synonym, also known as, aka",
    "cues": "cues, cue, cue words, keywords",
    "examples": "examples, example, example sentence, example sentences",
    "case": "case, letter case",
    "pos": "pos, part of speech",
    "is_a": "is a",
    "count": "count",
    "rest": "rest",
}
# Either of two columns can have the terms, and either of two what they mean.
_ALTERNATIVES = {"term": ("short",), "sense": ("definition",)}
_OPTIONS = {"term": "--term-column", "sense": "--sense-column or --definition-column"}
_RULE = re.compile(r"[\s:=-]*")


def glossary_columns(options: ReadOptions) -> Columns:
    named = {role: vars(options).get(f"{role}_column") for role in ("term", "sense", "definition")}
    return {
        role: Column((name,), True, f"--{role}-column")
        if (name := named.get(role))
        else Column(
            tuple(names.split(", ")),
            role in _ALTERNATIVES,
            _OPTIONS.get(role, ""),
            _ALTERNATIVES.get(role, ()),
            compound=True,
        )
        for role, names in _NAMES.items()
    }


def with_long_forms(columns: Columns) -> Columns:
    """For a table such as `Acronym,Term`, whose terms are what its abbreviations mean."""
    sense = columns["sense"]
    names = (*sense.names, *columns["term"].names) if sense.compound else sense.names
    return {
        **{role: one for role, one in columns.items() if role != "term" or not one.compound},
        "short": Column(columns["short"].names, columns["term"].compound, compound=True),
        "sense": Column(names, True, sense.option, compound=True),
    }


def row_entries(rows: Iterable[TableRow | DataError]) -> Iterator[Entry]:
    heading, unread, place = "", dict[str, None](), ""
    for row in rows:
        if isinstance(row, DataError):
            raise row
        cells = {role: row.cells.get(role, "").strip() for role in _NAMES}
        if _RULE.fullmatch("".join(cells.values())):  # as under a Markdown table's header
            continue
        # A merged or empty cell continues the term above.
        if not (heading := cells["term"] or cells["short"] or heading):
            raise DataError(f"{row.place}: the row has no term")
        lists = {role: split_list(cells[role]) for role in ("cues", "case", "pos")}
        lists["examples"] = split_sentences(cells["examples"])
        aliases = split_list(cells["aliases"]) + split_list(cells["short"]) * bool(cells["term"])
        with at(row.place):
            sense, rest = (
                sense_entry(cells["sense"], cells, lists),
                has_rest(split_list(cells["rest"])),
            )
        yield Entry(row.place, heading, sense, split_list(cells["forms"]), aliases, rest)
        if "definition" not in row.cells:
            unread |= {name: None for name, cell in row.fields.items() if cell.strip()}
            place = place or row.place
    if names := ", ".join(map(repr, list(unread)[:5])):
        warnings.warn(
            f"{place.rpartition(':')[0]}: nothing is read from {names}. "
            "If one holds the senses' definitions, name it with --definition-column.",
            WsdWarning,
            stacklevel=2,
        )


def described(headings: Mapping[str, str]) -> str:
    """Which column was read as what. headings: by role."""
    names = {"short": "aliases" if "term" in headings else "term"}
    return ", ".join(
        f"{names.get(role, role)} from {headings[role]!r}" for role in _NAMES if role in headings
    )
