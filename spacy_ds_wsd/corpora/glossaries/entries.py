"""From a glossary's entries, in any format, to its terms and senses."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from spacy.parts_of_speech import IDS as POS_IDS

from ...errors import DataError, WsdWarning
from ...evidence.masses import IGNORANCE
from ...lexicon.base import CASES
from ...lexicon.glossary import SenseEntry, Term
from ...lexicon.long_forms import spells
from ...lexicon.spelling import by_spelling, is_abbreviation, look_up, term_identity
from ...lexicon.taxonomy import name_at, node
from .. import limits

# A definition up to this long can be its sense's label.
LABEL_CHARS = 80
_CASES = {case: case for case in CASES} | dict.fromkeys(("capitalised", "capitalized"), "title")
_TAGS = {tag.lower(): tag for tag in POS_IDS if tag} | {"adjective": "ADJ", "adverb": "ADV"}
_SEPARATOR = re.compile("[,;|\r\n，、；]")
_BRACKETED = re.compile(r"(.*\S)\s+\(([^()]+)\)")
_ALSO = re.compile(
    r"(?i)(?:also(?: known as| called)?|a\.?k\.?a\.?|or|formerly|abbr\w*\.?)[:,]?\s+"
)
_SEE = re.compile(
    r"(?i)see(?: also)?:?\s+(?:the entry for\s+)?[\"“']?(.{1,80}?)[\"”']?"
    r"(?: for (?:more|details?)\b[^.]*)?\s*\.?"
)
_NUMBER = re.compile(r"(?:^|\s)\(?\d{1,2}[.)]\s+")
_LETTER = re.compile(r"(?:^|\s)\(?[a-h]\)\s+")


@dataclass(frozen=True)
class Entry:
    """One row, record or heading. Its sense may have a definition and no label.

    aliases: other names, each of which becomes a term of its own if other entries have it too.
    whole: its heading and its sense are to be taken as they stand.
    """

    place: str
    heading: str
    sense: SenseEntry
    forms: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    rest: bool = False
    whole: bool = False


def split_list(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(text)))))


def split_sentences(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[|\r\n]", text))))


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except DataError as problem:
        raise DataError(f"{place}: {problem}") from None


def sense_entry(
    label: str, texts: Mapping[str, str], lists: Mapping[str, tuple[str, ...]]
) -> SenseEntry:
    """texts: its definition, `is_a` and count. lists: its cues, examples, cases and tags."""
    if label == IGNORANCE:
        raise DataError(f"{label!r} means none of the listed senses, and cannot be one of them")
    case, pos = _chosen(lists["case"], _CASES, "case"), _chosen(lists["pos"], _TAGS, "pos")
    digits = re.sub(r"[,\s]|\.0+$", "", texts["count"])
    count = float(digits) if digits.isdecimal() and len(digits) < 16 else None
    parent = name_at(texts["is_a"]) or texts["is_a"]
    if parent and node(parent) is None:
        raise DataError(
            f"is_a must be a WordNet 3.0 synset, such as dog.n.01, and is {parent[:40]!r}"
        )
    definition = texts["definition"].replace("\u00a0", " ")  # as pasted from a web page
    return SenseEntry(
        label, definition, lists["cues"], lists["examples"], case, pos, parent, count=count
    )


def has_rest(values: tuple[str, ...]) -> bool:
    return bool(_chosen(values, {"wordnet": "wordnet"}, "rest"))


def terms_from(entries: Sequence[Entry], name: str) -> list[Term]:
    """One term for the entries whose headings differ only in ways that say nothing."""
    if empty := [one for one in entries if not (one.sense.label or one.sense.definition)]:
        places = ", ".join(f"{one.heading[:30]!r} at {one.place}" for one in empty[:3])
        message = f"{len(empty)} term(s) have no sense or definition, and are left out: {places}"
        warnings.warn(message + ", …" * (len(empty) > 3), WsdWarning, stacklevel=2)
    entries = [
        part for one in entries if one.sense.label or one.sense.definition for part in _parts(one)
    ]
    by_term: dict[str, list[Entry]] = defaultdict(list)
    for entry in _with_shared_aliases(_followed(_labelled(entries))):
        by_term[term_identity(entry.heading)].append(entry)
    terms = list(map(_term, by_term.values()))
    for term in terms:
        if len(term.senses) > limits.MAX_SENSES:
            raise DataError(
                f"{name}: {term.lemma!r} has {len(term.senses):,} senses, past the limit of "
                f"{limits.MAX_SENSES:,}. Are the terms and senses in the right columns?"
            )
    return terms


def _chosen(values: tuple[str, ...], choices: Mapping[str, str], what: str) -> tuple[str, ...]:
    for value in values:
        if value.lower() not in choices:
            names = ", ".join(dict.fromkeys(choices.values()))
            raise DataError(f"{what} must be among {names}, and is {value[:40]!r}")
    return tuple(choices[value.lower()] for value in values)


def _parts(entry: Entry) -> list[Entry]:
    """With its heading taken apart, and one entry for each sense that its cell lists."""
    heading, sense = " ".join(entry.heading.split()), entry.sense
    heading, aliases = re.sub(r"(?<=\w)\(e?s\)$", "", heading), list(entry.aliases)
    if found := _BRACKETED.fullmatch(heading):
        heading, note = found.groups()
        if _ALSO.match(note) or _abbreviates(note, heading) or _abbreviates(heading, note):
            aliases += split_list(_ALSO.sub("", note))
        elif not sense.label and not _SEE.fullmatch(sense.definition):
            sense = replace(sense, label=found[0])  # "Index (relation)" is one sense of "Index"
    heading, *others = heading.split(" / ")
    # A word's last full stop may be a sentence's. The tokenizer leaves it on some, such as "Dr.".
    dotted = (heading,) if re.fullmatch(r"[^.]*\w\.", heading) else ()
    entry = replace(entry, heading=heading[:-1] if dotted else heading, sense=sense)
    entry = replace(entry, forms=entry.forms + dotted, aliases=(*aliases, *others))
    field = "label" if sense.label else "definition"
    if entry.whole or (sense.label and sense.definition):
        return [entry]
    texts = _senses_in(getattr(sense, field), entry.heading)
    return [replace(entry, sense=replace(sense, **{field: text})) for text in texts]  # type: ignore[arg-type]


def _abbreviates(short: str, long: str) -> bool:
    first = split_list(short)[:1] or ("",)
    return len(short) < len(long) and (is_abbreviation(first[0]) or _spells(long, short))


def _spells(text: str, term: str) -> bool:
    return spells(re.findall(r"[^\W_]+", text.lower()), re.sub(r"[\W_]", "", term.lower()))


def _senses_in(text: str, term: str) -> list[str]:
    """Numbered senses, or an abbreviation's long forms. A definition may hold a semicolon too."""
    if re.match(r"\(?1[.)]\s", text) and re.search(r"\s\(?2[.)]\s", text):
        return [part.strip(" ;") for part in _NUMBER.split(text) if part.strip(" ;")]
    if re.match(r"\(?a\)\s", text) and re.search(r"\s\(?b\)\s", text):
        return [part.strip(" ;") for part in _LETTER.split(text) if part.strip(" ;")]
    whole = [re.sub(r"(?i)^\((see .*)\)\.?$", r"\1", " ".join(text.split()))]
    if not (is_abbreviation(term) or len(term) <= 4):
        return whole
    parts = [part.strip() for part in text.split(";") if part.strip()]
    alike = sum(part[0].lower() == term[0].lower() for part in parts)
    if alike > 1 and all(len(part) <= LABEL_CHARS and "." not in part[:-1] for part in parts):
        return parts
    parts = re.split(r"\s*(?:[,/\n]|\bor\b)\s*", text)
    return parts if len(parts) > 1 and all(_spells(part, term) for part in parts) else whole


