"""Finding a user's own terms in text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, POS

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Ints
from ..evidence.masses import IGNORANCE
from ..lexicon.base import Form
from ..lexicon.inventory import Inventory
from ..lexicon.spelling import by_spelling, look_up
from ..lexicon.taxonomy import node
from ..views.contexts import Contexts
from ..views.tokens import Tokens
from ..views.windows import SENTENCE_ENDS
from . import words as reading
from .atoms import Atom, atoms_of, key_of, letters_of
from .base import Finder, SenseFacts, Targets
from .limits import Limits, word_class
from .matcher import Matcher, leftmost_longest
from .words import WordReader, Words

# What some words match: the row of the form that they spell, and of the base that their lemmas do.
Rows = tuple[int, int]
NO_ROW = -1


class Terms(Finder):
    """Matches the longest known form; failing that, the words' lemmas. Its state holds:

    forms: each form, with its lemmas, likeliest first.
    bases: each lemma's own tokens.
    classes: each lemma's parts of speech in training. A match by lemma must have one of them.
    capitals: an abbreviation's letters in lower case, its lemma, and a spelling: "us" is not "US".
    stems: inflected words with their bases, for tokens to which the pipeline gave no lemma.
    limits, verb_forms: as in `Limits`.
    definitions: by sense id. cues, parents, broader and keys: of the sense ids that have them.
    rest: the lemmas whose unlisted uses get WordNet's senses.
    """

    kind = "terms"
    attrs = (*reading.ATTRS, LEMMA, POS)

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], arrays: Arrays) -> None:
        super().__init__(inventory, state, arrays)
        self.forms: Sequence[tuple[Form, Sequence[int]]] = state["forms"]
        self.classes: Sequence[Sequence[str]] = state["classes"]
        counts = len(state["bases"]), len(self.classes), len(state["definitions"])
        if counts != (len(inventory.lemmas), len(inventory.lemmas), len(inventory.senses)):
            raise ValueError("its terms do not fit its lemmas")
        self.capitals: dict[str, dict[int, list[str]]] = {}
        for letters, lemma, spelling in state["capitals"]:
            self.capitals.setdefault(letters, {}).setdefault(lemma, []).append(spelling)
        self.limits = Limits(state["limits"], state["verb_forms"])
        self._limited = {int(inventory.frames.rows[sense]) for sense in self.limits.by_sense}
        self.parents = {int(sense): synset for sense, synset in state["parents"].items()}
        self.broader = {int(sense): labels for sense, labels in state["broader"].items()}
        self.rest = state["rest"]
        self._by_name = by_spelling(inventory.index)
        self._stems: Mapping[str, str] = state["stems"]
        bases = list(map(key_of, state["bases"]))
        stemmed = [tuple(self._stems.get(word, word) for word in key) for key in bases]
        keys = [*(key_of(form) for form, _ in self.forms), *stemmed, *bases]
        self._matcher, rows = Matcher.of(keys)
        self._reader = WordReader(self._read, 2, self._matcher.knows)
        self._by_form: dict[int, list[int]] = {}
        for row, (_, lemmas) in zip(rows.tolist(), self.forms):
            self._by_form[row] = list(dict.fromkeys([*self._by_form.get(row, ()), *lemmas]))
        self._by_base = dict(zip(rows[len(self.forms) :].tolist(), [*range(len(bases))] * 2))
        self._letters = dict(zip(rows.tolist(), map("".join, keys)))
        # Most forms have one lemma, however they are written.
        self._plain = {
            row: lemmas[0]
            for row, lemmas in self._by_form.items()
            if len(lemmas) == 1
            and not (lemmas[0] in self._limited or self._letters[row] in self.capitals)
        }

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        words = tokens.derived(self._reader)
        matches = tokens.derived(self._matches)
        found = [
            (first, last + 1, lemma)
            for (first, last), rows in matches.items()
            if taken is None or not taken[words.starts[first] : words.ends[last]].any()
            if (lemma := self._accept(tokens, words, first, last, rows)) is not None
        ]
        table = np.array(found, dtype=np.intp).reshape(-1, 3).T
        firsts, limits, lemmas = table[:, leftmost_longest(table[0], table[1])]
        targets = Targets.certain(words.starts.take(firsts), words.ends.take(limits - 1), lemmas)
        offsets = np.append(words.table[firsts, 1], words.table[limits - 1, 2])
        if not offsets.any():
            return targets
        # All the terms in one token are cut out of it. Until then, the first stands for them.
        cuts = zip(np.append(targets.starts, targets.ends - 1).tolist(), offsets.tolist())
        apart = targets.take(leftmost_longest(targets.starts, targets.ends))
        return replace(apart, cuts=tuple(cut for cut in cuts if cut[1]))

    def resolve(
        self, tokens: Tokens, starts: Ints, ends: Ints, marks: Sequence[Mark]
    ) -> tuple[Ints, Targets]:
        lemmas = np.full(len(marks), -1)
        for row, (start, end, mark) in enumerate(zip(starts.tolist(), ends.tolist(), marks)):
            index = look_up(self._by_name, mark.lemma or "")
            if index is None:
                rows = self._rows_of(tokens, start, end)
                listed = list(self._lemmas(tokens, start, end, rows))
                text = letters_of(tokens.span(start, end).text)
                index = next(iter([*self._suited(listed, rows, text), *listed]), -1)
            lemmas[row] = index
        known = np.flatnonzero(lemmas >= 0)
        return known, Targets.certain(starts[known], ends[known], lemmas[known])

    def ruled_out(self, contexts: Contexts) -> Bools | None:
        if not self._limited:
            return None
        ruled_out = np.zeros(contexts.frames.total, dtype=bool)
        places = zip(contexts.starts.tolist(), contexts.ends.tolist(), contexts.lemmas.tolist())
        for row, place in enumerate(places):
            ruled_out[contexts.frames.row(row)] = self._rule_out(contexts.tokens, *place)
        return ruled_out

    def why_not(self, tokens: Tokens, position: int) -> str:
        token, rows = tokens.token(position), self._rows_of(tokens, position, position + 1)
        listed = list(self._lemmas(tokens, position, position + 1, rows))
        if listed and not self._suited(listed, rows, letters_of(token.text)):
            name = self._spellings(listed[0], rows)[0]
            return f"the abbreviation {name!r} was trained only in capitals as it has them there"
        if listed and listed[0] in self._limited:
            return f"the inventory allows {token.text!r} only in another case or part of speech"
        if listed:
            return "it opens a sentence, where it is taken for the ordinary word"
        if (index := self._by_base.get(rows[1])) is not None:
            trained = " or ".join(self.classes[index])
            return f"{token.lemma_!r} was trained as {trained}, and here it is {token.pos_}"
        return f"{token.text!r} is not a form of any term that the model was trained on"

    def _facts(self, sense: int) -> SenseFacts:
        state, parent = self._state, node(self.parents.get(sense, "")) if self.parents else None
        key, supersense = state["keys"].get(str(sense), (None, parent and parent.supersense))
        lemma = self.inventory.lemmas[self.inventory.frames.rows[sense]]
        return SenseFacts(lemma, state["definitions"][sense], None, key, supersense)

    def _read(self, text: str, lemma: str) -> list[tuple[Atom, tuple[str, str]]]:
        """Each word as it is spelt, and as its base."""
        atoms = atoms_of(text)
        bases = [one.word for one in atoms_of(lemma)] or [
            self._stems.get(one.word, one.word) for one in atoms
        ]
        if len(bases) != len(atoms):
            bases = [one.word for one in atoms]
        return [(atom, (atom.word, base)) for atom, base in zip(atoms, bases)]

    def _matches(self, tokens: Tokens) -> dict[tuple[int, int], Rows]:
        """By their first and last word."""
        words = tokens.derived(self._reader)
        spelt, bases = words.ids[:, :1], words.ids[:, 1:]

        def rows(ids: Ints) -> dict[tuple[int, int], int]:
            firsts, lasts, found = (one.tolist() for one in self._matcher(tokens, words, ids))
            return dict(zip(zip(firsts, lasts), found))

        by_form = rows(spelt)
        if (spelt == bases).all():
            return {at: (row, row) for at, row in by_form.items()}
        by_base = rows(bases)
        return {at: (by_form.get(at, NO_ROW), by_base.get(at, NO_ROW)) for at in by_form | by_base}

    def _rows_of(self, tokens: Tokens, start: int, end: int) -> Rows:
        """Of some whole tokens."""
        first, limit = tokens.derived(self._reader).starts.searchsorted([start, end]).tolist()
        return tokens.derived(self._matches).get((first, limit - 1), (NO_ROW, NO_ROW))

    def _accept(
        self, tokens: Tokens, words: Words, first: int, last: int, rows: Rows
    ) -> int | None:
        """The lemma of a match, if it has one that its letter case and part of speech allow."""
        if rows[0] in self._plain:
            return self._plain[rows[0]]
        start, end = words.starts.item(first), words.ends.item(last)
        lemmas = list(self._lemmas(tokens, start, end, rows))
        opening, closing = words.table.item(first, 1), words.table.item(last, 2)
        if self.capitals and any(self._spellings(lemma, rows) for lemma in lemmas):
            texts = [tokens.text(at) for at in range(start, end)]
            texts[-1] = texts[-1][: closing or None]
            text = letters_of("".join(texts)[opening:])
            lemmas = self._suited(lemmas, rows, text)
            if text.istitle() and _is_opening_stop_word(tokens, start):
                lemmas = [lemma for lemma in lemmas if not self._spellings(lemma, rows)]
        if not lemmas:
            return None
        # Limits are judged once the token is cut. With `rest`, WordNet takes what they rule out.
        if (lemma := lemmas[0]) not in self._limited or opening or closing or lemma in self.rest:
            return lemma
        return None if all(self._rule_out(tokens, start, end, lemma)) else lemma

    def _lemmas(self, tokens: Tokens, start: int, end: int, rows: Rows) -> Iterator[int]:
        """Likeliest first. Among a form's lemmas, the pipeline's own lemma decides."""
        known, index = self._by_form.get(rows[0], ()), self._by_base.get(rows[1])
        if known:
            yield from sorted(known, key=lambda one: one != index)
        elif index is not None:
            pos = word_class(tokens.token(start).pos_) if end - start == 1 else ""
            if not (pos and self.classes[index]) or pos in self.classes[index]:
                yield index

    def _spellings(self, lemma: int, rows: Rows) -> Sequence[str]:
        """How the match must be written, if it is an abbreviation of this lemma."""
        letters = self._letters[rows[0] if rows[0] in self._by_form else rows[1]]
        return self.capitals.get(letters, {}).get(lemma, ())

    def _suited(self, lemmas: Sequence[int], rows: Rows, text: str) -> list[int]:
        """The abbreviations that are written so, perhaps with an ending; then the plain words."""
        spellings = {lemma: self._spellings(lemma, rows) for lemma in lemmas}
        exact = [
            lemma
            for lemma in lemmas
            if any(text == one + text[len(one) :].lower() for one in spellings[lemma])
        ]
        return exact + [lemma for lemma in lemmas if not spellings[lemma]]

    def _rule_out(self, tokens: Tokens, start: int, end: int, lemma: int) -> list[bool]:
        if lemma not in self._limited:
            return [False]
        frame = self.inventory.frames.row(lemma)
        ruled_out = self.limits.rule_out(range(frame.start, frame.stop), tokens.span(start, end))
        # "None of these" alone keeps no target.
        senses = (
            out or name == IGNORANCE for out, name in zip(ruled_out, self.inventory.senses[frame])
        )
        return [True] * len(ruled_out) if all(senses) else ruled_out


def _is_opening_stop_word(tokens: Tokens, position: int) -> bool:
    """As "A" or "As" is, whose capital says nothing there."""
    token = tokens.token(position)
    before = token.doc[token.i - 1] if token.i else None
    return token.is_stop and (before is None or before.is_space or before.lower in SENTENCE_ENDS)
