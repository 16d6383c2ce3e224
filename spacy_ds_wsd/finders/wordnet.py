"""Finding WordNet's entries in English text."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from spacy.attrs import POS, TAG

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Floats, Ints, prefixed, under
from ..evidence.ragged import Ragged
from ..evidence.shapes import check_shapes
from ..lexicon.inventory import Inventory
from ..lexicon.keys import PART_OF_TAG, PARTS, SenseKeys, entry_name
from ..lexicon.taxonomy import name_at
from ..views.contexts import Contexts
from ..views.tokens import Tokens
from . import word_classes
from .base import Targets
from .spellings import SHAPES, Kind, Spellings
from .tagged_classes import CLASS_OF_POS, tagged_classes
from .word_classes import N_CLASSES, NO_TARGET, ClassGuesser

NOUN, VERB = 0, 1
# A reading with less than this share of its target's chance is dropped.
MIN_CHANCE = 0.05
PART_NAMES = ("a noun", "a verb", "an adjective", "an adverb")

# By a kind's allowed parts of speech, the classes that it may be. Any word may be no target.
_ALLOWED = (np.arange(Kind.ALLOWED + 1) | 1 << NO_TARGET)[:, None] >> np.arange(N_CLASSES) & 1


class WordNetFinder:
    """A tagger's part of speech is followed, as far as `tagged_classes` says.

    Without one, each is a weighed hypothesis.

    state: `keys`, each sense's key without its lemma; `lexnames`; and `irregular` forms by entry.
    """

    rest: Sequence[int] = ()
    attrs: tuple[int, ...] = (POS, TAG, *word_classes.ATTRS)

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], arrays: Arrays) -> None:
        self.inventory, self._state, self._arrays = inventory, dict(state), arrays
        shapes = prefixed("spellings", SHAPES) | prefixed("classes", word_classes.SHAPES)
        check_shapes(arrays, shapes, lemmas=len(inventory.lemmas))
        self.keys = SenseKeys(inventory, state["keys"], state["lexnames"])
        self.spellings = Spellings(under("spellings", arrays))
        self.guesser = ClassGuesser(under("classes", arrays))
        self._parts = inventory.groups[self.spellings.entries]
        self._described: dict[int, tuple[str, tuple[tuple[str, str], ...]]] = {}

    def state(self) -> tuple[dict[str, Any], Arrays]:
        return self._state, self._arrays

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        singles, *matches = self.spellings.match(tokens)
        odds = tagged_classes(tokens)
        classes = self._classes(tokens, singles, odds)
        # Within an expression, a word's own entries say less than its tag does.
        tags = np.where(tokens.column(POS)[:, None] != 0, np.floor(odds), classes)
        free = np.ones(len(tokens), dtype=bool) if taken is None else ~taken
        starts, ends, rows = self._matches(tokens, np.array(matches), tags)
        starts, ends, rows, odds = self._expressions(starts, ends, rows, tags, free)
        alone = (free & (classes[:, NO_TARGET] < 0.5)).nonzero()[0]
        starts = np.concatenate([starts, alone])
        order = starts.argsort(kind="stable")
        return self._targets(
            starts[order],
            np.concatenate([ends, alone + 1])[order],
            np.concatenate([rows, singles[alone]])[order],
            np.concatenate([odds, classes[alone]])[order],
        )

    def resolve(
        self, tokens: Tokens, starts: Ints, ends: Ints, marks: Sequence[Mark]
    ) -> tuple[Ints, Targets]:
        """A mark's lemma and part of speech decide. Without both, it is read as raw text is."""
        entries = np.array([self._entry(mark) for mark in marks], dtype=np.intp)
        named, rest = np.flatnonzero(entries >= 0), np.flatnonzero(entries < 0)
        given = Targets.certain(starts[named], ends[named], entries[named])
        if not len(rest):
            return named, given
        found = self.find(tokens)
        covering = found.cover(len(tokens))[starts[rest]]
        read = found.take(covering[covering >= 0])
        return np.append(named, rest[covering >= 0]), given.followed_by(read)

    def ruled_out(self, contexts: Contexts) -> None:
        return None

    def why_not(self, tokens: Tokens, position: int) -> str:
        token = tokens.token(position)
        if token.like_url or token.like_email:
            return "it is an address"
        if not any(map(str.isalpha, token.text)):
            return "it is a number, punctuation or a symbol"
        singles = self.spellings.match(tokens)[0]
        part = CLASS_OF_POS[token.pos]
        if token.pos_ == "AUX":
            return "it is an auxiliary"
        if token.pos and part == NO_TARGET:
            return f"it is a function word ({token.pos_}), and WordNet covers content words"
        if not self.spellings.readings.sizes[singles[position]] and not token.is_stop:
            return "WordNet does not know the word"
        if token.pos:
            return f"WordNet does not know it as {PART_NAMES[part]}"
        return "here it looks like a function word or an auxiliary"

    def sense_name(self, label: str) -> str:
        """The synset of a sense key or an offset. Any other label stays as it is."""
        sense = self.keys.find(label)
        return name_at(label) or label if sense is None else self.inventory.senses[sense]

    def lemma_name(self, sense: int) -> str:
        return (self._described.get(sense) or self._describe(sense))[0]

    def extras(self, sense: int) -> tuple[tuple[str, str], ...]:
        return (self._described.get(sense) or self._describe(sense))[1]

    def definition(self, sense: int) -> str:
        return ""  # the package holds no glosses

    def synonyms(self, sense: int) -> None:
        return None

    def _describe(self, sense: int) -> tuple[str, tuple[tuple[str, str], ...]]:
        keys = self.keys
        lemma = keys.lemma(sense)
        extras = ("sense_key", keys.key(sense)), ("supersense", keys.supersense(sense))
        self._described[sense] = lemma, extras
        return lemma, extras

    def _entry(self, mark: Mark) -> int:
        part = PART_OF_TAG.get("VERB" if mark.pos == "AUX" else mark.pos or "")
        if part is None or not mark.lemma:
            return -1
        return self.inventory.index.get(entry_name(mark.lemma, PARTS[part]), -1)

    def _classes(self, tokens: Tokens, singles: Ints, tagged: Floats) -> Floats:
        """Each token's chance of being each part of speech, or no target."""
        kinds = self.spellings.kinds.take(singles)
        odds = tagged * _ALLOWED.take(kinds & Kind.ALLOWED.value, axis=0)
        doubtful = ((odds > 0).sum(axis=1) > 1).nonzero()[0]
        if len(doubtful):
            odds[doubtful] *= self.guesser(tokens, kinds, doubtful)
        return odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-300)

    def _matches(self, tokens: Tokens, matches: Ints, classes: Floats) -> Ints:
        """Those that may be expressions, among (3, matches) starts, ends and spellings' rows."""
        return matches

    def _expressions(
        self, starts: Ints, ends: Ints, rows: Ints, classes: Floats, free: Bools
    ) -> tuple[Ints, Ints, Ints, Floats]:
        """The likely matches of several words, longest first, and the odds of their classes.

        Their positions are struck from `free`.
        """
        # A verb leads its expression, even as "double-check" does, and a noun phrase cannot.
        leads, closes = classes[starts, VERB], classes[ends - 1, VERB]
        odds: Floats = (1 - leads / 2)[:, None].repeat(N_CLASSES, axis=1)
        odds[:, VERB] = np.maximum(leads, closes)
        odds[:, NOUN] *= 1 - closes
        allowed = _ALLOWED.take(self.spellings.kinds.take(rows) & Kind.ALLOWED.value, axis=0)
        fits = (odds[:, :NO_TARGET] * allowed[:, :NO_TARGET]).max(axis=1)
        likely = ((self.spellings.whole.take(rows) >= 0.5) & (fits >= 0.5)).nonzero()[0]
        kept = []
        candidates = zip((starts - ends)[likely].tolist(), starts[likely].tolist(), likely.tolist())
        for minus_length, start, match in sorted(candidates):
            if free[start : start - minus_length].all():
                free[start : start - minus_length] = False
                kept.append(match)
        # A class that barely fits serves only where there is no other: "made up" is no adjective.
        return starts[kept], ends[kept], rows[kept], odds[kept] ** 4

    def _targets(self, starts: Ints, ends: Ints, rows: Ints, odds: Floats) -> Targets:
        """Weigh each match's readings, and drop the matches that are left with none."""
        readings, flat = self.spellings.readings.take(rows)
        chances: Floats = (
            self.spellings.shares.take(flat) * odds[readings.rows, self._parts.take(flat)]
        )
        totals = np.bincount(readings.rows, chances, len(rows))
        kept = (chances > MIN_CHANCE * readings.spread(totals)).nonzero()[0]
        sizes = np.bincount(readings.rows.take(kept), minlength=len(rows))
        found = sizes.nonzero()[0]
        readings = Ragged(sizes.take(found))
        entries = self.spellings.entries.take(flat.take(kept)).astype(np.intp)
        chances = readings.normalise(chances.take(kept))
        return Targets(starts.take(found), ends.take(found), entries, readings, chances)
