"""Read the present-day lexicon, in `lexicon/FIELD.txt`; as a command, check it and print counts.

recipes/present_day/README.md describes the format.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spacy.lang.en.stop_words import STOP_WORDS

from spacy_ds_wsd.lexicon.base import Form
from spacy_ds_wsd.lexicon.inflection import english_forms
from spacy_ds_wsd.lexicon.keys import TAG_OF_PART, entry_name
from spacy_ds_wsd.lexicon.taxonomy import node, synsets_by_entry

from ..english.forms import words_of
from .corpus import HEADER

FOLDER = Path(__file__).with_name("lexicon")
# How common a sense is beside the word's others: anywhere, or only in texts of its field.
USES = ("usual", "common", "field", "rare")
LEAST_EXAMPLES = 4
MOST_COMPARED = 6  # letters: a longer adjective takes "more"
_SETTING = re.compile(r"(is|is_a|use|means|also|forms):\s*(.*)")
_SENTENCE = re.compile(r"([^][]*)\[([^][]+)\]([^][]*)")


@dataclass(frozen=True)
class WrittenSense:
    """listed: WordNet has this sense of this word as `synset`, and it only gains examples.

    examples: each one's text, and the characters of the word in it.
    """

    word: str
    part: str
    field: str
    synset: str
    listed: bool
    use: str
    definition: str
    synonyms: tuple[str, ...]
    other_forms: tuple[str, ...]
    examples: tuple[tuple[str, int, int], ...]

    @property
    def entry(self) -> str:
        return entry_name(self.word, self.part)

    @property
    def is_cased(self) -> bool:
        return not self.word.islower()

    @property
    def forms(self) -> set[Form]:
        """A verb inflects on its first word or its last, and a noun or adjective on its last."""
        forms = set()
        for base in map(words_of, (self.word, *self.other_forms)):
            forms.add(base)
            for at in {0 if self.part == "v" else len(base) - 1, len(base) - 1}:
                if self.part == "n" or (
                    self.part == "v" and (not at or base[at] not in STOP_WORDS)
                ):
                    words = english_forms(base[at], [TAG_OF_PART[self.part]])
                    words |= {f"{base[at]}s"} if self.is_cased else set()
                elif self.part == "a" and len(base) == 1 and len(base[0]) <= MOST_COMPARED:
                    words = english_forms(base[0], ["ADJ"])
                else:
                    continue
                forms |= {(*base[:at], word, *base[at + 1 :]) for word in words}
        return forms


def parse_sense(lines: list[str], field: str) -> WrittenSense:
    if not (header := HEADER.fullmatch(lines[0])):
        raise ValueError("a sense starts with '# word pos', where pos is n, v, a or r")
    settings = {found[1]: found[2] for found in map(_SETTING.fullmatch, lines[1:]) if found}
    examples = []
    for line in (line for line in lines[1:] if not _SETTING.fullmatch(line)):
        if not (found := _SENTENCE.fullmatch(line)):
            raise ValueError(f"{line!r} is no setting, and no sentence with one word in brackets")
        examples.append(("".join(found.groups()), len(found[1]), len(found[1] + found[2])))

    def listed(name: str) -> tuple[str, ...]:
        return tuple(filter(None, map(str.strip, settings.get(name, "").split(","))))

    sense = WrittenSense(
        *header.groups(),
        field,
        settings.get("is") or settings.get("is_a", ""),
        "is" in settings,
        settings.get("use", ""),
        settings.get("means", ""),
        listed("also"),
        listed("forms"),
        tuple(examples),
    )
    _check(sense)
    return sense


def _check(sense: WrittenSense) -> None:
    if node(sense.synset) is None or sense.synset.split(".")[-2].replace("s", "a") != sense.part:
        raise ValueError(f"{sense.synset!r} is no WordNet 3.0 synset of this part of speech")
    if (sense.synset in synsets_by_entry().get(sense.entry, ())) != sense.listed:
        right = "is_a" if sense.listed else "is"
        raise ValueError(f"WordNet {'lacks' if sense.listed else 'has'} this sense: write {right}:")
    if sense.use not in USES:
        raise ValueError(f"`use` must be one of {', '.join(USES)}")
    if not (sense.listed or sense.definition):
        raise ValueError("a new sense needs `means`")
    if len({text for text, *_ in sense.examples}) < LEAST_EXAMPLES:
        raise ValueError(f"a sense needs {LEAST_EXAMPLES} different sentences")
    forms = sense.forms
    for text, start, end in sense.examples:
        if words_of(text[start:end]) not in forms or text[end : end + 1].isalpha():
            raise ValueError(f"{text[start:end]!r} is not a whole form of it: add it to `forms`")


def parse_files(paths: Iterable[Path]) -> Iterator[WrittenSense | ValueError]:
    places: dict[tuple[str, str], str] = {}
    for path in paths:
        lines = [line.strip() for line in path.read_text("utf-8-sig").split("\n")]
        firsts = [at for at, line in enumerate(lines) if line.startswith("#") or at == 0]
        for first, end in zip(firsts, [*firsts[1:], len(lines)]):
            place, block = f"{path}:{first + 1}", list(filter(None, lines[first:end]))
            try:
                if block:
                    sense = parse_sense(block, path.stem)
                    if (twin := places.setdefault((sense.entry, sense.synset), place)) != place:
                        raise ValueError(f"{twin} gives this word the same synset")
                    yield sense
            except ValueError as error:
                yield ValueError(f"{place}: {block[0]}: {error}")


@cache
def read_senses(folder: Path = FOLDER) -> list[WrittenSense]:
    """It exits with every problem, if there is any."""
    parsed = list(parse_files(sorted(folder.glob("*.txt"))))
    if problems := [str(one) for one in parsed if isinstance(one, ValueError)]:
        sys.exit("\n".join(problems))
    return [one for one in parsed if isinstance(one, WrittenSense)]


if __name__ == "__main__":
    senses = read_senses()
    for field in sorted({sense.field for sense in senses}):
        kinds = [sense.listed for sense in senses if sense.field == field]
        print(f"{field}: {kinds.count(False)} new senses, {sum(kinds)} of WordNet's")
