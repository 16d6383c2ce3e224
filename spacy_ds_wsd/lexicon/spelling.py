"""Differences of spelling that no reader sees, or that a keyboard decides."""

import unicodedata
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")
# Past this many letters, a word with a capital or two inside is a name, such as "JavaScript".
MAX_ABBREVIATION = 5

_LOOK_ALIKES = str.maketrans(dict.fromkeys("‘’ʼ´′", "'") | dict.fromkeys("‐‑", "-"))


def is_invisible(character: str) -> bool:
    """Soft hyphens, zero-width characters, direction marks and the like."""
    return unicodedata.category(character) == "Cf"


def plain_spelling(text: str) -> str:
    """In NFKC, with one kind of apostrophe and hyphen, and nothing invisible. Case is kept."""
    if text.isascii():
        return text
    visible = "".join(one for one in text.translate(_LOOK_ALIKES) if not is_invisible(one))
    return unicodedata.normalize("NFKC", visible)


def term_key(lemma: str) -> str:
    """Lemmas with the same key are one term, unless a glossary lists them as abbreviations."""
    return plain_spelling(lemma).casefold()


def is_abbreviation(text: str) -> bool:
    """Whether its capitals are its own, as in "A", "Ca", "ToM" and "CHARGE", unlike "Bank"."""
    letters = list(filter(str.isalpha, text))
    capitals = sum(map(str.isupper, letters))
    if not capitals or len(text.split()) > 1:
        return False
    if "-" in text and all(part.istitle() and len(part) > 1 for part in text.split("-")):
        return False  # as in "Wi-Fi"
    if capitals > letters[0].isupper():
        return len(letters) <= MAX_ABBREVIATION or 2 * capitals >= len(letters)
    return len(letters) <= 2 or (text.isascii() and set("aeiouy").isdisjoint(text.lower()))


def term_identity(lemma: str) -> str:
    """What tells a glossary's terms apart: "Ca" is not "CA", and "Bank" is "bank"."""
    return plain_spelling(lemma) if is_abbreviation(lemma) else term_key(lemma)


def by_spelling(values: Mapping[str, T]) -> dict[str, T]:
    """For `look_up`."""
    return {
        key(name): values[name]
        for key in (term_key, term_identity)
        for name in reversed(list(values))
    }


def look_up(values: Mapping[str, T], lemma: str) -> T | None:
    """The term that is spelt so, or else one that differs only in letter case."""
    return values.get(term_identity(lemma), values.get(term_key(lemma)))
