"""The English models that come with the package."""

import threading
from functools import cache
from pathlib import Path

from ..config.blocks import rebuild
from ..errors import ConfigError, ModelError
from ..model import storage
from ..model.model import Model
from ..views.encoder import require_extra
from . import registered_wordnet  # noqa: F401

DATA = Path(__file__).parent.parent / "data"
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


@cache
def _load(name: str) -> Model:
    folder = DATA / name
    model = storage.from_files(storage.read_folder(folder), rebuild, str(folder))
    if model is None:
        raise ModelError(f"{folder} holds no model. Install the package again.")
    return model
