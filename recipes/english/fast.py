"""The fast student: convolutions over whole words, with the sentence and the topic beside them.

`sources/wordnet/convolutions.py` runs the same network in numpy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, normalize, pad, relu

from spacy_ds_wsd.evidence.arrays import Floats, Ints
from spacy_ds_wsd.evidence.ragged import Ragged

from .distilling import Lesson, Syllabus
from .features import TOPIC_REACH
from .losses import Candidates
from .passages import SENTENCE_ENDS
from .precision import half_precision
from .static import StaticVectors, components, projected

WIDTH, HIDDEN = 128, 256
DILATIONS = (1, 2)
STEP_WORDS = 1500
# The share of words that are read as unknown ones.
WORD_DROPOUT = 0.04
# The learning rates of the layers, and of each word's and each sense's own correction.
RATE, WORD_RATE, SENSE_RATE = 3e-3, 0.05, 0.03


@dataclass(frozen=True)
class Stream:
    """Windows end to end, with a gap after each that no convolution can see across."""

    words: Tensor  # (places,) rows of the word table
    real: Tensor  # (places, 1) 0 in a gap
    sentences: Tensor  # (places,) each one's sentence
    topics: tuple[Tensor, Tensor]  # the words around each window, and their offsets
    spans: Tensor  # (targets, 2) the first and last place of each
    windows: Tensor  # (targets,)


class Reader:
    """Cuts streams from a lesson."""

    def __init__(self, lesson: Lesson, static: StaticVectors) -> None:
        self.lesson, passages = lesson, lesson.passages
        self.words = static.rows(passages).astype(np.int32)
        self.stops = np.isin(passages.vocabulary, list(SENTENCE_ENDS))[passages.tokens]

    def stream(self, windows: Ints) -> tuple[Ints, Stream]:
        passages, gap = self.lesson.passages, max(DILATIONS)
        starts, ends = passages.windows[windows].T
        layout = Ragged(ends - starts + gap)
        positions = layout.ranges(starts)
        real = positions < layout.spread(ends)
        positions = positions * real
        opens = np.roll(self.stops[positions] & real, 1)
        opens[layout.starts] = True
        docs, offsets = (
            passages.by_doc.offsets.searchsorted(starts, "right"),
            passages.by_doc.offsets,
        )
        firsts = np.maximum(starts - TOPIC_REACH, offsets[docs - 1])
        around = Ragged(np.minimum(ends + TOPIC_REACH, offsets[docs]) - firsts)
        by_window, rows = passages.by_window.take(windows)
        spans = (
            passages.targets[rows, :2] + by_window.spread(layout.starts - starts)[:, None] - [0, 1]
        )
        tensor = torch.from_numpy
        return rows, Stream(
            tensor(self.words[positions]).long(),
            tensor(real[:, None]).float(),
            tensor(opens.cumsum() - 1),
            (tensor(self.words[around.ranges(firsts)]).long(), tensor(around.starts)),
            tensor(spans),
            tensor(by_window.rows),
        )


class FastStudent(nn.Module):
    def __init__(self, static: StaticVectors, taught: Floats) -> None:
        """taught: the teacher's sense vectors."""
        super().__init__()
        # A word's vector is a map of its static one, plus its own correction. So is a sense's.
        self.static = torch.from_numpy(projected(static.vectors, components(static.vectors, 256)))
        self.taught = torch.from_numpy(taught / taught.std())
        self.rarity = torch.from_numpy(static.weights * static.vectors.any(1))
        self.word_map = nn.Linear(256, WIDTH, bias=False)
        self.sense_map = nn.Linear(taught.shape[1], WIDTH)
        self.own_words = nn.Embedding.from_pretrained(
            torch.zeros(len(self.static), WIDTH), False, sparse=True
        )
        self.own_senses = nn.Embedding.from_pretrained(
            torch.zeros(len(taught), WIDTH), False, sparse=True
        )
        self.convolutions = nn.ModuleList(nn.Linear(3 * WIDTH, WIDTH) for _ in DILATIONS)
        self.gate = nn.Linear(WIDTH, 1)
        # From the target, its sentence and its topic, to the query and to a hidden layer.
        self.target, self.sentence, self.topic = (
            nn.Linear(WIDTH, WIDTH + HIDDEN) for _ in range(3)
        )
        self.outer = nn.Linear(HIDDEN, WIDTH, bias=False)
        self.word_map.weight.data = torch.eye(WIDTH, 256)
        self.topics = torch.zeros(len(self.static), WIDTH)

    def word_vectors(self, words: Tensor) -> Tensor:
        distinct, places = words.unique(return_inverse=True)
        vectors = 8 * self.word_map(self.static[distinct]) + self.own_words(distinct)
        return vectors.index_select(0, places)

    def sense_vectors(self, synsets: Tensor) -> Tensor:
        return self.sense_map(self.taught[synsets]) + self.own_senses(synsets)

    @torch.no_grad()
    def refresh_topics(self) -> None:
        """Topics are sums of so many words that no gradient is sent back through them."""
        self.topics = self.word_vectors(torch.arange(len(self.static))) * self.rarity[:, None]

    def forward(self, stream: Stream) -> Tensor:
        words = stream.words
        if self.training:
            words = words.where(torch.rand(len(words)) > WORD_DROPOUT, len(self.static) - 1)
        states = self.word_vectors(words) * stream.real
        for step, layer in zip(DILATIONS, self.convolutions):
            padded = pad(states, (0, 0, step, step))
            windows = torch.cat([padded[: -2 * step], states, padded[2 * step :]], 1)
            states = (states + relu(layer(windows))) * stream.real
        gates = self.gate(states).sigmoid() * stream.real
        sums = torch.zeros(int(stream.sentences[-1]) + 1, WIDTH + 1)
        sums = sums.index_add(0, stream.sentences, torch.cat([states * gates, gates], 1))
        sentences = sums[:, :-1] / (sums[:, -1:] + 1)
        topics = 4 * normalize(
            embedding_bag(stream.topics[0], self.topics, stream.topics[1], mode="sum")
        )
        firsts, lasts = stream.spans.T
        joined = (
            self.target((states.index_select(0, firsts) + states.index_select(0, lasts)) / 2)
            + self.sentence(sentences).index_select(0, stream.sentences[firsts])
            + self.topic(topics).index_select(0, stream.windows)
        )
        return (joined[:, :WIDTH] + self.outer(relu(joined[:, WIDTH:]))) / 4

    def optimisers(self) -> list[torch.optim.Optimizer]:
        dense = [weight for name, weight in self.named_parameters() if not name.startswith("own")]
        tables = [
            {"params": self.own_words.parameters(), "lr": WORD_RATE},
            {"params": self.own_senses.parameters(), "lr": SENSE_RATE},
        ]
        return [
            torch.optim.AdamW(dense, RATE, betas=(0.9, 0.98), weight_decay=0.03, fused=True),
            torch.optim.Adagrad(tables, initial_accumulator_value=1e-7),
        ]


def steps(
    student: FastStudent, syllabus: Syllabus, readers: Sequence[Reader], epochs: int
) -> list[Callable[[], Tensor]]:
    def step(number: int, reader: Reader, windows: Ints) -> Tensor:
        if number % 100 == 0:
            student.refresh_topics()
        rows, stream = reader.stream(windows)
        passages = reader.lesson.passages
        listed = Candidates.of(passages.entries[rows], syllabus.synsets)
        with half_precision():
            queries = student(stream)
            vectors = student.sense_vectors(torch.from_numpy(listed.synsets))
        fits = listed.fits(queries.float(), vectors)
        return (
            2
            * syllabus.loss(listed, fits, reader.lesson.queries[rows], passages.senses[rows])
            / STEP_WORDS
        )

    random, batches = np.random.default_rng(0), []
    for _ in range(epochs):
        epoch = []
        for reader in readers:
            windows = random.permutation(reader.lesson.windows)
            n_words = np.diff(reader.lesson.passages.windows[windows]).sum()
            epoch += [(reader, some) for some in np.array_split(windows, n_words // STEP_WORDS)]
        batches += [epoch[index] for index in random.permutation(len(epoch))]
    return [partial(step, number, *batch) for number, batch in enumerate(batches)]
