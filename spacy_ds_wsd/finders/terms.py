"""Finding a user's own terms in text."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, LOWER, POS
from spacy.parts_of_speech import NAMES as POS_NAMES
from spacy.strings import get_string_id

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Ints
from ..lexicon.base import Form, Lexicon
from ..lexicon.inventory import Inventory
from ..views.tokens import Tokens
from .base import Targets

Inflect = Callable[[str, Iterable[str]], set[str]]

MAX_ABBREVIATION = 5  # a longer word in capitals is more likely a heading


def abbreviations(spellings: Iterable[str]) -> dict[str, str]:
    """The short words that are only ever spelt in capitals, by their lower case."""
    by_word = defaultdict(set)
    for spelling in spellings:
        by_word[spelling.lower()].add(spelling)
    return {
        word: word.upper()
        for word, seen in by_word.items()
        if 1 < len(word) <= MAX_ABBREVIATION and word != word.upper() and seen == {word.upper()}
    }


def word_class(pos: str) -> str:
    """Taggers confuse these pairs too often to keep them apart."""
    return {"PROPN": "NOUN", "AUX": "VERB"}.get(pos, pos)


class Terms:
    """Matches the longest known form; failing that, the pipeline's lemma.

    forms: each form, with its lemmas, likeliest first.
    bases: each lemma's own tokens.
    classes: each lemma's parts of speech in training. A match by lemma must have one of them.
    capitals: what a word must start with, if it is an abbreviation: "us" is not "US".
    """

    kind = "terms"
    attrs: tuple[int, ...] = (LEMMA, POS)

    def __init__(
        self,
        inventory: Inventory,
        forms: Sequence[tuple[Form, Sequence[int]]],
        bases: Sequence[Form],
        classes: Sequence[Sequence[str]],
        capitals: Mapping[str, str],
        definitions: Sequence[str] = (),
    ) -> None:
        self.inventory, self.forms, self.bases, self.classes = inventory, forms, bases, classes
        self.capitals, self.definitions = dict(capitals), definitions
        self._capitals = {(get_string_id(word),): start for word, start in capitals.items()}
        self._lemma_names = [inventory.lemmas[row] for row in inventory.frames.rows]
        self._by_name = {name.casefold(): index for name, index in inventory.index.items()}
        self._by_form = {_ids(form): lemmas for form, lemmas in forms}
        self._by_base = {
            _ids(map(recase, base)): index
            for index, base in enumerate(bases)
            for recase in (str.lower, str.capitalize)
        }
        lengths = defaultdict(set)
        for ids in (*self._by_form, *self._by_base):
            lengths[ids[0]].add(len(ids))
        self._lengths = {first: sorted(sizes, reverse=True) for first, sizes in lengths.items()}
        # A token is looked at only if its low bits are those of some form's first word.
        self._may_start = np.zeros(1 << 16, dtype=bool)
        self._may_start[[first & 0xFFFF for first in lengths]] = True

    @classmethod
    def learn(
        cls,
        lexicon: Lexicon,
        seen: Iterable[tuple[Form, int, str]],
        split: Callable[[str], Form],
        inflect: Inflect,
        spellings: Iterable[str],
    ) -> "Terms":
        """seen: the form, lemma and part of speech ("" if unknown) of each example.

        spellings: the examples as they were written, which tell the abbreviations.
        """
        inventory = lexicon.inventory
        listed = [(at, form) for at in range(len(inventory.lemmas)) for form in lexicon.forms(at)]
        capitals = abbreviations([*spellings, *(form for _, form in listed)])
        seen = [*seen, *((words, lemma, "") for lemma, form in listed if (words := split(form)))]
        counts: dict[Form, Counter[int]] = defaultdict(Counter)
        classes: list[set[str]] = [set() for _ in inventory.lemmas]
        for form, lemma, pos in seen:
            counts[form][lemma] += 1
            classes[lemma] |= {word_class(pos)} - {""}
        forms = {
            form: [lemma for lemma, _ in tally.most_common()] for form, tally in counts.items()
        }
        bases = [split(name.replace("_", " ")) or (name,) for name in inventory.lemmas]
        for lemma, base in enumerate(bases):
            forms.setdefault(base, [lemma])
        for lemma, base in enumerate(bases):
            for place in {0, len(base) - 1}:
                for word in inflect(base[place], classes[lemma]):
                    if len(base) == 1 and base[0] in capitals and (word,) not in forms:
                        capitals[word] = capitals[base[0]]
                    forms.setdefault((*base[:place], word, *base[place + 1 :]), [lemma])
        definitions = [lexicon.describe(one).definition for one in range(len(inventory.senses))]
        return cls(
            inventory,
            sorted(forms.items()),
            bases,
            list(map(sorted, classes)),
            dict(sorted(capitals.items())),
            definitions,
        )

    def state(self) -> tuple[dict[str, Any], Arrays]:
        state = {"forms": self.forms, "bases": self.bases, "classes": self.classes}
        return {**state, "capitals": self.capitals, "definitions": self.definitions}, {}

    @classmethod
    def from_state(cls, inventory: Inventory, state: Mapping[str, Any], _: Arrays) -> "Terms":
        return cls(
            inventory,
            state["forms"],
            state["bases"],
            state["classes"],
            state["capitals"],
            state.get("definitions", ()),
        )

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        words, lemmas = tokens.column(LOWER), tokens.column(LEMMA)
        likely = self._may_start[words.astype(np.uint16)] | self._may_start[lemmas.astype("u2")]
        starts = likely.nonzero()[0]
        limits = tokens.by_doc.offsets[tokens.by_doc.offsets.searchsorted(starts, "right")]
        found, free = [], 0
        columns = starts, limits, words[starts], lemmas[starts]
        for start, limit, word, lemma in zip(*(column.tolist() for column in columns)):
            if start < free:
                continue
            lengths = self._lengths.get(word, [])
            if lemma != word and lemma in self._lengths:
                lengths = sorted({*lengths, *self._lengths[lemma]}, reverse=True)
            for length in lengths:
                if start + length <= limit and (
                    taken is None or not taken[start : start + length].any()
                ):
                    form = (word,) if length == 1 else tuple(words[start : start + length].tolist())
                    capitals = self._capitals.get(form)
                    if capitals and not tokens.token(start).text.startswith(capitals):
                        continue
                    if (index := self._match(tokens, start, form)) is not None:
                        free = start + length
                        found.append((start, free, index))
                        break
        return Targets.certain(*np.array(found, dtype=np.intp).reshape(-1, 3).T)

    def resolve(
        self, tokens: Tokens, starts: Ints, ends: Ints, marks: Sequence[Mark]
    ) -> tuple[Ints, Targets]:
        words, lemmas = tokens.column(LOWER), np.full(len(marks), -1)
        for row, (start, end, mark) in enumerate(zip(starts, ends, marks)):
            index = self._by_name.get((mark.lemma or "").casefold())
            if index is None:
                index = self._match(tokens, start, tuple(words[start:end].tolist()))
            lemmas[row] = -1 if index is None else index
        known = np.flatnonzero(lemmas >= 0)
        return known, Targets.certain(starts[known], ends[known], lemmas[known])

    def why_not(self, tokens: Tokens, position: int) -> str:
        token = tokens.token(position)
        if not token.text.startswith(capitals := self.capitals.get(token.lower_, "")):
            return f"the abbreviation {capitals!r} was trained only in capitals"
        if (index := self._by_base.get((token.lemma,))) is not None:
            trained = " or ".join(self.classes[index])
            return f"{token.lemma_!r} was trained as {trained}, and here it is {token.pos_}"
        return f"{token.text!r} is not a form of any term that the model was trained on"

    def sense_name(self, label: str) -> str:
        return label

    def lemma_name(self, sense: int) -> str:
        return self._lemma_names[sense]

    def definition(self, sense: int) -> str:
        return self.definitions[sense] if self.definitions else ""

    def extras(self, sense: int) -> tuple[tuple[str, str], ...]:
        return ()

    def _match(self, tokens: Tokens, start: int, form: tuple[int, ...]) -> int | None:
        known = self._by_form.get(form, ())
        if len(known) == 1:
            return known[0]
        base = tokens.column(LEMMA)[start : start + len(form)].tolist()
        index = self._by_base.get(tuple(base))
        if known:
            return index if index in known else known[0]
        if index is None or len(form) > 1:
            return index
        pos = word_class(POS_NAMES[int(tokens.column(POS)[start])])
        return index if not pos or not self.classes[index] or pos in self.classes[index] else None


def _ids(words: Iterable[str]) -> tuple[int, ...]:
    return tuple(map(get_string_id, words))
