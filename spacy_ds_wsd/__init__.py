"""Word sense disambiguation for spaCy, with Dempster-Shafer uncertainty."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import ConfigError, DataError, ModelError, WsdError, WsdWarning

if TYPE_CHECKING:
    from .answers.one_word import disambiguate
    from .answers.relations import is_a, same_sense
    from .answers.rows import records
    from .api import train
    from .config.presets import named_config
    from .discovery.draft import discover
    from .evidence.masses import Masses
    from .pipeline.component import SenseDisambiguator
    from .pipeline.meanings import meaning

# Imported on first use, so that `ds-wsd --help` does not wait for spaCy.
_LAZY = {
    "Masses": "evidence.masses",
    "SenseDisambiguator": "pipeline.component",
    "disambiguate": "answers.one_word",
    "discover": "discovery.draft",
    "is_a": "answers.relations",
    "meaning": "pipeline.meanings",
    "records": "answers.rows",
    "same_sense": "answers.relations",
    "named_config": "config.presets",
    "train": "api",
}

__all__ = [
    "ConfigError",
    "DataError",
    "Masses",
    "ModelError",
    "SenseDisambiguator",
    "WsdError",
    "WsdWarning",
    "disambiguate",
    "discover",
    "is_a",
    "meaning",
    "named_config",
    "records",
    "same_sense",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)
