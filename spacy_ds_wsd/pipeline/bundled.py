"""The English model that comes with the package."""

import threading
from functools import cache
from pathlib import Path

from ..config.blocks import rebuild
from ..errors import ModelError
from ..evidence.arrays import under
from ..lexicon.inflection import inflections
from ..lexicon.keys import PART_OF_TAG, PARTS
from ..model import storage
from ..model.model import Model
from ..sources.word_vectors import WordVectors
from . import registered_wordnet  # noqa: F401

FOLDER = Path(__file__).parent.parent / "data" / "wordnet"
_LOADING = threading.Lock()


def bundled_model() -> Model:
    """Loaded on first use, and shared by all pipelines: it is never changed."""
    with _LOADING:
        return _load()


def english_vectors() -> WordVectors:
    return WordVectors(under("sources/gloss_topic", bundled_model().ensemble.arrays))


def english_forms(word: str, parts_of_speech: set[str]) -> set[str]:
    """A lemma's inflections. Irregular ones need a part of speech: "ground" may be no verb."""
    parts = {PARTS[PART_OF_TAG[tag]] for tag in parts_of_speech if tag in PART_OF_TAG}
    irregular = bundled_model().finder.state()[0]["irregular"] if parts else {}
    listed = {form for part in parts for form in irregular.get(f"{word}.{part}", ())}
    return inflections(word, parts_of_speech) | listed


@cache
def _load() -> Model:
    model = storage.from_files(storage.read_folder(FOLDER), rebuild, str(FOLDER))
    if model is None:
        raise ModelError(f"{FOLDER} holds no model. Install the package again.")
    return model
