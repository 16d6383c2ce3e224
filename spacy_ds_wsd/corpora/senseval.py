"""Senseval lexical-sample XML, both the tagged and the plain kind."""

import re
from collections.abc import Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from ..errors import DataError
from .records import Mark, Record, Words
from .xml_elements import Unit

_POS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "j": "ADJ", "r": "ADV"}
_LEXELT = re.compile(r"(.+)[.-]([nvajr])")


def read_instances(
    units: Iterable[Unit], key: Mapping[tuple[str, ...], tuple[str, ...]] | None
) -> Iterator[Record | DataError]:
    """One record for each <instance>. A key's answers replace the inline ones."""
    for unit in units:
        try:
            yield _record(unit, key)
        except DataError as problem:
            yield problem


def _record(unit: Unit, key: Mapping[tuple[str, ...], tuple[str, ...]] | None) -> Record:
    instance, place, lexelt = unit
    context = instance.find("context")
    if context is None:
        raise DataError(f"{place}: the instance has no <context>")
    tagged = context.find(".//wf") is not None
    text, words, (start, end) = _tagged(context) if tagged else _plain(context)
    if start >= end:
        raise DataError(f"{place}: the context marks no word with <head>")

    item, name = lexelt.get("item", ""), instance.get("id")
    inline = (answer.get("senseid") for answer in instance.findall("answer"))
    labels = tuple(dict.fromkeys(label for label in inline if label))
    if key is not None:
        labels = key.get((item, name or ""), labels)
    parts = _LEXELT.fullmatch(item)
    lemma, suffix = parts.groups() if parts else (item, lexelt.get("pos", ""))
    mark = Mark(start, end, labels, lemma or None, _POS.get(suffix), name)
    return Record(text, [mark], place, words)


def _tagged(context: Element) -> tuple[str, Words, tuple[int, int]]:
    words: list[str] = []
    tags: list[str] = []
    heads: list[tuple[int, int]] = []

    def add_bare(text: str) -> None:
        for word in text.split():
            words.append(word)
            tags.append("")

    def walk(parent: Element) -> None:
        add_bare(parent.text or "")
        for child in parent:
            if child.tag == "wf" and not len(child):
                if word := (child.text or "").strip():
                    words.append(word)
                    tags.append(child.get("pos", ""))
            else:
                first = len(words)
                walk(child)
                if child.tag == "wf":  # <wf><head>word</head></wf>
                    tags[first:] = [child.get("pos", "")] * (len(words) - first)
                if child.tag == "head" and len(words) > first:
                    heads.append((first, len(words)))
            if (tail := child.tail) and tail != " ":
                add_bare(tail)

    walk(context)
    first, last = heads[0] if heads else (0, 0)
    start = sum(map(len, words[:first])) + first
    spaces = [True] * (len(words) - 1) + [False]
    span = start, start + len(" ".join(words[first:last]))
    return " ".join(words), Words(words, spaces, tags), span


def _plain(context: Element) -> tuple[str, None, tuple[int, int]]:
    # Senseval-3's training set marks every copy of the word in the target's sentence.
    # Its test set marks one, which in nine such sentences out of ten is the first.
    head = context.find(".//head")
    if head is None or not (word := " ".join("".join(head.itertext()).split())):
        return "", None, (0, 0)
    head.text = "\0" + (head.text or "")  # XML cannot hold a NUL, so this one is ours
    before, _, after = "".join(context.itertext()).partition("\0")
    gap = " " if before[-1:].isspace() or after[:1].isspace() else ""
    before = (" ".join(before.split()) + gap).lstrip()
    return before + " ".join(after.split()), None, (len(before), len(before) + len(word))
