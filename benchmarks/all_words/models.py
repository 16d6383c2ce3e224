"""Opening the models that the all-words benchmarks compare."""

from pathlib import Path

from spacy.language import Language

from spacy_ds_wsd.loading import component_of, open_pipeline
from spacy_ds_wsd.model.storage import HEADER

BASES = ("en_core_web_sm", "blank:en")


def open_model(model: str, base: str | None = None) -> Language:
    """model: a bundled one's name, a pipeline's folder, or a folder with a model's own files."""
    if not Path(model, HEADER).is_file():
        return open_pipeline(model, base)
    nlp = open_pipeline(None, base)
    component_of(nlp).from_disk(model)
    return nlp
