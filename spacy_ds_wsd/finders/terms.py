"""Finding a user's own terms in text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, ORTH, POS

from ..corpora.records import Mark
from ..evidence.arrays import Arrays, Bools, Ints
from ..evidence.masses import IGNORANCE
from ..lexicon.base import Form
from ..lexicon.inventory import Inventory
from ..lexicon.spelling import term_key
from ..views.contexts import Contexts
from ..views.tokens import Tokens
from .atoms import key_of
from .base import Targets
from .limits import Limits, word_class
from .term_index import CACHED_WORDS, Match, TermIndex


class Terms:
    """Matches the longest known form; failing that, the words' lemmas. Its state holds:

    forms: each form, with its lemmas, likeliest first.
    bases: each lemma's own tokens.
    classes: each lemma's parts of speech in training. A match by lemma must have one of them.
    capitals: what a word must start with, if it is an abbreviation: "us" is not "US".
    stems: as in `TermIndex`. limits, verb_forms: as in `Limits`.
    definitions: by sense id. extras: further extensions of some sense ids, such as `supersense`.
    rest: the lemmas whose unlisted uses get WordNet's senses.
    """

    kind = "terms"
    attrs: tuple[int, ...] = (ORTH, LEMMA, POS)

    def __init__(self, inventory: Inventory, state: Mapping[str, Any], _: Arrays) -> None:
        self.inventory, self._state = inventory, dict(state)
        self.forms: Sequence[tuple[Form, Sequence[int]]] = state["forms"]
        self.classes: Sequence[Sequence[str]] = state["classes"]
        self.capitals: Mapping[str, str] = state["capitals"]
        self._definitions = state["definitions"]
        counts = len(state["bases"]), len(self.classes), len(self._definitions)
        if counts != (len(inventory.lemmas), len(inventory.lemmas), len(inventory.senses)):
            raise ValueError("its terms do not fit its lemmas")
        self._index = TermIndex(self.forms, state["bases"], state["stems"])
        self._limits = Limits(state["limits"], state["verb_forms"])
        self._limited = {int(inventory.frames.rows[sense]) for sense in self._limits.by_sense}
        self._extras = {int(sense): tuple(one.items()) for sense, one in state["extras"].items()}
        self.rest: Sequence[int] = state["rest"]
        self._by_token: dict[tuple[int, ...], list[int]] = {}
        self._lemma_names = [inventory.lemmas[row] for row in inventory.frames.rows]
        self._by_name = {term_key(name): index for name, index in inventory.index.items()}

    def state(self) -> tuple[dict[str, Any], Arrays]:
        return self._state, {}

    def find(self, tokens: Tokens, taken: Bools | None = None) -> Targets:
        starts = self._index.starts(tokens)
        limits = tokens.by_doc.offsets[tokens.by_doc.offsets.searchsorted(starts, "right")]
        accept = partial(self._accept, tokens, taken)
        cuts: list[tuple[int, int]] = []
        found, free = [], 0
        # Most tokens match, or do not, whatever is around them.
        known = self._by_token if taken is None and len(self._by_token) < CACHED_WORDS else {}
        keys = zip(*(tokens.column(attr).take(starts).tolist() for attr in self.attrs))
        for start, limit, key in zip(starts.tolist(), limits.tolist(), keys):
            if (lemmas := known.get(key)) is not None:
                found += [(start, free := start + 1, lemma) for lemma in lemmas if start >= free]
                continue
            matches = list(self._index.longest(tokens, start, limit, accept))
            for match, lemma in matches:
                cuts += match.cuts
                if start >= free:
                    found.append((start, free := match.end, lemma))
            plain = taken is None and not self._limited and not any(m.cuts for m, _ in matches)
            if plain and self._index.stands_alone(tokens, start):
                known[key] = [lemma for _, lemma in matches]
        targets = Targets.certain(*np.array(found, dtype=np.intp).reshape(-1, 3).T)
        return replace(targets, cuts=tuple(cuts)) if cuts else targets

    def resolve(
        self, tokens: Tokens, starts: Ints, ends: Ints, marks: Sequence[Mark]
    ) -> tuple[Ints, Targets]:
        lemmas = np.full(len(marks), -1)
        for row, (start, end, mark) in enumerate(zip(starts.tolist(), ends.tolist(), marks)):
            index = self._by_name.get(term_key(mark.lemma or ""))
            if index is None:
                index = self._lemma_of(tokens, self._index.whole(tokens, start, end))
            lemmas[row] = -1 if index is None else index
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
        token = tokens.token(position)
        if not token.text.startswith(capitals := self.capitals.get(token.lower_, "")):
            return f"the abbreviation {capitals!r} was trained only in capitals"
        match = self._index.whole(tokens, position, position + 1)
        if (index := self._lemma_of(tokens, match)) in self._limited:
            return f"the inventory allows {token.text!r} only in another case or part of speech"
        if index is None and (index := self._index.by_base.get(key_of([token.lemma_]))) is not None:
            trained = " or ".join(self.classes[index])
            return f"{token.lemma_!r} was trained as {trained}, and here it is {token.pos_}"
        return f"{token.text!r} is not a form of any term that the model was trained on"

    def sense_name(self, label: str) -> str:
        return label

    def lemma_name(self, sense: int) -> str:
        return self._lemma_names[sense]

    def definition(self, sense: int) -> str:
        return self._definitions[sense]

    def synonyms(self, sense: int) -> None:
        return None

    def extras(self, sense: int) -> tuple[tuple[str, str], ...]:
        return self._extras.get(sense, ())

    def _accept(self, tokens: Tokens, taken: Bools | None, match: Match) -> int | None:
        if taken is not None and taken[match.start : match.end].any():
            return None
        if not match.text.startswith(self.capitals.get(match.text.lower(), "")):
            return None
        lemma = self._lemma_of(tokens, match)
        # Limits are judged once the token is cut. With `rest`, WordNet takes what they rule out.
        if lemma is None or match.cuts or lemma in self.rest:
            return lemma
        return None if all(self._rule_out(tokens, match.start, match.end, lemma)) else lemma

    def _rule_out(self, tokens: Tokens, start: int, end: int, lemma: int) -> list[bool]:
        if lemma not in self._limited:
            return [False]
        frame = self.inventory.frames.row(lemma)
        ruled_out = self._limits.rule_out(range(frame.start, frame.stop), tokens.span(start, end))
        # "None of these" alone keeps no target.
        senses = (
            out or name == IGNORANCE for out, name in zip(ruled_out, self.inventory.senses[frame])
        )
        return [True] * len(ruled_out) if all(senses) else ruled_out

    def _lemma_of(self, tokens: Tokens, match: Match) -> int | None:
        known, index = match.by_form, match.by_base
        if known:
            return index if index is not None and index in known else known[0]
        if index is None or match.end - match.start > 1 or not self.classes[index]:
            return index
        pos = word_class(tokens.token(match.start).pos_)
        return index if not pos or pos in self.classes[index] else None