def _labelled(entries: Sequence[Entry]) -> list[Entry]:
    """Long forms are their own labels. In a glossary of long definitions, the terms are."""
    lengths = [len(one.sense.definition) for one in entries if not one.sense.label]
    short = 4 * sum(length <= LABEL_CHARS for length in lengths) >= 3 * len(lengths)
    seen: dict[str, list[str]] = defaultdict(list)

    def label(entry: Entry) -> str:
        definition = " ".join(entry.sense.definition.split())
        if _SEE.fullmatch(definition) or (
            short and len(definition) <= LABEL_CHARS and definition != IGNORANCE
        ):
            return definition
        if definition not in (earlier := seen[term_identity(entry.heading)]):
            earlier.append(definition)
        number = earlier.index(definition) + 1
        return entry.heading + f" ({number})" * (number > 1)

    return [
        one if one.sense.label else replace(one, sense=replace(one.sense, label=label(one)))
        for one in entries
    ]


def _followed(entries: Sequence[Entry]) -> list[Entry]:
    """ "See X" gives a term the senses of X, or if there is no such entry, the sense X."""
    named: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        for name in dict.fromkeys(map(term_identity, (entry.heading, *entry.aliases))):
            named[name].append(entry)
    targets, followed = by_spelling(named), []
    for entry in entries:
        waiting, visited = [entry], {id(entry)}
        while waiting:
            sense = waiting.pop(0).sense
            if entry.whole or not (found := _SEE.fullmatch(sense.label)):
                followed.append(replace(entry, sense=sense))
                continue
            others = look_up(targets, found[1]) or [
                one
                for name in re.split(r",\s*|\s+and\s+", found[1].partition(" (")[0])
                for one in look_up(targets, name) or ()
            ]
            if not (fresh := [one for one in others if id(one) not in visited]):
                followed.append(replace(entry, sense=replace(sense, label=found[1], definition="")))
            visited.update(map(id, fresh))
            waiting += fresh
    return followed


def _with_shared_aliases(entries: Sequence[Entry]) -> Iterator[Entry]:
    """An alias of one term is a form of it. One that several have needs its senses told apart."""
    owners = defaultdict(set)
    for entry in entries:
        for name in (entry.heading, *entry.aliases):
            owners[term_identity(name)].add(term_identity(entry.heading))
    for entry in entries:
        shared = [alias for alias in entry.aliases if len(owners[term_identity(alias)]) > 1]
        yield replace(
            entry, forms=(*entry.forms, *(one for one in entry.aliases if one not in shared))
        )
        yield from (Entry(entry.place, alias, entry.sense) for alias in shared)


def _term(entries: Sequence[Entry]) -> Term:
    """Rows that repeat a sense add up."""
    senses: dict[str, SenseEntry] = {}
    for sense in (entry.sense for entry in entries):
        first = senses.setdefault(sense.label, sense)
        definitions = dict.fromkeys(filter(None, (first.definition, sense.definition)))
        senses[sense.label] = replace(
            first,
            definition=first.definition
            if sense.definition in first.definition
            else " ".join(definitions),
            cues=tuple(dict.fromkeys(first.cues + sense.cues)),
            examples=tuple(dict.fromkeys(first.examples + sense.examples)),
            is_a=first.is_a or sense.is_a,
        )
    forms = dict.fromkeys(form for one in entries for form in (one.heading, *one.forms))
    return Term(
        entries[0].heading, tuple(forms), tuple(senses.values()), any(one.rest for one in entries)
    )
