"""Word sense disambiguation for spaCy, with Dempster-Shafer uncertainty."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import ConfigError, DataError, ModelError, WsdError, WsdWarning

if TYPE_CHECKING:
    from .api import train
    from .config.presets import named_config
    from .evidence.masses import Masses
    from .pipeline.component import SenseDisambiguator
    from .pipeline.meanings import meaning

# Imported on first use, so that `ds-wsd --help` does not wait for spaCy.
_LAZY = {
    "Masses": "evidence.masses",
    "SenseDisambiguator": "pipeline.component",
    "meaning": "pipeline.meanings",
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
    "meaning",
    "named_config",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)
