"""What a source must do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.masses import Masses
from ..views.contexts import Contexts
from .background import Background
from .word_vectors import WordVectors


@dataclass(frozen=True)
class Hint:
    """What an inventory file says of a sense, in lower-cased tokens."""

    definition: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()


@dataclass(frozen=True)
class Training:
    """Labelled targets, with each one's sense as its slot in its lemma's frame."""

    contexts: Contexts
    labels: Ints
    unlabelled: Contexts | None = None
    hints: Mapping[int, Hint] = field(default_factory=dict)  # by sense id
    seed: int = 0
    word_vectors: WordVectors | None = None  # only with hints, and in English
    wordnet: Background | None = None  # only when the all-words model is built

    @property
    def senses(self) -> Ints:
        """Each target's sense id."""
        return self.contexts.inventory.frames.starts[self.contexts.lemmas] + self.labels

    def take(self, rows: Ints) -> "Training":
        return replace(self, contexts=self.contexts.take(rows), labels=self.labels[rows])


@dataclass(frozen=True)
class SupportedMasses(Masses):
    """Masses from a source that can also tell how like each sense's examples a context is.

    Masses compare the senses with each other, so they cannot say that none of them fits.
    `support` can: it has one value per sense, on any fixed scale, and higher is more alike.
    """

    support: Floats

    @classmethod
    def of(cls, masses: Masses, support: Floats) -> "SupportedMasses":
        return cls(masses.frames, masses.singletons, masses.ignorance, support)


class Predictor(Protocol):
    """A fitted source. It gives total ignorance where it has nothing to say.

    It may also have `clues(contexts) -> dict[str, Floats]`: for one target, what each of its
    features adds to the score of each sense.
    """

    def __call__(self, contexts: Contexts) -> Masses: ...


class Source(Protocol):
    """A way to learn evidence. All that it learns is arrays, which are stored for it.

    A source may also have:

    - `attrs`: the token attributes that it reads;
    - `weight`: how far the learned combiner trusts it before seeing any data;
    - `adapt(training, from_labels, from_all)`: arrays that replace those of its last `fit`. The
      two functions give probabilities: from the sources that need no raw text, and from all;
    - `uses_encoder`: true if it calls `Contexts.vectors`;
    - `needs`: a field of `Training`, if it is to be left out when that is empty.
    """

    def fit(self, training: Training) -> Arrays: ...

    def load(self, arrays: Arrays) -> Predictor: ...


def needs_unlabelled(source: Source) -> bool:
    return getattr(source, "needs", None) == "unlabelled"


def rows_by_lemma(contexts: Contexts) -> Iterator[tuple[int, Ints]]:
    """Each lemma of a batch, with the rows of its targets."""
    order = np.argsort(contexts.lemmas, kind="stable")
    lemmas, firsts = np.unique(contexts.lemmas[order], return_index=True)
    return zip(lemmas.tolist(), np.split(order, firsts[1:]))
