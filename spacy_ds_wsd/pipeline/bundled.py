"""The English model that comes with the package."""

import threading
from functools import cache
from pathlib import Path

from ..config.blocks import rebuild
from ..errors import ModelError
from ..model import storage
from ..model.model import Model
from . import registered_wordnet  # noqa: F401

FOLDER = Path(__file__).parent.parent / "data" / "wordnet"
_LOADING = threading.Lock()


def bundled_model() -> Model:
    """Loaded on first use, and shared by all pipelines: it is never changed."""
    with _LOADING:
        return _load()


@cache
def _load() -> Model:
    model = storage.from_files(storage.read_folder(FOLDER), rebuild, str(FOLDER))
    if model is None:
        raise ModelError(f"{FOLDER} holds no model. Install the package again.")
    return model
