"""Differences of spelling that no reader sees, or that a keyboard decides."""

import unicodedata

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
    """Lemmas with the same key are one term."""
    return plain_spelling(lemma).casefold()
