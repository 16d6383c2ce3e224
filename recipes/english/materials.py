"""All that comes before any network is trained: the texts, their encodings, and the finder."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.evidence.arrays import Arrays, Floats, prefixed
from spacy_ds_wsd.finders.english import EnglishFinder
from spacy_ds_wsd.lexicon.database import WordNet

from ..present_day import corpus
from ..present_day.held_out import read_documents
from . import frozen
from .accurate import SMALL
from .features import KEPT, Encoded, Register, context_features, context_parts, gloss_features
from .finder import finder_arrays, finder_of
from .gathering import Gatherer
from .graphs import LastLayers, export
from .lexicon import WordNetLexicon
from .names import name_arrays
from .passages import Passages
from .pieces import Pieces
from .semcor import read_semcor
from .static import StaticVectors, common_words, components
from .synsets import Synsets
from .texts import WordNetTraining, gather_training
from .work import kept

# Each frozen encoder's name, how many of its layers are run, and how many are averaged.
ENCODERS = {"bert": ("google-bert/bert-base-uncased", 11, 3), "small": (SMALL, 6, 1)}
RAW_WORDS = 3_000_000
# How many shards of the chosen raw text the teacher reads.
RAW_TAUGHT = 12


@dataclass(frozen=True)
class Materials:
    """Each is made when first asked for. What takes long is kept in the `folder`."""

    folder: Path
    raw_text: Path

    @cached_property
    def lexicon(self) -> WordNetLexicon:
        return WordNetLexicon(WordNet(open_corpus(fetch_corpus("wordnet"))))

    @cached_property
    def semcor(self) -> list[Record]:
        return list(read_semcor(open_corpus(fetch_corpus("semcor"))))

    @cached_property
    def training(self) -> WordNetTraining:
        return gather_training(self.lexicon, self.semcor, corpus.read_examples())

    @cached_property
    def plain_finder(self) -> EnglishFinder:
        arrays = kept(self.folder / "finder.npz", lambda: finder_arrays(self.training))
        return finder_of(self.lexicon, arrays)

    @cached_property
    def finder(self) -> EnglishFinder:
        plain = self.plain_finder
        names = name_arrays(plain.spellings, self.lexicon, self.passages("raw"))
        return finder_of(self.lexicon, plain.state()[1] | prefixed("names", names))

    @cached_property
    def synsets(self) -> Synsets:
        return Synsets(
            **kept(self.folder / "synsets.npz", lambda: vars(Synsets.read(self.lexicon)))
        )

    @cached_property
    def gatherer(self) -> Gatherer:
        return Gatherer(self.lexicon, self.plain_finder)

    @cached_property
    def written(self) -> dict[str, Path]:
        """Each file of the written corpus is a text, so a change costs only its own encoding."""
        files = sorted(corpus.FOLDER.glob("*.txt"))
        return {f"written-{file.stem}-{zlib.crc32(file.read_bytes()):08x}": file for file in files}

    def passages(self, name: str) -> Passages:
        documents = (
            text
            for path in sorted(self.raw_text.glob("*.jsonl.gz"))
            for _, text in read_documents(path, held_out=False)
        )
        makers: dict[str, Callable[[], Passages]] = {
            "semcor": lambda: self.gatherer.semcor(self.semcor),
            "examples": lambda: self.gatherer.examples(),
            "glosses": lambda: self.gatherer.glosses(),
            "raw": lambda: self.gatherer.raw(documents, RAW_WORDS),
            "words": lambda: common_words(
                map(self.passages, ("semcor", "examples", "glosses", "raw"))
            ),
            "ambiguous-glosses": lambda: self.passages("glosses").with_windows(
                np.flatnonzero(self.synsets.ambiguous)
            ),
        }
        make = makers.get(name, lambda: self.gatherer.written(self.written[name]))
        return Passages(**kept(self.folder / f"{name}.npz", lambda: vars(make())))

    @cached_property
    def sample(self) -> torch.Tensor:
        """A few windows of word pieces, from which to scale a graph's 8-bit products."""
        pieces = Pieces(self.passages("semcor"))
        return torch.from_numpy(
            pieces.batch(np.flatnonzero(pieces.lengths == 60)[::20][:12]).pieces
        )

    def vectors(self, encoder: str, name: str, passages: Passages) -> tuple[Floats, Floats]:
        """A frozen encoder's vectors of a text's targets and windows."""
        if not (graph := self.folder / f"{encoder}-encoder.onnx").exists():
            export(LastLayers(*ENCODERS[encoder]), self.sample, graph)
        return frozen.encode(graph, passages, self.folder / encoder / name)

    @cached_property
    def static(self) -> StaticVectors:
        words = self.passages("words")
        return StaticVectors(words, self.vectors("small", "words", words)[0])

    @cached_property
    def glosses(self) -> Floats:
        def make() -> Arrays:
            encoded = self.vectors("small", "ambiguous-glosses", self.passages("ambiguous-glosses"))
            return {
                "all": gloss_features(self.synsets, self.passages("glosses"), *encoded, self.static)
            }

        return kept(self.folder / "gloss-features.npz", make)["all"]

    @property
    def taught(self) -> list[str]:
        """The texts that the teacher reads. The first sets the features' axes for all."""
        return ["semcor", "examples", *self.written, "raw"]

    def taught_passages(self, name: str) -> Passages:
        passages = self.passages(name)
        return frozen.in_shards(passages, 0, RAW_TAUGHT) if name == "raw" else passages

    def encoded(self, name: str) -> Encoded:
        passages = self.taught_passages(name)

        def make() -> Arrays:
            parts = context_parts(passages, *self.vectors("bert", name, passages), self.static)
            axes = kept(
                self.folder / "axes.npz",
                lambda: {one: components(parts[one], KEPT[one]) for one in KEPT},
            )
            return {"all": context_features(passages, parts, axes)}

        registers = {"examples": Register.DICTIONARY} | dict.fromkeys(
            self.written, Register.WRITTEN
        )
        features = kept(self.folder / "features" / f"{name}.npz", make)["all"]
        return Encoded(passages, registers.get(name, Register.RUNNING), features)
