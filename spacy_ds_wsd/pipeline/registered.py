"""The views, sources, encoders and combiners that a config can name."""

from collections.abc import Callable
from typing import Any

from spacy import registry
from spacy.attrs import IDS, LOWER, TAG

from ..asking.chat import ChatModel
from ..config.blocks import resolve
from ..config.presets import LOCAL_VIEWS, TOPICAL_VIEWS
from ..errors import ConfigError
from ..learn.distances import DISTANCES
from ..learn.entropy import CRITERIA
from ..model.adapters import as_view
from ..model.combiners import Average, Dempster, Learned
from ..sources.abbreviations import Abbreviations
from ..sources.cues import Cues, Overlap
from ..sources.definitions import Definitions
from ..sources.dense import Dense
from ..sources.field import Field
from ..sources.graph_examples import Space
from ..sources.linear import Linear
from ..sources.mentions import Mentions
from ..sources.naive_bayes import NaiveBayes
from ..sources.prior import Prior
from ..sources.propagation import Propagation
from ..sources.shares import RawPrior, Shares
from ..views.encoder import OnnxEncoder
from ..views.features import View
from ..views.local import Patterns
from ..views.static_vectors import StaticVectors
from ..views.syntax import Dependencies
from ..views.tokens import STEM
from ..views.topical import Topical

MAX_LOCAL_WINDOW = 20
MAX_TOPICAL_WINDOW = 10_000
# Lee and Ng's eleven, which Niu, Ji and Tan use. They leave out the target itself.
LOCAL_COLLOCATIONS = (
    *((-2,), (-1,), (1,), (2,)),
    *((-2, -1), (-1, 1), (1, 2)),
    *((-3, -2, -1), (-2, -1, 1), (-1, 1, 2), (1, 2, 3)),
)


registry.misc.register("ds_wsd.ChatModel.v1", func=ChatModel)


@registry.misc("ds_wsd.TopicalWords.v1")
def topical_words(window: int = 50, attr: str = "LOWER", content_only: bool = False) -> Topical:
    return Topical(_window(window, MAX_TOPICAL_WINDOW), _attr(attr), content_only)


@registry.misc("ds_wsd.PositionalWords.v1")
def positional_words(window: int = 3, attr: str = "LOWER", target: bool = False) -> Patterns:
    return Patterns.positional(_attr(attr), _window(window), target=target)


@registry.misc("ds_wsd.PositionalTags.v1")
def positional_tags(window: int = 3, target: bool = False) -> Patterns:
    return Patterns.positional(TAG, _window(window), target=target)


@registry.misc("ds_wsd.WordCollocations.v1")
def word_collocations(window: int = 3) -> Patterns:
    return Patterns.collocations(LOWER, _window(window))


@registry.misc("ds_wsd.TagCollocations.v1")
def tag_collocations(window: int = 3) -> Patterns:
    return Patterns.collocations(TAG, _window(window))


@registry.misc("ds_wsd.LocalCollocations.v1")
def local_collocations() -> Patterns:
    return Patterns(LOWER, LOCAL_COLLOCATIONS)


@registry.misc("ds_wsd.Dependencies.v1")
def dependencies() -> Dependencies:
    return Dependencies()


@registry.misc("ds_wsd.NaiveBayes.v1")
def naive_bayes(view: Callable, smoothing: float | None = None, weight: float = 0.1) -> NaiveBayes:
    if smoothing is not None:
        positive(smoothing=smoothing)
    positive(weight=weight)
    return NaiveBayes(as_view(view), smoothing, weight)


@registry.misc("ds_wsd.Linear.v1")
def linear(
    views: dict[str, Any], c: float = 0.04, prune: float = 0.005, weight: float = 0.5
) -> Linear:
    positive(c=c, weight=weight, views=len(views))
    return Linear(_in_order(views), c, prune, weight)


@registry.misc("ds_wsd.Prior.v1")
def prior(smoothing: float | None = 0.5, weight: float = 0.05) -> Prior:
    positive(smoothing=1 if smoothing is None else smoothing, weight=weight)
    return Prior(smoothing, weight)


# spaCy resolves a stored pipeline's config before its model is opened, so both names must stand.
@registry.misc("ds_wsd.Cues.v1")
@registry.misc("ds_wsd.Cues.v2")
def cues(weight: float = 1.4) -> Cues:
    positive(weight=weight)
    return Cues(weight)


@registry.misc("ds_wsd.Overlap.v1")
def overlap(weight: float = 0.5) -> Overlap:
    positive(weight=weight)
    return Overlap(weight)


@registry.misc("ds_wsd.Definitions.v1")
def definitions(vectors: str = "english", target: float = 0.25, weight: float = 1.0) -> Definitions:
    _one_of(("english", "encoder"), vectors=vectors)
    positive(weight=weight)
    return Definitions(StaticVectors() if vectors == "english" else None, target, weight)


