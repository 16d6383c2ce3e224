"""The English models that come with the package."""

import gzip
import json
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

from safetensors.numpy import load

from ..config.blocks import rebuild
from ..errors import ConfigError, ModelError
from ..evidence.arrays import Arrays
from ..model import storage
from ..model.extension import extended
from ..model.migration import Stored
from ..model.model import Model
from ..model.storage import ARRAYS, WORDS
from ..views.encoder import require_extra
from . import registered_wordnet  # noqa: F401

DATA = Path(__file__).parent.parent / "data"
PRESENT_DAY = DATA / "present_day"
NAMES = ("fast", "accurate")
_LOADING = threading.Lock()


def bundled_model(name: str = "fast") -> Model:
    """Loaded on first use, and shared by all pipelines: it is never changed."""
    with _LOADING:
        return _load(name)


def check_model_name(name: str, language: str) -> None:
    """Also that it can run, so that tagging is not the first to find out."""
    if name not in NAMES:
        raise ConfigError(
            f"`model` must be {' or '.join(map(repr, NAMES))}, not {name!r}. "
            "Open a model of your own with spacy.load."
        )
    if name == "accurate":
        if language != "en":
            raise ConfigError(f"The accurate model is English, and this pipeline is {language!r}.")
        require_extra()


def present_day_senses() -> tuple[list[list], Arrays]:
    words, arrays = (gzip.decompress((PRESENT_DAY / one).read_bytes()) for one in (WORDS, ARRAYS))
    return json.loads(words), load(arrays)


def wordnet_model(name: str, extend: Callable[[Stored], Stored] | None = None) -> Model:
    """As it is stored, with WordNet's senses alone, unless it is extended."""
    folder = DATA / name
    model = storage.from_files(storage.read_folder(folder), rebuild, str(folder), extend)
    if model is None:
        raise ModelError(f"{folder} holds no model. Install the package again.")
    return model


@cache
def _load(name: str) -> Model:
    return wordnet_model(name, lambda stored: extended(stored, *present_day_senses()))
