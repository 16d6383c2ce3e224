"""Abbreviations that a text defines, as "long form (LF)" or "LF (long form)".

The method is that of Schwartz and Hearst (2003), with words' initials tried first.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..lexicon.long_forms import LINKS, spells
from .excerpts import sentence_around

_BRACKETS = re.compile(r"[(（]([^()（）]{2,120})[)）]|(?<= )\[(\w{2,12})](?![(\[])")
_EMPHASIS = re.compile(r"(?<!\w)[*_`]+(?=\w)|(?<=[^\W_])[*_`]+(?!\w)")
_DIGITS = dict(zip(("one", "two", "three", "four", "five"), "12345"))
# What may stand in the bracket before the short form, and before the long one.
_CALLED = (
    r"(?:(?:\w+ ){0,2}(?:abbr\.|abbreviated|shortened|known|referred|called|now|here(?:in)?after)"
    r"(?: to)?(?: as)?\s+|or\s+)?(?:the\s+)?"
)
_STANDS_FOR = re.compile(
    r"(?i)^\W*(?:(?:\w+ ){0,2}(?:short|stands|standing|acronym|abbreviation) (?:for|of)\s+|for\s+)?"
    r"\W*(?:(?:the|an?)\s+)?"
)
_SHORT = re.compile(
    rf"""{_CALLED}["“']?([^\W_][\w&./-]{{1,11}})(?:['’]s)?["”']?"""
    r"(?:\s*[,;:—].*|\s+(?:or|/)\s.*|\s+for short|\s+\d{4})?",
    re.DOTALL,
)
_LAST_WORD = re.compile(r"""(?<![\w&./-])([^\W_][\w&./-]{1,11})["”']?\s*$""")
_CLAUSE_END = re.compile(r"[,;]\s|\s(?:and )?also known\s")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
# A long form does not reach back over these.
_BREAK = re.compile(r"[()\[\]:;=!?]|(?<=\w\w)\.\s")
# A quantity, a Roman numeral or an identifier.
_NO_ABBREVIATION = re.compile(r"\d+[kKMGT]?B|[IVX]+|.*_.*")
REACH = 160  # characters
# The letters of a word that are compared, so that "organisation" is "organizations".
STEM_LETTERS = 5
_ENDING = re.compile(r"(?<=(.))\1(ing|ed)$|(?<=...)(ing|ed|s)$")
EXAMPLES = 5


class Definition(NamedTuple):
    short: str
    long: str
    end: int  # of the bracket


def defined_in(text: str) -> Iterator[Definition]:
    for bracket in _BRACKETS.finditer(text):
        parts = text[max(bracket.start() - REACH, 0) : bracket.start()], bracket[1] or bracket[2]
        before, inside = (_EMPHASIS.sub("", part).strip() for part in parts)
        if pair := _short_inside(before, inside) or _long_inside(before, inside):
            yield Definition(*pair, bracket.end())


def _short_inside(before: str, inside: str) -> tuple[str, str] | None:
    # Both may end in the same word: "Open Systems Interconnection model (OSI model)".
    (head, _, last), (rest, _, final) = inside.rpartition(" "), before.rpartition(" ")
    if head and "," not in head and last.lower() == final.lower():
        before, inside = rest, head
    short = _SHORT.fullmatch(inside)
    long = short and _long_form(short[1], _BREAK.split(before)[-1])
    return (short[1], long) if short and long else None


def _long_inside(before: str, inside: str) -> tuple[str, str] | None:
    if not (short := _LAST_WORD.search(before[-20:])):
        return None
    clause = " ".join(_CLAUSE_END.split(_STANDS_FOR.sub("", inside))[0].strip("\"“”' ").split())
    wordy = " " in clause or len(short[1]) > 2  # two letters fit one word by chance
    return (
        (short[1], clause) if wordy and clause and _long_form(short[1], clause) == clause else None
    )