@registry.misc("ds_wsd.Mentions.v1")
def mentions(loyalty: float = 0.8) -> Mentions:
    if not 0 < loyalty < 1:
        raise ConfigError(f"`loyalty` must lie between 0 and 1, not {loyalty}.")
    return Mentions(loyalty)


@registry.misc("ds_wsd.Abbreviations.v1")
def abbreviations() -> Abbreviations:
    return Abbreviations()


@registry.misc("ds_wsd.Field.v1")
def field() -> Field:
    return Field()


@registry.misc("ds_wsd.RawPrior.v1")
def raw_prior(smoothing: float = 4.0, weight: float = 0.5) -> RawPrior:
    positive(smoothing=smoothing, weight=weight)
    return RawPrior(weight, smoothing)


@registry.misc("ds_wsd.EncoderRidge.v1")
def encoder_ridge(penalty: float = 1.0, sentence: float = 0.5, weight: float = 0.5) -> Dense:
    positive(penalty=penalty, weight=weight)
    return Dense(penalty, sentence, weight)


@registry.misc("ds_wsd.EncoderCentroids.v1")
def encoder_centroids(sentence: float = 0.5, weight: float = 0.25) -> Dense:
    positive(weight=weight)
    return Dense(None, sentence, weight)


@registry.misc("ds_wsd.Propagation.v1")
def propagation(
    topical_views: dict[str, Any] | None = None,
    local_views: dict[str, Any] | None = None,
    distance: str = "cosine",
    criterion: str = "W",
    k: int = 10,
    min_count: int = 2,
    idf: bool = True,
    latent: float = 0.2,
    vectors: float = 0.0,
    balance: float = 1.0,
    max_examples: int = 50_000,
    weight: float = 0.3,
    min_examples: int = 1,
) -> Propagation:
    if topical_views is None and local_views is None:
        topical_views, local_views = map(resolve, (TOPICAL_VIEWS, LOCAL_VIEWS))
    topical, local = (_in_order(views) for views in (topical_views or {}, local_views or {}))
    positive(k=k, min_count=min_count, max_examples=max_examples, weight=weight)
    positive(views=len(topical + local), min_examples=min_examples)
    _one_of((*DISTANCES, "auto"), distance=distance)
    _one_of(CRITERIA, criterion=criterion)
    if not (latent >= 0 and vectors >= 0 and latent + vectors <= 1):
        raise ConfigError("`latent` and `vectors` are shares: from 0 to 1, and at most 1 together.")
    if not 0 <= balance <= 1:
        raise ConfigError(f"`balance` must be from 0 to 1, not {balance}.")
    space = Space(topical, local, min_count, idf, latent, vectors)
    return Propagation(space, distance, criterion, k, balance, max_examples, weight, min_examples)


@registry.misc("ds_wsd.Shares.v1")
def shares(weight: float = 1.0) -> Shares:
    positive(weight=weight)
    return Shares(weight)


@registry.misc("ds_wsd.OnnxEncoder.v1")
def onnx_encoder(
    name: str = OnnxEncoder.name,
    file: str = OnnxEncoder.file,
    window: int = OnnxEncoder.window,
    max_pieces: int = OnnxEncoder.max_pieces,
    threads: int = 0,
    revision: str | None = None,
) -> OnnxEncoder:
    return OnnxEncoder(name, file, window, max_pieces, threads, revision)


@registry.misc("ds_wsd.Dempster.v1")
def dempster() -> Dempster:
    return Dempster()


@registry.misc("ds_wsd.Average.v1")
def average() -> Average:
    return Average()


@registry.misc("ds_wsd.Learned.v1")
def learned() -> Learned:
    return Learned()


def positive(**settings: float) -> None:
    for name, value in settings.items():
        if not value > 0:
            raise ConfigError(f"`{name}` must be above 0, not {value}.")


def _in_order(views: dict[str, Any]) -> tuple[View, ...]:
    return tuple(as_view(views[name]) for name in sorted(views))


def _one_of(choices: tuple[str, ...], **settings: str) -> None:
    for name, value in settings.items():
        if value not in choices:
            raise ConfigError(f"`{name}` must be one of {', '.join(choices)}, not {value!r}.")


def _window(window: int, most: int = MAX_LOCAL_WINDOW) -> int:
    if not 1 <= window <= most:
        raise ConfigError(f"`window` must be from 1 to {most}, not {window}.")
    return window


def _attr(name: str) -> int:
    attr = {**IDS, "STEM": STEM}.get(name.upper())
    if not attr:
        raise ConfigError(f"`attr` must name a token attribute, such as LOWER, not {name!r}.")
    return int(attr)
