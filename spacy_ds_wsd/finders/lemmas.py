"""Finding a linked lexicon's entries in any language, by their lemmas."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import LEMMA, ORTH, POS, SPACY
from spacy.parts_of_speech import IDS

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Ints
from ..evidence.ragged import Ragged
from ..evidence.shapes import check_shapes
from ..lexicon.inventory import Inventory
from ..lexicon.keys import PART_OF_TAG, PARTS, split_entry, split_key
from ..lexicon.morphology import Morphology
from ..lexicon.taxonomy import name_at, node
from ..lexicon.word_lists import lookup_key
from ..views.contexts import Contexts
from ..views.tokens import Tokens
from ..views.windows import sentence_bounds
from .base import Targets

MAX_WORD_CHARS, MAX_EXPRESSION, MAX_INFLECTED_WORDS = 100, 8, 4
CACHED_WORDS = 100_000
# A reading with less than this share of its target's chance is dropped.
MIN_CHANCE = 0.15
# An entry's chance is multiplied by these if its capital letter does not suit the word's, and if
# the lemmatiser prefers another lemma.
WRONG_CASE, OTHER_LEMMA = 0.05, 0.5
_PARTS_OF_POS = {IDS[tag]: PARTS[part] for tag, part in PART_OF_TAG.items()}
# Taggers and wordnets differ on adjectives that are used as adverbs.
_SECOND_CHOICE = {"a": "r", "r": "a"}
_PART_NAMES = dict(zip(PARTS, ("a noun", "a verb", "an adjective", "an adverb")))
# Chinese, Japanese and Korean have words of one character.
_FIRST_SYLLABLE = "\u3040"
_ADDRESS = re.compile(r"://|^www\.|\w@\w")

# Entries, each with its chance.
Readings = tuple[tuple[int, float], ...]


class _Word(NamedTuple):
    """keys: what it may be listed as. readings: within a sentence, and at its start."""

    keys: tuple[str, ...]
    is_content: bool
    readings: tuple[Readings, Readings]


class LemmaFinder:
    """A pipeline's lemmas and parts of speech are followed. Without them, simplemma gives lemmas,
    and each part of speech is a weighed hypothesis. The longest listed expression wins. Its state:

    language, lists: spaCy's code, and the names of the word lists.
    function_words: those that are no targets where there is no tagger.
    forms: the lemmas of the inflections that the lists give.
    words, keys, definitions: by synset, its words in the language, the sense keys of its English
        words, and its definition if it is not WordNet's.

    Its arrays say how common each entry is, and whether it is always written with a capital.
    """

    kind = "lemmas"
    rest: Sequence[int] = ()
    attrs: tuple[int, ...] = (ORTH, LEMMA, POS, SPACY)

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], arrays: Arrays) -> None:
        self.inventory, self._state, self._arrays = inventory, dict(state), arrays
        shapes = {"shares": "lemmas", "capital": "lemmas"}
        check_shapes(arrays, shapes, lemmas=len(inventory.lemmas))
        self._morphology = Morphology(state["language"])
        self._function_words = frozenset(state["function_words"])
        self._forms, self._synonyms = state["forms"], state["words"]
        self._keys, self._definitions = state["keys"], state["definitions"]
        self._lists = " or ".join(state["lists"])
        self._spellings = sorted({*(split_entry(one)[0] for one in inventory.lemmas), *self._forms})
        self._seen: dict[tuple[int, int, int], _Word] = {}

    def state(self) -> tuple[dict[str, Any], Arrays]:
        return self._state, self._arrays

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        words, opens = self._words(tokens), set(sentence_bounds(tokens).tolist())
        # Whitespace tokens are left out of the positions, and part words as a space does.
        spaced = (tokens.column(SPACY) != 0) | (np.diff(tokens.indices, append=0) != 1)
        gaps = ["_" * gap for gap in spaced.tolist()]
        blocked = np.flatnonzero(taken) if taken is not None else np.zeros(0, dtype=np.intp)
        stops = np.union1d(tokens.by_doc.offsets, blocked)
        limits = stops[stops.searchsorted(np.arange(len(tokens)), "right")]
        limits[blocked] = blocked
        found, end = [], 0
        for start, limit in enumerate(limits.tolist()):
            if end <= start < limit:
                end, keys = self._expression(words, gaps, start, min(limit, start + MAX_EXPRESSION))
                readings = self.readings(keys) if keys else words[start].readings[start in opens]
                if readings:
                    found.append((start, end, readings))
        return _targets(found)

    def resolve(
        self, tokens: Tokens, starts: Ints, ends: Ints, marks: Sequence[Mark]
    ) -> tuple[Ints, Targets]:
        """A mark's lemma and part of speech decide. Its words stand in for a lemma not listed."""
        known, found = [], []
        for index, (start, end, mark) in enumerate(zip(starts.tolist(), ends.tolist(), marks)):
            span = tokens.span(start, end)
            tag = "VERB" if mark.pos == "AUX" else mark.pos or span[-1].pos_ * (len(span) == 1)
            parts = PARTS[PART_OF_TAG[tag]] if tag in PART_OF_TAG else PARTS
            lemma = mark.lemma or span[0].lemma_ * (len(span) == 1)
            if readings := self._read(span.text, lemma, parts, None):
                known.append(index)
                found.append((start, end, readings))
        return np.array(known, dtype=np.intp), _targets(found)

    def keys_of(self, text: str) -> tuple[str, ...]:
        """What a word may be listed as, likeliest first."""
        key = lookup_key(text)
        words = text.replace("_", " ").split()
        if len(words) == 1:
            return tuple(dict.fromkeys([*map(lookup_key, self._morphology.lemmas(words[0])), key]))
        if not 1 < len(words) <= MAX_INFLECTED_WORDS:
            return (key,)
        return tuple(dict.fromkeys([key, *map("_".join, product(*map(self.keys_of, words)))]))

    def readings(
        self, keys: Sequence[str], parts: str = PARTS, capital: bool | None = None
    ) -> Readings:
        """capital: whether the word has one of its own, if that can be told."""
        odds: dict[int, float] = {}
        for rank, key in enumerate(keys):
            for name in (*(f"{key}.{part}" for part in parts), *self._forms.get(key, ())):
                entry = self.inventory.index.get(name)
                if entry is not None and name[-1] in parts and entry not in odds:
                    suits = capital in (None, self._arrays["capital"].item(entry))
                    chance = (1 if suits else WRONG_CASE) * (OTHER_LEMMA if rank else 1)
                    odds[entry] = chance * self._arrays["shares"].item(entry)
        least = min(MIN_CHANCE * sum(odds.values()), max(odds.values(), default=0))
        kept = {entry: one for entry, one in odds.items() if one >= least}
        return tuple((entry, one / sum(kept.values())) for entry, one in kept.items())

    def ruled_out(self, contexts: Contexts) -> None:
        return None

    def why_not(self, tokens: Tokens, position: int) -> str:
        token = tokens.token(position)
        if reason := self._no_content(token.text, token.pos):
            return reason
        if self._read(token.text, token.lemma_, PARTS, None):
            kind = "a name" if token.pos_ == "PROPN" else _PART_NAMES[_PARTS_OF_POS[token.pos]]
            return f"it is not listed as {kind} in {self._lists}"
        return f"it is not listed in {self._lists}"

    def sense_name(self, label: str) -> str:
        """The synset of an offset, as in `wn:02084071n`, or of an English sense key."""
        return name_at(label) or (self._by_key.get(label, label) if "%" in label else label)

    def lemma_name(self, sense: int) -> str:
        return split_entry(self.inventory.lemmas[self.inventory.frames.rows[sense]])[0]

    def definition(self, sense: int) -> str:
        return self._definitions.get(self.inventory.senses[sense], "")

    def synonyms(self, sense: int) -> tuple[str, ...]:
        words, lemma = self.words_of(self.inventory.senses[sense]), self.lemma_name(sense)
        return tuple(word for word in words if lookup_key(word) != lemma)

    def words_of(self, synset: str) -> tuple[str, ...]:
        return tuple(self._synonyms.get(synset, ()))

    def extras(self, sense: int) -> tuple[tuple[str, str], ...]:
        """Sense keys are English, so the key is that of the word that names the synset."""
        name = self.inventory.senses[sense]
        if (synset := node(name)) is None or not (keys := self._keys.get(name)):
            return ()
        by_lemma = {split_key(key)[0]: key for key in keys}
        own = self._state["language"] == "en" and by_lemma.get(self.lemma_name(sense))
        key = own or by_lemma.get(name.rsplit(".", 2)[0], keys[0])
        return ("sense_key", key), ("supersense", synset.supersense)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key: name for name, keys in self._keys.items() for key in keys}

    def _words(self, tokens: Tokens) -> list[_Word]:
        if len(self._seen) > CACHED_WORDS:
            self._seen = {}
        seen, words = self._seen, []
        kinds = zip(*(tokens.column(attr).tolist() for attr in (ORTH, LEMMA, POS)))
        for at, kind in enumerate(kinds):
            if (word := seen.get(kind)) is None:
                word = seen[kind] = self._word(tokens.text(at), tokens.text(at, LEMMA), kind[2])
            words.append(word)
        return words

    def _word(self, text: str, lemma: str, pos: int) -> _Word:
        if len(text) > MAX_WORD_CHARS:
            return _Word((), False, ((), ()))
        keys = tuple(filter(None, dict.fromkeys([*self.keys_of(text), lookup_key(lemma)])))
        if self._no_content(text, pos, keys):
            return _Word(keys, False, ((), ()))
        parts, capital = _PARTS_OF_POS.get(pos, PARTS), text[0].isupper()
        inner = self._read(text, lemma, parts, None if text.isupper() else capital, keys)
        # Only a lack of a capital says anything at the start of a sentence.
        first = self._read(text, lemma, parts, None, keys) if capital else inner
        if pos == IDS["PROPN"]:
            inner = first = inner if all(self._arrays["capital"][one] for one, _ in inner) else ()
        return _Word(keys, True, (inner, first))

    def _read(
        self, text: str, lemma: str, parts: str, capital: bool | None, keys: Sequence[str] = ()
    ) -> Readings:
        def attempts() -> Iterator[tuple[Sequence[str], str]]:
            if lemma:
                yield [lookup_key(lemma)], parts
            yield (own := keys or self.keys_of(text[:MAX_WORD_CHARS])), parts
            # A participle's lemma may have a lemma of its own.
            for base in filter(None, (lemma, *own[:1])):
                yield self.keys_of(base[:MAX_WORD_CHARS]), parts
            if parts in _SECOND_CHOICE:
                yield [lookup_key(lemma), *own], _SECOND_CHOICE[parts]

        return next(filter(None, (self.readings(*one, capital) for one in attempts())), ())

    def _no_content(self, text: str, pos: int, keys: Sequence[str] = ()) -> str:
        """Why a word is no content word, if it is none."""
        if not any(map(str.isalpha, text)):
            return "it is a number, punctuation or a symbol"
        if len(text) > MAX_WORD_CHARS or _ADDRESS.search(text):
            return "it is an address, or too long to be a word"
        if pos:
            return "" if pos in _PARTS_OF_POS else "it is tagged as a function word or an auxiliary"
        key = lookup_key(text)
        if len(key) < 2 and key < _FIRST_SYLLABLE:
            return "it is a single letter"
        lemma = (keys or self.keys_of(text))[0]
        if key in self._function_words or (
            lemma in self._function_words and not self.readings([key])
        ):
            return "it looks like a function word or an auxiliary"
        return ""

    def _expression(
        self, words: Sequence[_Word], gaps: Sequence[str], start: int, limit: int
    ) -> tuple[int, list[str]]:
        """The end and the keys of the longest entry of several tokens, or else of one and none."""
        best: tuple[int, list[str]] = start + 1, []
        prefixes: Sequence[str] = words[start].keys
        for end in range(start + 2, limit + 1):
            opened = (one if one[-1] == "'" else one + gaps[end - 2] for one in prefixes)
            prefixes = [one + key for one in opened for key in words[end - 1].keys]
            if not (prefixes := list(filter(self._begins_an_entry, prefixes))):
                break
            if any(word.is_content for word in words[start:end]) and self.readings(prefixes):
                best = end, prefixes
        return best

    def _begins_an_entry(self, prefix: str) -> bool:
        at = bisect_left(self._spellings, prefix)
        return at < len(self._spellings) and self._spellings[at].startswith(prefix)


def _targets(found: Iterable[tuple[int, int, Readings]]) -> Targets:
    found = list(found)
    starts, ends, sizes = (
        np.array([(start, end, len(some)) for start, end, some in found], dtype=np.intp)
        .reshape(-1, 3)
        .T
    )
    entries, chances = np.array([one for *_, some in found for one in some]).reshape(-1, 2).T
    return Targets(starts, ends, entries.astype(np.intp), Ragged(sizes), chances)
