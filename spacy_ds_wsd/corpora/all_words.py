"""The all-words XML format of Raganato, Camacho-Collados and Navigli (2017)."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, tostring

from ..errors import DataError
from .records import Mark, Record, Words
from .xml_elements import PLACE, Unit

# The format uses the first Universal tag set. spaCy takes only the second.
_TO_UNIVERSAL = {".": "PUNCT", "PRT": "PART", "CONJ": "CCONJ"}
_FROM_UNIVERSAL = {new: old for old, new in _TO_UNIVERSAL.items()}
_UNIVERSAL = {
    *("ADJ", "ADP", "ADV", "AUX", "DET", "INTJ", "NOUN", "NUM", "PRON", "PROPN", "SCONJ"),
    *("SYM", "VERB", "X", "", *_FROM_UNIVERSAL),
}
_OPENING = '<?xml version="1.0" encoding="UTF-8" ?>\n<corpus lang="en">\n'
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_all_words(
    units: Iterable[Unit], key: Mapping[tuple[str, ...], tuple[str, ...]] | None
) -> Iterator[Record]:
    """One record for each <text>. A multi-word token of the data stays one token."""
    for text, place, _ in units:
        words: list[str] = []
        pos: list[str] = []
        lemmas: list[str] = []
        starts: list[bool] = []
        marks = []
        at = 0
        for sentence in text.iter("sentence"):
            first = len(words)
            for token in sentence:
                word = (token.text or "").strip()
                if not word and token.tag == "instance":
                    raise DataError(f"{token.get(PLACE)}: instance {token.get('id')} is empty")
                if not word:
                    continue
                starts.append(len(words) == first)
                words.append(word)
                pos.append(_universal(token.get("pos", "")))
                lemmas.append(token.get("lemma", ""))
                if token.tag == "instance":
                    name = token.get("id")
                    labels = key.get((name or "",), ()) if key else ()
                    lemma, tag, line = lemmas[-1] or None, pos[-1] or None, token.get(PLACE)
                    marks.append(Mark(at, at + len(word), labels, lemma, tag, name, line))
                at += len(word) + 1
        spaces = [index < len(words) for index in range(1, len(words) + 1)]
        tokens = Words(words, spaces, None, pos, lemmas, starts)
        yield Record(" ".join(words), marks, place, tokens, group=text.get("id"))


def write_key(answers: Iterable[tuple[str, Sequence[str]]], stream: TextIO) -> None:
    """Write an "ID KEY..." line for each instance that has an answer."""
    for name, keys in answers:
        parts = [name, *([keys] if isinstance(keys, str) else keys)]
        for part in parts:
            if part.split() != [part]:
                raise DataError(f"A key file cannot hold {part!r}: it is empty or has a space")
        if len(parts) > 1:
            stream.write(" ".join(parts) + "\n")


def write_all_words(records: Iterable[Record], xml: TextIO, key: TextIO) -> None:
    """Write records that have `words`. The tokens under one mark become one instance."""
    xml.write(_OPENING)
    for number, record in enumerate(records):
        text, answers = _text_element(record, f"d{number:03}")
        xml.write(_NOT_XML.sub("\ufffd", tostring(text, encoding="unicode")))
        write_key(answers, key)
    xml.write("</corpus>\n")


def _universal(pos: str) -> str:
    pos = _TO_UNIVERSAL.get(pos, pos)
    return pos if pos in _UNIVERSAL else "X"


def _text_element(record: Record, name: str) -> tuple[Element, list[tuple[str, Sequence[str]]]]:
    words = record.words
    if words is None:
        raise DataError(f"{record.place}: the all-words format needs a tokenised text")
    widths = (len(word) + space for word, space in zip(words.words, words.spaces))
    starts = list(accumulate(widths, initial=0))
    marks = {mark.start: mark for mark in record.marks}
    text = Element("text", id=record.group or name)
    text.text = text.tail = "\n"
    answers: list[tuple[str, Sequence[str]]] = []
    index = 0
    while index < len(words.words):
        if index == 0 or (words.sent_starts and words.sent_starts[index]):
            sentence = SubElement(text, "sentence", id=f"{name}.s{len(text):03}")
            sentence.text = sentence.tail = "\n"
            instances = 0
        lemma = words.lemmas[index] if words.lemmas else ""
        pos = words.pos[index] if words.pos else ""
        if mark := marks.pop(starts[index], None):
            instance = mark.id or f"{sentence.get('id')}.t{instances:03}"
            instances += 1
            answers.append((instance, mark.labels))
            token = SubElement(sentence, "instance", id=instance)
            token.text = record.text[mark.start : mark.end]
            lemma, pos = mark.lemma or lemma, mark.pos or pos
            index = bisect_left(starts, mark.end)
            if starts[index] - words.spaces[index - 1] != mark.end:
                raise DataError(f"{record.place}: the target {token.text!r} ends inside a token")
        else:
            token = SubElement(sentence, "wf")
            token.text = words.words[index]
            index += 1
        token.attrib.update(lemma=lemma, pos=_FROM_UNIVERSAL.get(pos, pos))
        token.tail = "\n"
    if len(answers) < len(record.marks):
        raise DataError(f"{record.place}: a target starts inside a token or another target")
    return text, answers
