"""The texts that the networks learn from, each as `Passages`."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.util import minibatch

from spacy_ds_wsd.corpora.records import Mark, Record
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.finders.english import EnglishFinder
from spacy_ds_wsd.views.tokens import Tokens

from ..present_day.corpus import parse_files
from .lexicon import WordNetLexicon
from .passages import UNLABELLED, Passage, Passages, Target, packed, sentences
from .texts import find_spelling, is_held_out, split_semcor

# A target that the finder adds is kept if its likeliest reading has this chance.
MIN_CHANCE = 0.7
# A sentence of raw text keeps this many words on each side, for its topic.
MARGIN = 100


class Gatherer:
    def __init__(self, lexicon: WordNetLexicon, finder: EnglishFinder) -> None:
        self.nlp, self.lexicon, self.finder = spacy.blank("en"), lexicon, finder
        self.frames = self.lexicon.inventory.frames
        self.split = cache(lambda word: [token.text for token in self.nlp.make_doc(word)])

    @cached_property
    def doubt(self) -> Floats:
        """For each entry, the entropy of its senses' smoothed counts."""
        shares = self.frames.normalise(np.sqrt(self.lexicon.counts + 0.5))
        return -self.frames.sum(shares * np.log(shares))

    def semcor(self, records: Sequence[Record]) -> Passages:
        """Where only verbs are tagged, the half of the windows with the rarest senses is kept."""
        whole, held_out = split_semcor(records)
        passages = self.with_found(
            replace(self.passage(record, plain_quotes=bool(number % 4)), held_out=held)
            for number, (record, held) in enumerate(zip(records, held_out))
        )
        useful = (passages.senses != UNLABELLED) & (self.frames.sizes[passages.entries] > 1)
        rarity = useful / np.sqrt(self.lexicon.counts[passages.senses] + 1)
        starts, ends = passages.windows.T
        worth = np.bincount(passages.by_window.rows, rarity, len(starts)) / (ends - starts)
        in_whole = whole[passages.by_doc.rows[starts]]
        return passages.with_windows(
            np.flatnonzero(in_whole | (worth > np.median(worth[~in_whole])))
        )

    def examples(self) -> Passages:
        """WordNet's example sentences that show an ambiguous lemma."""
        forms, passages = self.lexicon.spellings, []
        for sense in np.flatnonzero(self.frames.spread(self.frames.sizes > 1)).tolist():
            entry = self.frames.rows[sense]
            for example in self.lexicon.wordnet.synsets[self.lexicon.synsets[sense]].examples:
                doc = self.nlp.make_doc(example)
                if place := find_spelling(doc, forms.by_entry[entry]):
                    words = [token.text for token in doc]
                    passages.append(Passage(words, [(0, len(words))], [(*place, entry, sense)]))
        return self.with_found(passages)

    def written(self, path: Path) -> Passages:
        """The model-labelled example sentences of one file."""
        return self.with_found(
            replace(
                self.passage(Record(text, [Mark(start, end, (key,))])),
                held_out=is_held_out(text),
            )
            for _, (text, start, end, key) in parse_files([path])
        )

    def glosses(self) -> Passages:
        """Each synset as "lemma, lemma: definition", with its first lemma as the target."""
        passages = []
        for synset in self.lexicon.wordnet.synsets:
            names = [lemma.replace("_", " ") for lemma in synset.lemmas[:3]]
            text = f"{', '.join(names)}: {synset.definition}"
            words = [part for word in text.split() for part in self.split(word)][:28]
            target = 0, len(names[0].split()), 0, UNLABELLED
            passages.append(Passage(words, [(0, len(words))], [target]))
        return Passages.gather(passages)

    def raw(self, texts: Iterable[str], n_words: int) -> Passages:
        """The sentences that teach most, best first, up to `n_words`."""
        split = ([part for word in text.split() for part in self.split(word)] for text in texts)
        every = self.with_found(Passage(words, sentences(words), []) for words in split)
        chosen = self._varied(every, n_words)
        return Passages.gather(_excerpt(every, window) for window in chosen)

    def passage(self, record: Record, *, plain_quotes: bool = False) -> Passage:
        """A record whose labels are sense keys, in the words that spaCy would make of it."""
        if record.words is None:
            doc = self.nlp.make_doc(record.text)
            texts, starts = [token.text for token in doc], [token.idx for token in doc]
        else:
            texts = record.words.words
            starts = list(accumulate((len(word) + 1 for word in texts[:-1]), initial=0))
        parts = [
            ['"']
            if plain_quotes and text in ("``", "''")
            else [part for word in text.split() for part in self.split(word)]
            for text in texts
        ]
        firsts = np.cumsum([0, *map(len, parts)])
        targets = []
        for mark in record.marks:
            found = (self.lexicon.find(key) for key in mark.labels)
            if (sense := next((one for one in found if one is not None), None)) is not None:
                first, last = np.searchsorted(starts, [mark.start + 1, mark.end])
                targets.append((firsts[first - 1], firsts[last], self.frames.rows[sense], sense))
        words = [part for one in parts for part in one]
        return Passage(words, packed(words), targets)

    def with_found(self, passages: Iterable[Passage]) -> Passages:
        """With the finder's targets among the words that have no label."""
        return Passages.gather(
            replace(passage, targets=[*passage.targets, *found])
            for batch in minibatch(passages, 200)
            for passage, found in zip(batch, self._found(batch))
        )

    def _found(self, batch: Sequence[Passage]) -> list[list[Target]]:
        finder = self.finder
        tokens = Tokens([Doc(self.nlp.vocab, list(one.words)) for one in batch], finder.attrs)
        taken = np.zeros(len(tokens), dtype=bool)
        for at, passage in zip(tokens.by_doc.starts, batch):
            for start, end, *_ in passage.targets:
                taken[at + start : at + end] = True
        # Without the guess at names, whose habits are counted in this very text.
        targets = finder.hypotheses(tokens, taken).targets(len(tokens), without=np.zeros(0, int))
        best = targets.readings.starts + targets.readings.argmax(targets.chances)
        docs = tokens.by_doc.rows[targets.starts]
        at = tokens.by_doc.starts[docs]
        rows = np.array([docs, targets.starts - at, targets.ends - at, targets.lemmas[best]]).T
        found: list[list[Target]] = [[] for _ in batch]
        for doc, start, end, entry in rows[targets.chances[best] >= MIN_CHANCE].tolist():
            found[doc].append((start, end, entry, UNLABELLED))
        return found

    def _varied(self, every: Passages, n_words: int) -> Iterator[int]:
        """Lazy greedy choice (Minoux 1978): a lemma is worth less each time that it is chosen."""
        starts, ends = every.windows.T
        lower = np.char.islower(every.vocabulary)[every.tokens[every.targets[:, 0]]]
        weights = self.doubt[every.entries] * lower
        seen = np.zeros(len(self.frames))

        def cost(window: int) -> float:
            row = every.by_window.row(window)
            gain = weights[row] @ (seen[every.entries[row]] + 3) ** -0.5
            return -gain / (ends[window] - starts[window] + 6)

        queue = [(cost(one), one) for one in np.flatnonzero(ends - starts >= 8).tolist()]
        heapq.heapify(queue)
        while n_words > 0 and len(queue) > 1:
            window = heapq.heappop(queue)[1]
            if (now := cost(window)) > 0.97 * queue[0][0]:
                heapq.heappush(queue, (now, window))
                continue
            seen[every.entries[every.by_window.row(window)]] += 1
            n_words -= ends[window] - starts[window]
            yield window


def _excerpt(every: Passages, window: int) -> Passage:
    start, end = every.windows[window]
    doc = every.by_doc.row(every.by_doc.rows[start])
    first, last = max(start - MARGIN, doc.start), min(end + MARGIN, doc.stop)
    targets = every.targets[every.by_window.row(window)] - [first, first, 0, 0]
    words = every.vocabulary[every.tokens[first:last]].tolist()
    return Passage(words, [(start - first, end - first)], targets.tolist())
