"""What a source is given, and what it must do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, cast

import numpy as np

from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.masses import Masses
from ..evidence.shapes import Shapes
from ..lexicon.base import Form, Lexicon
from ..views.contexts import Contexts
from .word_vectors import WordVectors


@dataclass(frozen=True)
class Hint:
    """A lexicon's definition of a sense, and its cues with their inflections, as tokens."""

    definition: Form = ()
    cues: Form = ()


@dataclass(frozen=True)
class Descriptions:
    """A lexicon's words for its senses, as contexts. Text `i` describes the sense id `senses[i]`.

    It is an example sentence, or else the term followed by the sense's names, definition and cues.
    forms_of: a word's inflections.
    """

    contexts: Contexts
    senses: Ints
    are_examples: Bools
    forms_of: Callable[[str], Iterable[str]]

    def __len__(self) -> int:
        return len(self.senses)


@dataclass(frozen=True)
class Training:
    """Labelled targets, with each one's sense as its slot in its lemma's frame.

    unlabelled: the targets in raw text, if there is any.
    hints, word_vectors: for sources that match the lexicon's words one by one. Hints are by
        sense id, and the vectors are English.
    wordnet: always None. Use `lexicon`.
    lexicon, descriptions: what is known of the senses without any label.
    held_out: the labelled targets that this fold leaves out. None in the final fit.
    """

    contexts: Contexts
    labels: Ints
    unlabelled: Contexts | None = None
    hints: Mapping[int, Hint] = field(default_factory=dict)
    seed: int = 0
    word_vectors: WordVectors | None = None
    wordnet: None = None
    lexicon: Lexicon | None = None
    held_out: Contexts | None = None
    descriptions: Descriptions | None = None

    @property
    def senses(self) -> Ints:
        """Each target's sense id."""
        return self.contexts.inventory.frames.starts[self.contexts.lemmas] + self.labels

    def take(self, rows: Ints) -> "Training":
        return replace(self, contexts=self.contexts.take(rows), labels=self.labels[rows])

    def suits(self, source: "Source") -> bool:
        """Whether it has what the source needs."""
        return source.needs is None or bool(vars(self)[source.needs])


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


class Predictor:
    """A fitted source."""

    def __call__(self, contexts: Contexts) -> Masses:
        """Total ignorance where it has nothing to say."""
        raise NotImplementedError

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        """For one target, what each of its features adds to the score of each sense."""
        return {}


@dataclass(frozen=True)
class _InstanceDefault:
    """A default that a subclass's dataclass field does not inherit: fields keep any order."""

    value: object

    def __get__(self, instance: object, owner: type) -> Any:
        if instance is None:
            raise AttributeError("only instances have this default")
        return self.value


class Source:
    """A way to learn evidence. All that it learns is arrays, which are stored for it."""

    # How far the learned combiner trusts it before seeing any data.
    weight: float = cast(float, _InstanceDefault(0.3))
    # A field of `Training`, if the source is to be left out when that is empty.
    needs: str | None = None
    # Whether it runs an encoder in tagging, as `Contexts.vectors` does.
    uses_encoder: bool = False
    # Whether its support is the log odds that a sense fits at all, on one scale for all lemmas.
    gives_fit: bool = False
    # Of its arrays, checked when a model opens. The sizes `lemmas` and `senses` are given.
    shapes: ClassVar[Shapes] = {}

    @cached_property
    def attrs(self) -> tuple[int, ...]:
        """The token attributes that it reads."""
        return ()

    @cached_property
    def trains_with_encoder(self) -> bool:
        return self.uses_encoder

    def prepare(self, training: Training) -> "Source":
        """Do once what all the folds share. The result is fitted in this source's place."""
        return self

    def fit(self, training: Training) -> Arrays:
        raise NotImplementedError

    def load(self, arrays: Arrays) -> Predictor:
        raise NotImplementedError


class LexiconSource(Source):
    """A source that no label changes, so that all the folds share one fit."""

    def prepare(self, training: Training) -> Source:
        return _Fitted(self, self.fit(training))


@dataclass(frozen=True)
class _Fitted(Source):
    source: Source
    arrays: Arrays

    def fit(self, training: Training) -> Arrays:
        return self.arrays

    def load(self, arrays: Arrays) -> Predictor:
        return self.source.load(arrays)


class Correction(Source):
    """A source that is fitted last, on what the others together make of the raw text.

    Held-out labels are no sample of that text, so they cannot judge it, and it keeps its `weight`.
    """

    needs: str | None = "unlabelled"

    def correct(self, training: Training, from_labels: Floats, from_all: Floats) -> Arrays:
        """From the probabilities of `training.unlabelled.senses`: by the sources that need no raw
        text, and by all."""
        raise NotImplementedError


class Reviser:
    """A fitted `Revision`."""

    # Whether it only ranks the senses, and so says nothing of whether any of them fits.
    keeps_ignorance: bool = False

    def __call__(self, contexts: Contexts, probs: Floats) -> Masses | None:
        """From all the targets of some documents, and their senses' probabilities so far.

        None if it has nothing to say of any.
        """
        raise NotImplementedError


class Revision(Source):
    """Evidence that rests on a whole document's answers, and so is added after they are fused.

    It is listed among the sources, and stored as they are, but no combiner weighs it.
    """

    def reviser(self, arrays: Arrays) -> Reviser:
        raise NotImplementedError


def rows_by_lemma(contexts: Contexts) -> Iterator[tuple[int, Ints]]:
    """Each lemma of a batch, with the rows of its targets."""
    order = np.argsort(contexts.lemmas, kind="stable")
    lemmas, firsts = np.unique(contexts.lemmas[order], return_index=True)
    return zip(lemmas.tolist(), np.split(order, firsts[1:]))
