"""What the two networks share: a query for each target, and a vector for each sense.

Their dot product is the sense's support. It is trained as the log odds against "none of these".
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.attrs import IS_ALPHA, IS_STOP, LOWER
from spacy.strings import StringStore

from ...evidence.arrays import Arrays, Floats, Ints
from ...evidence.ragged import Ragged
from ...predictors.base import ELSEWHERE
from ...predictors.vectors import SenseVectors
from ...views.contexts import Contexts
from ...views.tokens import Tokens
from ...views.word_sets import WordSet

# Sense `i` has the vector `senses[rows[i]] * senses_scale`, and the bias `senses_bias[rows[i]]`.
SHAPES = {
    "rows": "senses < vectors",
    "senses": "vectors width",
    "senses_scale": "1",
    "senses_bias": "vectors",
    "mentions": "1",
}
# A longer sentence is cut. So is a longer document, into sections that are read apart.
MAX_SENTENCE, MAX_SECTION = 100, 1024
# About this many tokens are read at once, which keeps them in the processor's cache.
PAGE = 2048

_SENTENCE_ENDS = WordSet(". ! ?")


@dataclass(frozen=True)
class Outline:
    """Sentences by punctuation alone, so that they are the same on any pipeline.

    Both layouts are of positions. They depend on each document only, not on its batch.
    """

    sentences: Ragged
    sections: Ragged

    @classmethod
    def of(cls, tokens: Tokens) -> "Outline":
        """Use it through `tokens.derived`."""
        docs, opens = tokens.by_doc, np.zeros(len(tokens) + 1, dtype=bool)
        opens[1:] = _SENTENCE_ENDS.holds(tokens.column(LOWER))
        opens[docs.offsets] = True
        sentences = _between(opens.nonzero()[0])
        if sentences.sizes.max() > MAX_SENTENCE:
            sentences = _between(
                np.append((sentences.slots % MAX_SENTENCE == 0).nonzero()[0], len(tokens))
            )
        if docs.sizes.max() <= MAX_SECTION:
            return cls(sentences, docs)
        # A section begins with the first sentence past each multiple of its length.
        firsts = docs.starts[docs.rows[sentences.starts]]
        marks = firsts + (sentences.starts - firsts) // MAX_SECTION
        starts = sentences.starts[np.diff(marks, prepend=-1) != 0]
        return cls(sentences, _between(np.append(starts, len(tokens))))


def _between(bounds: Ints) -> Ragged:
    return Ragged(bounds[1:] - bounds[:-1])


@dataclass(frozen=True)
class Page:
    """Whole sections, end to end. A *place* is an index into `words`, which are in lower case."""

    words: Ints
    strings: StringStore
    sentences: Ragged
    sections: Ragged


class Network:
    """A query leans towards those of the word's other mentions in its section.

    That is "one sense per discourse" (Gale et al. 1992), with the weight `mentions`.
    """

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.mentions = float(arrays["mentions"][0])

    def queries(self, page: Page, firsts: Ints, lasts: Ints) -> Floats:
        """(spans, width), for the spans from each first place to its last."""
        raise NotImplementedError

    def predictor(self) -> SenseVectors:
        names = "senses", "senses_scale", "senses_bias", "rows"
        vectors, scale, bias, rows = (self.arrays[name] for name in names)
        return SenseVectors(self.read, vectors, 1.0, scale, bias, rows, word_clues=self._clues)

    def read(self, contexts: Contexts) -> Floats:
        """Each target's query."""
        queries = np.empty((len(contexts), self.arrays["senses"].shape[1]), dtype=np.float32)
        for page, rows, firsts, lasts in _pages(contexts):
            queries[rows] = self._with_mentions(page, firsts, lasts)
        return queries

    def _clues(self, senses: SenseVectors, contexts: Contexts) -> dict[str, Floats]:
        """By occlusion: what each content word of the sentence adds, as masking it shows."""
        tokens, start = contexts.tokens, contexts.starts.item()
        sentences = tokens.derived(Outline.of).sentences
        sentence = sentences.row(sentences.rows[start])
        # A sentence's targets are explained one after the other, and share its readings.
        latest = tokens.derived(self._latest)
        if latest.get("sentence") != sentence:
            latest |= {"sentence": sentence, "masked": self._masked(tokens, sentence)}
        masks, queries = latest["masked"]
        own = slice(start - sentence.start, contexts.ends.item() - sentence.start)
        whole, *others = (senses.support(contexts, one[own].mean(axis=0)[None]) for one in queries)
        clues: dict[str, Floats] = {
            ELSEWHERE: senses.support(contexts, self.read(contexts)) - whole
        }
        for place, without in zip(masks.tolist(), others):
            if not own.start <= place < own.stop:
                word = tokens.text(sentence.start + place, LOWER)
                clues[word] = clues.get(word, 0) + whole - without
        return clues

    def _latest(self, _: Tokens) -> dict[str, Any]:
        return {}

    def _masked(self, tokens: Tokens, sentence: slice) -> tuple[Ints, Floats]:
        """The places of its content words; and the queries of all its words, as it is and with
        each of those masked: (1 + masks, words, width)."""
        content = (tokens.column(IS_ALPHA)[sentence] != 0) & (tokens.column(IS_STOP)[sentence] == 0)
        masks = content.nonzero()[0]
        copies = np.tile(tokens.column(LOWER)[sentence], (1 + len(masks), 1))
        copies[1 + np.arange(len(masks)), masks] = 0
        layout, places = Ragged(np.full(len(copies), len(content))), np.arange(copies.size)
        page = Page(copies.ravel(), tokens.docs[0].vocab.strings, layout, layout)
        return masks, self.queries(page, places, places).reshape(*copies.shape, -1)

    def _with_mentions(self, page: Page, firsts: Ints, lasts: Ints) -> Floats:
        keys = page.words + page.sections.rows.astype(np.uint64)
        order = keys.argsort(kind="stable")
        ranked, wanted = keys[order], keys[firsts]
        lows = ranked.searchsorted(wanted)
        counts = ranked.searchsorted(wanted, "right") - lows
        repeated = ((counts > 1) & (firsts == lasts)).nonzero()[0]
        if not self.mentions or not len(repeated):
            return self.queries(page, firsts, lasts)
        lows, leaders, groups = np.unique(lows[repeated], return_index=True, return_inverse=True)
        by_word = Ragged(counts[repeated][leaders])
        mentions = order[by_word.ranges(lows)]
        # Most mentions are targets too, and are read only once.
        rows = np.full(len(keys), -1)
        rows[firsts[repeated]] = repeated
        extra = mentions[rows[mentions] < 0]
        rows[extra] = len(firsts) + np.arange(len(extra))
        queries = self.queries(page, np.append(firsts, extra), np.append(lasts, extra))
        totals = np.add.reduceat(queries[rows[mentions]], by_word.starts)[groups]
        own, others = queries[repeated], (counts[repeated, None] - 1).astype(np.float32)
        share = self.mentions * others / (others + 1)
        queries[repeated] = own + share * ((totals - own) / others - own)
        return queries[: len(firsts)]


