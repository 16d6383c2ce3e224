"""Plug-ins may be any objects with the right methods. Here they get the base classes' defaults."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..errors import ConfigError
from ..evidence.arrays import Arrays, Floats
from ..evidence.masses import Masses
from ..predictors.base import Predictor
from ..sources.base import Source, Training
from ..views.contexts import Contexts, Encoder
from ..views.features import Features, View
from .combiners import Combiner, Verdict
from .held_out import HeldOut


class _PluginSource(Source):
    def __init__(self, plugin: Any) -> None:
        self.plugin = plugin
        optional = "weight", "needs", "uses_encoder", "attrs", "shapes", "trains_with_encoder"
        vars(self).update({one: getattr(plugin, one) for one in optional if hasattr(plugin, one)})

    def prepare(self, training: Training) -> Source:
        prepare = getattr(self.plugin, "prepare", None)
        return self if prepare is None else _PluginSource(prepare(training))

    def fit(self, training: Training) -> Arrays:
        return self.plugin.fit(training)

    def load(self, arrays: Arrays) -> Predictor:
        return self.plugin.load(arrays)


@dataclass(frozen=True)
class _PluginPredictor(Predictor):
    plugin: Any

    def __call__(self, contexts: Contexts) -> Masses:
        return self.plugin(contexts)

    def clues(self, contexts: Contexts) -> dict[str, Floats]:
        return self.plugin.clues(contexts) if hasattr(self.plugin, "clues") else {}


@dataclass(frozen=True)
class _PluginView(View):
    plugin: Any

    @property
    def attrs(self) -> tuple[int, ...]:
        return tuple(getattr(self.plugin, "attrs", ()))

    def __call__(self, contexts: Contexts) -> Features:
        return self.plugin(contexts)

    def describe(self, contexts: Contexts) -> dict[int, str]:
        return self.plugin.describe(contexts) if hasattr(self.plugin, "describe") else {}


@dataclass(frozen=True)
class _PluginCombiner(Combiner):
    plugin: Any
    doubts_novelty: bool

    def fit(self, held_out: HeldOut) -> Floats:
        return self.plugin.fit(held_out)

    def __call__(self, sources: Masses, trust: Floats) -> Verdict:
        return self.plugin(sources, trust)


@dataclass(frozen=True)
class _PluginEncoder(Encoder):
    plugin: Any

    @cached_property
    def fingerprint(self) -> str | None:
        return getattr(self.plugin, "fingerprint", None)

    def __call__(self, contexts: Contexts) -> Floats:
        return self.plugin(contexts)


def as_source(name: str, plugin: Any) -> Source:
    if "/" in name or not (hasattr(plugin, "fit") and hasattr(plugin, "load")):
        raise ConfigError(
            f"`sources.{name}` is not a source. Give a plain name and a block such as "
            '{"@misc": "ds_wsd.NaiveBayes.v1", "view": {"@misc": "ds_wsd.TopicalWords.v1"}}.'
        )
    return plugin if isinstance(plugin, Source) else _PluginSource(plugin)


def as_predictor(plugin: Any) -> Predictor:
    return plugin if isinstance(plugin, Predictor) else _PluginPredictor(plugin)


def as_view(plugin: Any) -> View:
    if not callable(plugin):
        raise ConfigError(
            f"`views` holds {plugin!r:.40}, which is not a view. Give names and blocks such as "
            '{"words": {"@misc": "ds_wsd.TopicalWords.v1"}}.'
        )
    return plugin if isinstance(plugin, View) else _PluginView(plugin)


def as_combiner(plugin: Any) -> Combiner:
    if not (callable(plugin) and hasattr(plugin, "fit")):
        raise ConfigError('`combiner` must be a block such as {"@misc": "ds_wsd.Dempster.v1"}.')
    doubts = getattr(plugin, "doubts_novelty", False)
    return plugin if isinstance(plugin, Combiner) else _PluginCombiner(plugin, doubts)


def as_encoder(plugin: Any) -> Encoder | None:
    return plugin if plugin is None or isinstance(plugin, Encoder) else _PluginEncoder(plugin)
