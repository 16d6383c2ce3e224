"""A document that spells a term out, as "long form (LF)" or "LF (long form)", decides it.

The patterns are those of Schwartz and Hearst (2003). The long form must be a sense's name, one of
its cues, or the start of its definition, give or take case, hyphens and endings. Any other long
form says that none of the listed senses is meant.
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
from ..evidence.masses import IGNORANCE, Masses
from ..evidence.shapes import Shapes
from ..lexicon.glossary import name_of
from ..lexicon.long_forms import LINKS, MAX_WORDS, spells
from ..views.contexts import Contexts
from ..views.word_pieces import plain_words
from ..views.word_sets import WordSet
from .base import Revised, Revision, Training

BRACKETS = "(", "[", "（"
OPENING = WordSet(" ".join(BRACKETS))
# Emphasis or quotes, of up to this many tokens, may stand between a mention and its bracket.
MAX_MARKUP = 3
_MARKUP = re.compile(r"<[ /]*\w+ ?>|[*_`\"“”‘«»]|(?<!\w)['’](?!\w)")
MAX_TOKENS = 26
STEM_LETTERS = 5, 4  # the second joins "media" and "medium"
# What is left to the other senses is far less than any other evidence can overcome.
LOG_ODDS = 40.0
# The chance that a long form which is not listed is no mere variant of a listed one.
OTHER_FORM = 0.95
_CLAUSE_END = re.compile(r"[,;:()\[\]（）]|\.(?:\s|$)")


def _keys(lemma: int, words: Sequence[str]) -> list[int]:
    """Of the long form as one run of letters, and of its words' stems at each length."""
    stems = [word.removesuffix("s") for word in words if word not in LINKS]
    loose = (" ".join(("", *(stem[:size] for stem in stems))) for size in STEM_LETTERS)
    texts = "".join(words).removesuffix("s"), *loose
    return [get_string_id(f"{lemma} {text}") for text in texts]


class AbbreviationsReviser:
    def __init__(self, arrays: Arrays) -> None:
        self._slots, self._spelt = defaultdict(list), arrays["spelt"]
        for key, slot in zip(arrays["keys"].tolist(), arrays["slots"].tolist()):
            self._slots[key].append(slot)

    def __call__(self, contexts: Contexts, probs: Floats, unlisted: Floats) -> Revised:
        opens = OPENING.holds(contexts.tokens.column(LOWER))
        if not opens.any():
            return Revised()
        places = contexts.around(MAX_MARKUP + 1)
        near = (opens[places] & (places >= 0)).any(axis=1)
        defined = defaultdict(list)  # by document and lemma: each definition's place and slots
        for row in sorted(np.flatnonzero(near).tolist(), key=contexts.starts.item):
            if (slots := self._defined(contexts, row)) is not None:
                defined[contexts.docs[row], contexts.lemmas[row]].append(
                    (contexts.starts[row], slots)
                )
        if not defined:
            return Revised()
        frames = contexts.frames
        scores, unlisted = np.zeros(frames.total), unlisted.copy()
        targets = zip(contexts.docs.tolist(), contexts.lemmas.tolist(), contexts.starts.tolist())
        for row, (doc, lemma, start) in enumerate(targets):
            if definitions := defined.get((doc, lemma)):
                # A later definition replaces an earlier one. The first also holds above itself.
                latest = max(bisect_right(definitions, start, key=lambda one: one[0]) - 1, 0)
                slots = definitions[latest][1]
                scores[frames.row(row)][slots] = LOG_ODDS
                unlisted[row] = 0 if slots else OTHER_FORM
        return Revised(Masses.from_scores(frames, scores, frames.max(scores) > 0), unlisted)

    def _defined(self, contexts: Contexts, row: int) -> list[int] | None:
        """The slots that the words around one mention name, longest first: no slot for a long form
        that is not listed, and None for no long form."""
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
        lemma = contexts.lemmas[row]
        for key in (key for form in forms for key in _keys(lemma, form)):
            if key in self._slots:
                return self._slots[key]
        letters = _letters(contexts.inventory.lemmas[lemma])
        return [] if self._spelt[lemma] and any(spells(one, letters) for one in forms) else None


@dataclass(frozen=True)
class Abbreviations(Revision):
    """spelt: by lemma, whether each of its senses has a long form. If not, a document's long form
    may be that of a listed sense under another name."""

    shapes: ClassVar[Shapes] = {"keys": "keys < any", "slots": "keys < senses", "spelt": "lemmas"}

    def fit(self, training: Training) -> Arrays:
        inventory = training.contexts.inventory
        pairs, spelt = set(), np.ones(len(inventory.lemmas), dtype=bool)
        places = zip(inventory.frames.rows.tolist(), inventory.frames.slots.tolist())
        for sense, (lemma, slot) in enumerate(places):
            name = inventory.lemmas[lemma]
            forms = [one for one in _long_forms(training, sense, name) if set(one) - LINKS]
            pairs |= {(key, slot) for words in forms for key in _keys(lemma, words)}
            if inventory.senses[sense] != IGNORANCE:
                spelt[lemma] &= any(spells(words, _letters(name), least=1) for words in forms)
        keys, slots = np.array(sorted(pairs), dtype=np.uint64).reshape(-1, 2).T
        return {"keys": keys, "slots": slots.astype(np.uint16), "spelt": spelt}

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


def _letters(term: str) -> str:
    return "".join(plain_words(term))[:MAX_WORDS]
