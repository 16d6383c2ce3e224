"""Windows of words as batches of word pieces."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from transformers import AutoTokenizer

from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.sources.wordnet.transformer import MAX_WORD_PIECES

from .passages import Passages

# BERT and MiniLM share it.
TOKENIZER = "google-bert/bert-base-uncased"
_open_tokenizer = cache(AutoTokenizer.from_pretrained)


@dataclass(frozen=True)
class Batch:
    """Windows with the same number of pieces, so that none is padded."""

    windows: Ints  # (windows,)
    pieces: Ints  # (windows, length), with the opening and closing pieces
    positions: Ints  # (words,) of all the windows
    words: Ragged  # the layout of the words' pieces


class Pieces:
    def __init__(self, passages: Passages) -> None:
        self.passages = passages
        tokenizer = _open_tokenizer(TOKENIZER)
        split = tokenizer(passages.vocabulary.tolist(), add_special_tokens=False).input_ids
        split = [ids[:MAX_WORD_PIECES] or [tokenizer.unk_token_id] for ids in split]
        self.by_word, self.ids = Ragged(np.array([*map(len, split)])), np.concatenate(split)
        self.frame = tokenizer.cls_token_id, tokenizer.sep_token_id
        offsets = Ragged(self.by_word.sizes[passages.tokens]).offsets
        self.lengths = np.diff(offsets[passages.windows], axis=1)[:, 0] + 2

    def groups(self, windows: Ints, n_pieces: int) -> Iterator[Ints]:
        """The windows, in groups of one length with about so many pieces in all."""
        for length in np.unique(self.lengths[windows]):
            alike = windows[self.lengths[windows] == length]
            yield from np.array_split(alike, min(-(-len(alike) * length // n_pieces), len(alike)))

    def batch(self, windows: Ints) -> Batch:
        starts, ends = self.passages.windows[windows].T
        positions = Ragged(ends - starts).ranges(starts)
        words, flat = self.by_word.take(self.passages.tokens[positions])
        inner = self.ids[flat].reshape(len(windows), -1)
        pieces = np.pad(inner, [(0, 0), (1, 1)], constant_values=[(0, 0), self.frame])
        return Batch(windows, pieces, positions, words)

    def targets(self, batch: Batch) -> tuple[Ints, Ints]:
        """A batch's targets, and (targets, 2) bounds among its pieces, less the framing ones."""
        by_window, rows = self.passages.by_window.take(batch.windows)
        starts, ends = self.passages.windows[batch.windows].T
        shifts = by_window.spread(Ragged(ends - starts).starts - starts)
        return rows, batch.words.offsets[self.passages.targets[rows, :2] + shifts[:, None]]