def _long_form(short: str, text: str) -> str:
    """The shortest end of the text that spells it."""
    if not any(map(str.isupper, short[1:])) or _NO_ABBREVIATION.fullmatch(short):
        return ""
    if repeats := re.fullmatch(r"(\D*)([A-Z])([2-4])(\D*)", short):  # as in W3C
        spelt_out = repeats[1] + repeats[2] * int(repeats[3]) + repeats[4]
        if long := _long_form(spelt_out, text):
            return long
    letters = "".join(
        filter(str.isalnum, re.sub(r"(?<=[A-Z])s$|(?<=[A-Z]{3})\d$", "", short))
    ).lower()
    text = re.sub(r"['’]s$", "", text.rstrip(" \n\t\"“”'’,"))
    found = list(_WORD.finditer(text))[-min(len(letters) + 5, 2 * len(letters) + 1) :]
    # An X stands for "ex", as in XML.
    words = [re.sub("^ex", "ex" if "e" in letters else "x", word[0].lower()) for word in found]
    words = [_DIGITS[one] if _DIGITS.get(one, " ") in letters else one for one in words]
    firsts = [at for at in reversed(range(len(words))) if words[at][0] == letters[0]]
    for fits in (_are_initials, spells, _holds):
        for at in firsts:
            long = " ".join(text[found[at].start() :].split())
            if words[at] not in LINKS and letters not in words[at:] and fits(words[at:], letters):
                return long.replace('"', "") if len(long) > len(short) + 2 else ""
    return ""


def _are_initials(words: Sequence[str], letters: str) -> bool:
    return letters in ("".join(one[0] for one in words if one not in skip) for skip in (LINKS, ()))


def _holds(words: Sequence[str], letters: str) -> bool:
    """Whether the letters come in order, from the starts of words as far as they can.

    One word in three may give nothing. A letter from inside a word counts against it, since the
    initials of a name in another language often fit by chance.
    """
    costs = {0: 0.0}  # by how many of the letters the words so far have given
    for word in words:
        reached = {count: cost + (word not in LINKS) for count, cost in costs.items()}
        for count, cost in costs.items():
            rest, cost = iter(word), cost + (not letters.startswith(word[0], count))
            while count < len(letters) and letters[count] in rest:
                reached[count + 1] = min(cost, reached.get(count + 1, cost))
                count += 1
        costs = reached
    return costs.get(len(letters), len(words) + 1) <= max(len(words) / 3, 1)


def _are_variants(first: str, second: str) -> bool:
    """Whether they differ only in case, spacing, linking words and their words' endings."""
    words = [[w for w in _WORD.findall(one.lower()) if w not in LINKS] for one in (first, second)]
    if len({"".join(one).removesuffix("s") for one in words}) == 1:
        return True
    stems = [[_ENDING.sub("", word)[:STEM_LETTERS] for word in one] for one in words]
    return stems[0] == stems[1]


@dataclass
class LongForm:
    """spellings: how often each was defined. uses: of the abbreviation, in those documents."""

    spellings: Counter[str] = field(default_factory=Counter)
    uses: int = 0
    examples: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return min(self.spellings, key=lambda one: (-self.spellings[one], len(one), one))


class Abbreviations:
    """Gathers definitions over many documents. Variants of a long form are merged."""

    def __init__(self) -> None:
        self.found: dict[str, dict[str, LongForm]] = defaultdict(lambda: defaultdict(LongForm))

    def add(self, text: str) -> None:
        for short, long in dict.fromkeys(one[:2] for one in defined_in(text)):
            if re.search(r"[A-Z]s$", short):
                short, long = (
                    short[:-1],
                    re.sub(
                        r"(?<=ss|ch|sh)es$|(?<=x)es$|(?<![siu])s$", "", re.sub("ies$", "y", long)
                    ),
                )
            known = self.found[short]
            form = known[next((one for one in known if _are_variants(one, long)), long)]
            form.spellings[long] += 1
            uses = [
                one.span()
                for one in re.finditer(rf"{re.escape(short)}(?=s?(?!\w))", text)
                if not text[one.start() - 1 : one.start()].isalnum()
            ]
            form.uses += len(uses)
            # The definition itself says least of how the abbreviation is used.
            for start, end in (*uses[1:3], *uses[:1])[: EXAMPLES - len(form.examples)]:
                if (example := sentence_around(text, start, end)) not in form.examples:
                    form.examples.append(example)