def _pages(contexts: Contexts) -> Iterator[tuple[Page, Ints, Ints, Ints]]:
    """The sections that hold targets, a few at a time: with those targets, and their places."""
    tokens, starts = contexts.tokens, contexts.starts
    if not len(contexts):
        return
    outline, words, strings = (
        tokens.derived(Outline.of),
        tokens.column(LOWER),
        tokens.docs[0].vocab.strings,
    )
    sections, sentences = outline.sections, outline.sentences
    homes = sections.offsets.searchsorted(starts, "right") - 1
    # An expression that holds a full stop is read as far as that.
    limits = sentences.offsets[sentences.offsets.searchsorted(starts, "right")]
    lasts = np.minimum(contexts.ends, limits) - 1
    if len(sections) == 1:
        yield (
            Page(words, strings, sentences, sections),
            np.arange(len(starts)),
            starts,
            lasts,
        )
        return
    needed = np.unique(homes)
    pages = sections.sizes[needed].cumsum() // PAGE
    for some in np.split(needed, np.diff(pages).nonzero()[0] + 1):
        layout, positions = sections.take(some)
        inner = sentences.sizes[np.unique(sentences.rows[positions])]
        rows = ((homes >= some[0]) & (homes <= some[-1])).nonzero()[0]
        places = positions.searchsorted(starts[rows]), positions.searchsorted(lasts[rows])
        yield Page(words[positions], strings, Ragged(inner), layout), rows, *places
