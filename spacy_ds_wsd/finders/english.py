"""The finder of the bundled models: WordNet's entries, as present-day English writes them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import (
    DEP,
    ENT_IOB,
    ENT_TYPE,
    IS_ALPHA,
    IS_LOWER,
    IS_STOP,
    LENGTH,
    LOWER,
    POS,
    SUFFIX,
    TAG,
)
from spacy.strings import get_string_id

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Floats, Ints, prefixed, under
from ..evidence.ragged import Ragged
from ..evidence.shapes import check_shapes
from ..lexicon.inventory import Inventory
from ..lexicon.keys import PART_NAMES, PART_OF_TAG, PARTS, SenseKeys, entry_name
from ..lexicon.taxonomy import name_at
from ..views import casing
from ..views.casing import Casing
from ..views.tokens import Tokens
from ..views.word_sets import WordSet
from . import expressions, names, spellings, word_classes, words
from .base import TAGGER, Finder, SenseFacts, Targets
from .classifier import fitted_arrays
from .expressions import ADJECTIVE, NOUN, VERB, ExpressionGuesser
from .matcher import first_come
from .names import NameGuesser
from .non_words import continue_compounds, fragments, in_code, look_alikes, semi_modals
from .particles import split_verbs
from .spellings import Kind, Spellings
from .tagged_classes import CLASS_OF_POS, tagged_classes
from .word_classes import N_CLASSES, NO_TARGET, ClassGuesser

# A reading with less than this share of its target's chance is dropped.
MIN_CHANCE = 0.05
# The odds that a verb and a later particle, which WordNet lists together, are meant so.
SPLIT_ODDS = 4.0
# SemCor joins words more readily than other labellers do, so an expression needs these odds.
WINNING_ODDS = 2.0
# By a kind's allowed parts of speech, the classes that it may be. Any word may be no target.
_ALLOWED = (np.arange(Kind.ALLOWED + 1) | 1 << NO_TARGET)[:, None] >> np.arange(N_CLASSES) & 1
_CLITICS = "n't 'd 'll 'm 're 's 've"
_CURLY = {get_string_id(one.replace("'", "’")): get_string_id(one) for one in _CLITICS.split()}
_CURLY_CLITICS = WordSet(_CLITICS.replace("'", "’"))
_ONE_CLASS = np.eye(N_CLASSES)
_ACCORDING = np.uint64(get_string_id("according"))


class Readings(NamedTuple):
    """Each belongs to the target that starts at its position."""

    positions: Ints
    entries: Ints
    odds: Floats


class Hypotheses(NamedTuple):
    """spans: (3, targets), each one's start, end and row of the spellings. Expressions come first.

    doubts: for each expression, the chance that its words are meant one by one.
    """

    readings: list[Readings]
    spans: Ints
    doubts: Floats
    particles: Ints

    def targets(self, size: int, without: Ints) -> Targets:
        """In a batch of this size, less those that start at some positions."""
        positions, entries, odds = map(np.concatenate, zip(*self.readings))
        least = MIN_CHANCE * np.bincount(positions, odds, size)
        least[without] = np.inf
        kept = (odds > least.take(positions)).nonzero()[0]
        kept = kept.take(positions.take(kept).argsort(kind="stable"))
        sizes = np.bincount(positions.take(kept))
        starts = sizes.nonzero()[0]
        layout, ends, doubts = Ragged(sizes.take(starts)), starts + 1, None
        if count := len(self.doubts):
            reach, doubts = np.arange(1, size + 1), np.zeros(size)
            reach[self.spans[0, :count]], doubts[self.spans[0, :count]] = (
                self.spans[1, :count],
                self.doubts,
            )
            ends, doubts = reach.take(starts), doubts.take(starts)
        chances = layout.normalise(odds.take(kept))
        return Targets(starts, ends, entries.take(kept).astype(np.intp), layout, chances, doubts)


class EnglishFinder(Finder):
    """Parts of speech, expressions and names are hypotheses, each weighed by a classifier.

    A tagger's part of speech is followed, as far as `tagged_classes` says. Its state:

    keys, lexnames: each sense's key without its lemma, and WordNet's files.
    added: by sense id, the definition, synonyms and supersense of those that WordNet lacks.
    """

    kind = "english"
    attrs = (
        *(TAG, LENGTH, *words.ATTRS, *casing.ATTRS),
        *(*word_classes.ATTRS, *expressions.ATTRS, *names.ATTRS),
    )

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], arrays: Arrays) -> None:
        super().__init__(inventory, state, arrays)
        shapes = prefixed("spellings", spellings.SHAPES) | prefixed("classes", word_classes.SHAPES)
        check_shapes(arrays, shapes | prefixed("names", names.SHAPES), lemmas=len(inventory.lemmas))
        self.keys = SenseKeys(inventory, state["keys"], state["lexnames"])
        self._added = {int(sense): about for sense, about in state["added"].items()}
        self.parents = {sense: inventory.senses[sense] for sense in self._added}
        self.spellings = Spellings(under("spellings", arrays))
        self.guesser = ClassGuesser(under("classes", arrays))
        present_day = np.zeros(len(inventory.lemmas), dtype=bool)
        present_day[inventory.frames.rows[list(self._added)]] = True
        self.expressions = ExpressionGuesser(fitted_arrays(), inventory.groups, present_day)
        self.names = NameGuesser(under("names", arrays), fitted_arrays(), self.spellings)
        self._parts = inventory.groups[self.spellings.entries]

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        tokens = self.recased(tokens)
        found = self.hypotheses(tokens, taken)
        return found.targets(len(tokens), without=self.names(tokens, found.spans))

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

    def clues(self, tokens: Tokens, position: int, lemma: int, rival: int) -> dict[str, float]:
        tokens, parts = self.recased(tokens), self.inventory.groups[[lemma, rival]]
        kinds = self.spellings.kinds.take(self.spellings(tokens).singles)
        tagged = np.log(tagged_classes(tokens)[position, parts] + 1e-3)
        clues = self.guesser.clues(tokens, kinds, position, parts)
        return clues | {TAGGER: float(tagged[0] - tagged[1])}

    def why_not(self, tokens: Tokens, position: int) -> str:
        tokens, token = self.recased(tokens), tokens.token(position)
        found, part = self.hypotheses(tokens), CLASS_OF_POS[token.pos]
        starts, ends, _ = found.spans[:, np.isin(found.spans[0], self.names(tokens, found.spans))]
        if ((starts <= position) & (position < ends)).any():
            return "it looks like a name, and not one that WordNet lists"
        if position in found.particles:
            return "it is the particle of a verb before it"
        if token.like_url or token.like_email:
            return "it is an address"
        if in_code(tokens, self.spellings(tokens).code)[position]:
            return "it is part of a file's name or an identifier"
        if not any(map(str.isalpha, token.text)):
            return "it is a number, punctuation or a symbol"
        if token.pos_ == "AUX" or position in semi_modals(tokens, self.classes(tokens)[:, VERB]):
            return "it is an auxiliary"
        if fragments(tokens)[position]:
            return "it is a lone letter, or a piece of a word"
        if look_alikes(tokens)[position]:
            return "it is a function word or an interjection"
        if token.pos and part == NO_TARGET:
            return f"it is a function word ({token.pos_}), and WordNet covers content words"
        listed = self.spellings.matcher.listed[self.spellings(tokens).singles[position]]
        if not (listed or token.is_stop):
            return "WordNet does not know the word"
        if token.pos:
            return f"WordNet does not know it as {PART_NAMES[PARTS[part]]}"
        return "here it looks like a function word or an auxiliary"

    def sense_name(self, label: str) -> str:
        """The synset of a sense key or an offset. Any other label stays as it is."""
        sense = self.keys.find(label)
        return name_at(label) or label if sense is None else self.inventory.senses[sense]

    def _facts(self, sense: int) -> SenseFacts:
        keys = self.keys
        if (added := self._added.get(sense)) is None:
            return SenseFacts(
                keys.lemma(sense), key=keys.key(sense), supersense=keys.supersense(sense)
            )
        definition, synonyms, supersense = added
        return SenseFacts(keys.lemma(sense), definition, tuple(synonyms), supersense=supersense)

    def recased(self, tokens: Tokens) -> Tokens:
        """Text in capitals or Title Case, as if each word had its usual case.

        Taggers take most of such text for names, so their verdicts on it are dropped.
        """
        case, tokens = tokens.derived(Casing.of), _with_straight_apostrophes(tokens)
        places = case.caseless.nonzero()[0]
        if not len(places):
            return tokens
        lowered, vocab = tokens.column(LOWER)[places], tokens.docs[0].vocab
        named = self.names.own_capitals(tokens)[places]
        lower = (tokens.column(IS_ALPHA)[places] != 0) & ~named & ~case.opens[places]
        suffixes = [vocab.strings[word][-3:] for word in lowered.tolist()]
        changes = {IS_LOWER: lower, SUFFIX: np.array([*map(get_string_id, suffixes)], np.uint64)}
        return tokens.changed(
            places, changes | dict.fromkeys((POS, TAG, DEP, ENT_IOB, ENT_TYPE), 0)
        )

    def classes(self, tokens: Tokens) -> Floats:
        """(tokens, classes): each token's chance of being each part of speech, or no target."""
        kinds = self.spellings.kinds.take(self.spellings(tokens).singles)
        odds = tagged_classes(tokens) * _ALLOWED.take(kinds & Kind.ALLOWED.value, axis=0)
        # The treebank calls the first word of "according to" a verb, and WordNet an adjective.
        odds[tokens.column(LOWER) == _ACCORDING] = _ONE_CLASS[ADJECTIVE]
        doubtful = (np.count_nonzero(odds, axis=1) > 1).nonzero()[0]
        if len(doubtful):
            odds[doubtful] *= self.guesser(tokens, kinds, doubtful)
        return odds / np.maximum(odds.sum(axis=1, keepdims=True), 1e-300)

    def with_tags(self, tokens: Tokens, classes: Ints) -> Ints:
        """Within an expression, a word's own entries say less than its tag does."""
        tags = tokens.column(POS).astype(np.intp)
        return np.where(tags, CLASS_OF_POS.take(tags), classes)

    def hypotheses(self, tokens: Tokens, taken: Bools | None = None) -> Hypotheses:
        """Before any is taken for a name."""
        (singles, spans, code), classes = self.spellings(tokens), self.classes(tokens)
        best, readings = classes.argmax(axis=1), []
        taken = in_code(tokens, code) | (False if taken is None else taken)
        taken[semi_modals(tokens, classes[:, VERB])] = True
        alone = ~(taken | fragments(tokens) | look_alikes(tokens)) & (classes[:, NO_TARGET] < 0.5)
        if np.count_nonzero(taken):
            before = np.append(0, taken.cumsum())
            spans = spans.compress(before[spans[0]] == before[spans[1]], axis=1)
        spans = spans.compress(~continue_compounds(tokens, spans[0]), axis=1)
        doubts: Floats = np.zeros(0)
        nouns = alone & (best == NOUN)
        if spans.size:
            longer, spans, doubts = self._expressions(
                tokens, self.with_tags(tokens, best), spans, alone
            )
            readings.append(longer)
        verbs, particles = split_verbs(tokens, alone & (best == VERB), nouns)
        if len(verbs):
            rows = self.spellings.pairs(tokens, verbs, particles)
            # A particle that begins another expression, as in "out of", stays there.
            kept = (self.spellings.kinds[rows] & 1 << VERB > 0) & ~np.isin(particles, spans[0])
            verbs, particles = verbs[kept], particles[kept]
            odds: Floats = SPLIT_ODDS * _ONE_CLASS[[VERB] * len(verbs)]
            readings.append(self._readings(verbs, rows[kept], odds))
            alone[particles] = False
        starts = alone.nonzero()[0]
        odds, rows = classes.take(starts, axis=0), singles.take(starts)
        readings.append(self._readings(starts, rows, odds / (1 - odds[:, NO_TARGET:])))
        spans = np.concatenate([spans, np.array([starts, starts + 1, rows])], axis=1)
        return Hypotheses(readings, spans, doubts, particles)

    def _expressions(
        self, tokens: Tokens, classes: Ints, spans: Ints, alone: Bools
    ) -> tuple[Readings, Ints, Floats]:
        """Their readings; the spans that win, whose words are no longer `alone`; and their doubts.

        One that loses is still a reading of its head word, which the context may yet prefer.
        """
        starts, ends, rows = spans
        layout, flat = self.spellings.readings.take(rows)
        entries = self.spellings.entries.take(flat)
        table = np.array([layout.spread(starts), layout.spread(ends), entries])
        odds = self.expressions(tokens, classes, table) * self.spellings.shares.take(flat)
        whole = layout.sum(odds)
        order = np.lexsort((-whole, starts - ends))
        won = first_come(starts, ends, order[whole.take(order) > WINNING_ODDS])
        alone[Ragged(ends[won] - starts[won]).ranges(starts[won])] = False
        leads = (classes.take(starts) == VERB) | (tokens.column(IS_STOP).take(ends - 1) != 0)
        heads = np.where(leads, starts, ends - 1)
        weights = (alone.take(heads) & (whole <= WINNING_ODDS)) / WINNING_ODDS
        heads[won], weights[won] = starts[won], 1
        readings = Readings(layout.spread(heads), entries, odds * layout.spread(weights))
        return readings, spans[:, won], 1 / (1 + whole[won])

    def _readings(self, positions: Ints, rows: Ints, parts: Floats) -> Readings:
        """parts: (words, classes), the odds of each part of speech."""
        layout, flat = self.spellings.readings.take(rows)
        odds = self.spellings.shares.take(flat) * parts[layout.rows, self._parts.take(flat)]
        return Readings(layout.spread(positions), self.spellings.entries.take(flat), odds)

    def _entry(self, mark: Mark) -> int:
        part = PART_OF_TAG.get("VERB" if mark.pos == "AUX" else mark.pos or "")
        if part is None or not mark.lemma:
            return -1
        return self.inventory.index.get(entry_name(mark.lemma, PARTS[part]), -1)


def _with_straight_apostrophes(tokens: Tokens) -> Tokens:
    """The classifiers know only "n't", as SemCor writes it."""
    words = tokens.column(LOWER)
    if not len(places := _CURLY_CLITICS.holds(words).nonzero()[0]):
        return tokens
    straight = np.array([_CURLY[word] for word in words[places].tolist()], np.uint64)
    return tokens.changed(places, {LOWER: straight, SUFFIX: straight})
