"""Finding a row's target in its text, from a word or from brackets."""

import re
import unicodedata

from ..errors import DataError

_BRACKETS = re.compile(r"\[([^\[\]]*)\]")
# Thai to Tibetan, Myanmar, Khmer, Chinese and Japanese have no spaces; Korean attaches particles.
_UNSPACED = re.compile(
    "[\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
    "\U00020000-\U0003ffff]"
)


def locate(text: str, word: str, lemma: str) -> tuple[str, int, int]:
    """The text without the target's brackets, and the target's offsets in it."""
    marked = [match for match in _BRACKETS.finditer(text) if match[1].strip()]
    hint = word or lemma
    if word or (lemma and len(marked) > 1):
        # Other brackets, such as [1] or [sic], belong to the text.
        marked = [m for m in marked if fold(m[1]).startswith(fold(hint)[: max(3, len(hint) - 2)])]
    if len(marked) > 1:
        raise DataError("several words are in [brackets]. Give the target in a word column")
    if marked:
        start, end = marked[0].span()
        return text[:start] + marked[0][1] + text[end:], start, end - 2
    if not hint:
        raise DataError(
            "the row has no target. Mark it as [word], or give a word column (--word-column) "
            "or offsets (--start-column, --end-column)"
        )
    found = occurrences(text, hint)
    if len(found) != 1:
        fault = f"occurs {len(found)} times in" if found else "is not a word of"
        raise DataError(f"{hint!r} {fault} the text. Put the target in [brackets], or give offsets")
    return text, *found[0]


def could_be_form(covered: str, word: str) -> bool:
    """Whether offsets that cover this text can mean this word, perhaps inflected."""
    covered, word = fold(covered), fold(word)
    return covered == word or (covered[:2] == word[:2] and not word.startswith(covered))


def fold(text: str) -> str:
    """The text without differences of case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def occurrences(text: str, word: str) -> list[tuple[int, int]]:
    spellings = {word, unicodedata.normalize("NFC", word), unicodedata.normalize("NFD", word)}
    pattern = "|".join(r"\s+".join(map(re.escape, form.split())) for form in sorted(spellings))
    spans = (match.span() for match in re.finditer(pattern, text, re.IGNORECASE))
    return [span for span in spans if not any(inside_word(text, at) for at in span)]


def inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and all(
        unicodedata.category(char)[0] in "LMN" and not _UNSPACED.match(char)
        for char in text[at - 1 : at + 1]
    )


def fold_label(label: str) -> str:
    """Labels that fold alike were probably meant as one."""
    return fold(label).replace(" ", "")
