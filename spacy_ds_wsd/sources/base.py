"""What a source is given, and what it must do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Protocol

import numpy as np

from ..errors import ConfigError
from ..evidence.arrays import Arrays, Bools, Floats, Ints
from ..evidence.masses import IGNORANCE, Masses
from ..evidence.shapes import Shapes
from ..lexicon.base import Form, Lexicon
from ..predictors.base import Predictor
from ..views.contexts import Contexts
from ..views.features import View

# How far the learned combiner trusts a source that states no `weight`, before seeing any data.
DEFAULT_WEIGHT = 0.3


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
    hints: by sense id, for sources that match the lexicon's words one by one.
    english: whether the text is, so that the package's word vectors apply.
    lexicon, descriptions: what is known of the senses without any label.
    rest: the words that the inventory says have other meanings, for WordNet to give.
    base: the descriptions of the glossary's other terms, which a base model keeps.
    held_out: the labelled targets that this fold leaves out. None in the final fit.
    """

    contexts: Contexts
    labels: Ints
    unlabelled: Contexts | None = None
    hints: Mapping[int, Hint] = field(default_factory=dict)
    seed: int = 0
    english: bool = False
    lexicon: Lexicon | None = None
    held_out: Contexts | None = None
    descriptions: Descriptions | None = None
    rest: frozenset[str] = frozenset()
    base: Descriptions | None = None

    @property
    def senses(self) -> Ints:
        """Each target's sense id."""
        return self.contexts.inventory.frames.starts[self.contexts.lemmas] + self.labels

    @property
    def counts(self) -> Ints:
        """The labels of each sense id."""
        return np.bincount(self.senses, minlength=len(self.contexts.inventory.senses))

    @property
    def listed(self) -> Bools:
        """For each target, whether its label is a sense, and not "none of these"."""
        names = self.contexts.inventory.senses
        return np.array([names[sense] != IGNORANCE for sense in self.senses.tolist()], dtype=bool)

    @property
    def cues(self) -> bool:
        return any(hint.cues for hint in self.hints.values())

    def take(self, rows: Ints) -> "Training":
        return replace(self, contexts=self.contexts.take(rows), labels=self.labels[rows])

    def suits(self, source: "Source") -> bool:
        """Whether it has what the source needs."""
        return source.needs is None or bool(getattr(self, source.needs))


class Source:
    """A way to learn evidence. All that it learns is arrays, which are stored for it.

    It may have a `weight`, in place of `DEFAULT_WEIGHT`.
    """

    # An attribute of `Training`, if the source is to be left out when that is empty.
    needs: str | None = None
    # Whether it runs an encoder in tagging, as `Contexts.vectors` does.
    uses_encoder: bool = False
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
        raise ConfigError(f"{type(self).__name__} cannot learn from labels: a recipe supplies it.")

    def load(self, arrays: Arrays) -> Predictor:
        raise NotImplementedError


@dataclass(frozen=True)
class Fitted(Source):
    """A source with arrays that no fold changes: a lexicon's, or those that a recipe supplies."""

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


class Revised(NamedTuple):
    """What a document adds. None leaves a part as it is."""

    evidence: Masses | None = None  # among the listed senses
    unlisted: Floats | None = None  # each target's new chance that none of them is meant


class Reviser(Protocol):
    """A fitted `Revision`."""

    def __call__(self, contexts: Contexts, probs: Floats, unlisted: Floats) -> Revised:
        """From all the targets of some documents, and what is believed of them so far."""


class Revision(Source):
    """Evidence that rests on a whole document, and so is added after the others are fused.

    It is listed among the sources, and stored as they are, but no combiner weighs it.
    """

    def reviser(self, arrays: Arrays) -> Reviser:
        raise NotImplementedError


def weight_of(source: Source) -> float:
    return getattr(source, "weight", DEFAULT_WEIGHT)


def attrs_of(parts: Iterable[View | Source]) -> tuple[int, ...]:
    """The token attributes that some views or sources read."""
    return tuple(dict.fromkeys(attr for part in parts for attr in part.attrs))


def rows_by_lemma(contexts: Contexts) -> Iterator[tuple[int, Ints]]:
    """Each lemma of a batch, with the rows of its targets."""
    order = np.argsort(contexts.lemmas, kind="stable")
    lemmas, firsts = np.unique(contexts.lemmas[order], return_index=True)
    return zip(lemmas.tolist(), np.split(order, firsts[1:]))
