"""A document that spells a term out, as "long form (LF)" or "LF (long form)", decides it.

The patterns are those of Schwartz and Hearst (2003). The long form must be a sense's name, one of
its cues, or the start of its definition, give or take case, hyphens and endings.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from spacy.attrs import LOWER
from spacy.strings import get_string_id

from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..lexicon.glossary import name_of
from ..views.contexts import Contexts
from ..views.word_pieces import plain_words
from ..views.word_sets import WordSet
from .base import Reviser, Revision, Training

BRACKETS = "(", "[", "（"
OPENING = WordSet(" ".join(BRACKETS))
# Emphasis or quotes, of up to this many tokens, may stand between a mention and its bracket.
MAX_MARKUP = 3
_MARKUP = re.compile(r"<[ /]*\w+ ?>|[*_`\"“”‘«»]|(?<!\w)['’](?!\w)")
MAX_TOKENS = 26
MAX_WORDS = 12
STEM_LETTERS = 5
# What is left to the other senses is far less than any other evidence can overcome.
LOG_ODDS = 40.0
_CLAUSE_END = re.compile(r"[,;:()\[\]（）]|\.(?:\s|$)")
_LINKS = frozenset({"a", "an", "and", "for", "in", "of", "on", "the", "to"})


def _keys(lemma: int, words: Sequence[str]) -> tuple[int, int]:
    """Of the long form as one run of letters, and of its words' stems."""
    stems = (word.removesuffix("s")[:STEM_LETTERS] for word in words if word not in _LINKS)
    texts = "".join(words).removesuffix("s"), " ".join(("", *stems))
    exact, loose = (get_string_id(f"{lemma} {text}") for text in texts)
    return exact, loose


class AbbreviationsReviser(Reviser):
    def __init__(self, arrays: Arrays) -> None:
        self._slots = defaultdict(list)
        for key, slot in zip(arrays["keys"].tolist(), arrays["slots"].tolist()):
            self._slots[key].append(slot)

    def __call__(self, contexts: Contexts, probs: Floats) -> Masses | None:
        near = OPENING.holds(contexts.window(LOWER, MAX_MARKUP + 1)).any(axis=1)
        defined = defaultdict(list)  # by document and lemma: each definition's place and slots
        for row in sorted(np.flatnonzero(near).tolist(), key=contexts.starts.item):
            if slots := self._defined(contexts, row):
                defined[contexts.docs[row], contexts.lemmas[row]].append(
                    (contexts.starts[row], slots)
                )
        if not defined:
            return None
        frames = contexts.frames
        scores = np.zeros(frames.total)
        places = zip(contexts.docs.tolist(), contexts.lemmas.tolist(), contexts.starts.tolist())
        for row, (doc, lemma, start) in enumerate(places):
            if definitions := defined.get((doc, lemma)):
                # A later definition replaces an earlier one. The first also holds above itself.
                latest = max(bisect_right(definitions, start, key=lambda one: one[0]) - 1, 0)
                scores[frames.row(row)][definitions[latest][1]] = LOG_ODDS
        return Masses.from_scores(frames, scores, frames.max(scores) > 0)

    def _defined(self, contexts: Contexts, row: int) -> list[int]:
        """The slots that the words around one mention name, longest first."""
        start, end = contexts.starts[row], contexts.ends[row]
        first, last = contexts.bounds[0][row], contexts.bounds[1][row]
        before, after = (
            _MARKUP.sub(" ", " ".join(map(contexts.tokens.text, places))).strip()
            for places in (
                range(max(start - MAX_TOKENS, first), start),
                range(end, min(end + MAX_TOKENS, last)),
            )
        )
        forms = []
        if after.startswith(BRACKETS):
            forms.append(_clause(after[1:].replace(" .", ".")))
        if before.endswith(BRACKETS):
            words = plain_words(before)[-MAX_WORDS:]
            forms += [words[at:] for at in range(len(words))]
        keys = (key for form in forms for key in _keys(contexts.lemmas[row], form))
        return next((self._slots[key] for key in keys if key in self._slots), [])


@dataclass(frozen=True)
class Abbreviations(Revision):
    shapes: ClassVar[Shapes] = {"keys": "keys < any", "slots": "keys < senses"}

    def fit(self, training: Training) -> Arrays:
        inventory = training.contexts.inventory
        places = zip(inventory.frames.rows.tolist(), inventory.frames.slots.tolist())
        pairs = {
            (key, slot)
            for sense, (lemma, slot) in enumerate(places)
            for words in _long_forms(training, sense, inventory.lemmas[lemma])
            if set(words) - _LINKS
            for key in _keys(lemma, words)
        }
        keys, slots = np.array(sorted(pairs), dtype=np.uint64).reshape(-1, 2).T
        return {"keys": keys, "slots": slots.astype(np.uint16)}

    def reviser(self, arrays: Arrays) -> AbbreviationsReviser:
        return AbbreviationsReviser(arrays)


def _long_forms(training: Training, sense: int, lemma: str) -> Iterable[list[str]]:
    label = training.contexts.inventory.senses[sense]
    texts = name_of(label, lemma)
    if training.lexicon is not None and (told := training.lexicon.describe(sense)):
        texts = *told.names, told.definition, *(cue for cue in told.cues if " " in cue)
    return (words for text in texts for words in (plain_words(text), _clause(text)))


def _clause(text: str) -> list[str]:
    return plain_words(_CLAUSE_END.split(text, maxsplit=1)[0])
