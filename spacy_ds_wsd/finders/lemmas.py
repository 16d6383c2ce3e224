"""Finding a linked lexicon's entries in any language, by their lemmas."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import LEMMA, ORTH, POS
from spacy.parts_of_speech import IDS

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Ints
from ..evidence.ragged import Ragged
from ..evidence.shapes import check_shapes
from ..lexicon.inventory import Inventory
from ..lexicon.keys import PART_NAMES, PART_OF_TAG, PARTS, split_entry, split_key
from ..lexicon.morphology import Morphology
from ..lexicon.taxonomy import name_at, node
from ..lexicon.word_lists import lookup_key
from ..views.tokens import Tokens
from ..views.windows import sentence_bounds
from . import words as reading
from .atoms import Atom, key_of
from .base import Finder, SenseFacts, Targets
from .matcher import Matcher, leftmost_longest
from .words import CACHED_TOKENS, WordReader

MAX_WORD_CHARS, MAX_INFLECTED_WORDS, MAX_LEMMAS = 100, 4, 4
# A reading with less than this share of its target's chance is dropped.
MIN_CHANCE = 0.15
# An entry's chance is multiplied by these if its capital letter does not suit the word's, and if
# the lemmatiser prefers another lemma.
WRONG_CASE, OTHER_LEMMA = 0.05, 0.5
_PARTS_OF_POS = {IDS[tag]: PARTS[part] for tag, part in PART_OF_TAG.items()}
# Taggers and wordnets differ on adjectives that are used as adverbs.
_SECOND_CHOICE = {"a": "r", "r": "a"}
# Chinese, Japanese and Korean have words of one character.
_FIRST_SYLLABLE = "\u3040"
# In scripts without spaces, a tokenizer may cut an entry anywhere, so each character is a word.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff])")
_ADDRESS = re.compile(r"://|^www\.|\w@\w")

# Entries, each with its chance.
Readings = tuple[tuple[int, float], ...]


class _Word(NamedTuple):
    """readings: within a sentence, and at its start."""

    is_content: bool
    readings: tuple[Readings, Readings]


class LemmaFinder(Finder):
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
    attrs = (*reading.ATTRS, LEMMA, POS)

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], arrays: Arrays) -> None:
        super().__init__(inventory, state, arrays)
        shapes = {"shares": "lemmas", "capital": "lemmas"}
        check_shapes(arrays, shapes, lemmas=len(inventory.lemmas))
        self._morphology = Morphology(state["language"])
        self._function_words = frozenset(state["function_words"])
        self._forms, self._synonyms = state["forms"], state["words"]
        self._keys, self._definitions = state["keys"], state["definitions"]
        self._lists = " or ".join(state["lists"])
        spellings = sorted({*(split_entry(one)[0] for one in inventory.lemmas), *self._forms})
        self._matcher, rows = Matcher.of(list(map(_words_of, spellings)))
        self._spellings = dict(zip(rows.tolist(), spellings))
        self._reader = WordReader(self._alternatives, MAX_LEMMAS, self._matcher.knows)
        self._seen: dict[tuple[int, int, int], _Word] = {}

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        words, opens = self._words(tokens), set(sentence_bounds(tokens).tolist())
        singles = ((at, at + 1, word.readings[at in opens]) for at, word in enumerate(words))
        found = [
            (start, end, readings)
            for start, end, readings in (*singles, *self._expressions(tokens, words))
            if readings and (taken is None or not taken[start:end].any())
        ]
        targets = _targets(found)
        return targets.take(leftmost_longest(targets.starts, targets.ends))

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

    def why_not(self, tokens: Tokens, position: int) -> str:
        token = tokens.token(position)
        if reason := self._no_content(token.text, token.pos):
            return reason
        if self._read(token.text, token.lemma_, PARTS, None):
            kind = "a name" if token.pos_ == "PROPN" else PART_NAMES[_PARTS_OF_POS[token.pos]]
            return f"it is not listed as {kind} in {self._lists}"
        return f"it is not listed in {self._lists}"

    def sense_name(self, label: str) -> str:
        """The synset of an offset, as in `wn:02084071n`, or of an English sense key."""
        return name_at(label) or (self._by_key.get(label, label) if "%" in label else label)

    def words_of(self, synset: str) -> tuple[str, ...]:
        return tuple(self._synonyms.get(synset, ()))

    def _facts(self, sense: int) -> SenseFacts:
        """Sense keys are English, so the key is that of the word that names the synset."""
        name = self.inventory.senses[sense]
        lemma = split_entry(self.inventory.lemmas[self.inventory.frames.rows[sense]])[0]
        synonyms = tuple(word for word in self.words_of(name) if lookup_key(word) != lemma)
        facts = SenseFacts(lemma, self._definitions.get(name, ""), synonyms)
        if (synset := node(name)) is None or not (keys := self._keys.get(name)):
            return facts
        by_lemma = {split_key(key)[0]: key for key in keys}
        own = self._state["language"] == "en" and by_lemma.get(lemma)
        key = own or by_lemma.get(name.rsplit(".", 2)[0], keys[0])
        return facts._replace(key=key, supersense=synset.supersense)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {key: name for name, keys in self._keys.items() for key in keys}

    def _words(self, tokens: Tokens) -> list[_Word]:
        if len(self._seen) > CACHED_TOKENS:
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
            return _Word(False, ((), ()))
        keys = self._listed_as(text, lemma)
        if self._no_content(text, pos, keys):
            return _Word(False, ((), ()))
        parts, capital = _PARTS_OF_POS.get(pos, PARTS), text[0].isupper()
        inner = self._read(text, lemma, parts, None if text.isupper() else capital, keys)
        # Only a lack of a capital says anything at the start of a sentence.
        first = self._read(text, lemma, parts, None, keys) if capital else inner
        if pos == IDS["PROPN"]:
            inner = first = inner if all(self._arrays["capital"][one] for one, _ in inner) else ()
        return _Word(True, (inner, first))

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

    def _listed_as(self, text: str, lemma: str) -> tuple[str, ...]:
        return tuple(filter(None, dict.fromkeys([*self.keys_of(text), lookup_key(lemma)])))

    def _alternatives(self, text: str, lemma: str) -> list[tuple[Atom, list[str]]]:
        """A match covers whole tokens. A lemma counts where it has as many words as its token."""
        own = _words_of(lookup_key(text)) if len(text) <= MAX_WORD_CHARS else ()
        others = map(_words_of, self._listed_as(text, lemma) if own else ())
        alike = [one for one in others if len(one) == len(own)][: MAX_LEMMAS - 1]
        last = len(own) - 1 - (own[-1:] == ("-",))
        return [
            (
                Atom(word, word, 0, len(text.rstrip("-")), at == 0, at == last),
                list(dict.fromkeys(keys)),
            )
            for at, (word, keys) in enumerate(zip(own, zip(*alike, own)))
        ]

    def _expressions(
        self, tokens: Tokens, words: Sequence[_Word]
    ) -> list[tuple[int, int, Readings]]:
        """The entries of several tokens that have a content word."""
        read = self._reader(tokens)
        firsts, lasts, rows = self._matcher(tokens, read, read.ids)
        table = np.array([read.starts[firsts], read.ends[lasts], rows])
        keys = defaultdict(list)
        for start, end, row in table[:, table[1] - table[0] > 1].T.tolist():
            if any(word.is_content for word in words[start:end]):
                keys[start, end].append(self._spellings[row])
        return [(start, end, self.readings(keys[start, end])) for start, end in keys]


def _words_of(key: str) -> tuple[str, ...]:
    if key.isalpha() and not _UNSPACED.search(key):
        return (key,)
    return key_of(_UNSPACED.sub(r"_\1_", key).split("_"))


def _targets(found: Iterable[tuple[int, int, Readings]]) -> Targets:
    found = list(found)
    starts, ends, sizes = (
        np.array([(start, end, len(some)) for start, end, some in found], dtype=np.intp)
        .reshape(-1, 3)
        .T
    )
    entries, chances = np.array([one for *_, some in found for one in some]).reshape(-1, 2).T
    return Targets(starts, ends, entries.astype(np.intp), Ragged(sizes), chances)
