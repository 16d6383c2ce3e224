"""English inflection."""

import gzip
import json
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path

from .keys import PART_OF_TAG, PARTS, entry_name

IRREGULAR = Path(__file__).parent.parent / "data" / "english" / "irregular.json.gz"
ONE_SHORT_SYLLABLE_AT_END = re.compile(r"(^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
CONSONANT_Y = re.compile(r"[^aeiou]y$")


def inflections(word: str, parts_of_speech: Collection[str]) -> set[str]:
    """A lemma's regular forms. With no known part of speech, it may be a noun or a verb."""
    if len(word) < 2 or not word.isalpha():
        return set()
    parts = set(parts_of_speech) or {"NOUN", "VERB"}
    # Abbreviations and other very short words would run into unrelated ones: us, used.
    if len(word) < 3 and not parts_of_speech:
        return set()
    forms = set()
    if parts & {"NOUN", "VERB"}:
        forms |= _with_s(word)
    if "VERB" in parts:
        forms |= _with_suffix(word, "ed") | _with_suffix(word, "ing")
    if parts & {"ADJ", "ADV"}:
        forms |= _with_suffix(word, "er") | _with_suffix(word, "est")
    return forms


def english_forms(word: str, parts_of_speech: Collection[str]) -> set[str]:
    """With the irregular forms too. Those need a part of speech: "ground" may be no verb."""
    parts = {PARTS[PART_OF_TAG[tag]] for tag in parts_of_speech if tag in PART_OF_TAG}
    listed = {form for part in parts for form in _irregular().get(entry_name(word, part), ())}
    return inflections(word, parts_of_speech) | listed


@cache
def _irregular() -> dict[str, list[str]]:
    return json.loads(gzip.decompress(IRREGULAR.read_bytes()))


def _with_s(word: str) -> set[str]:
    if word.endswith(("s", "x", "z", "ch", "sh")):
        return {word + "es"}
    if CONSONANT_Y.search(word):
        return {word[:-1] + "ies"}
    return {word + "s", word + "es"} if word.endswith("o") else {word + "s"}


def _with_suffix(word: str, suffix: str) -> set[str]:
    if word.endswith("ie") and suffix == "ing":
        return {word[:-2] + "ying"}
    if word.endswith("e"):
        return {word + suffix if suffix == "ing" and word.endswith("ee") else word[:-1] + suffix}
    if CONSONANT_Y.search(word) and suffix != "ing":
        return {word[:-1] + "i" + suffix}
    if ONE_SHORT_SYLLABLE_AT_END.search(word):
        doubled = {word + word[-1] + suffix}
        # In a longer word doubling depends on the stress, which spelling does not show.
        return doubled if len(re.findall("[aeiou]+", word)) == 1 else doubled | {word + suffix}
    return {word + suffix}
