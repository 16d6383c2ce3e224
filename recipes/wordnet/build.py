"""Build the bundled all-words model, or the pipeline with the encoder."""

import time
from pathlib import Path

from benchmarks.common import peak_megabytes, run
from benchmarks.vector_cache import remember_vectors
from spacy_ds_wsd.cli.options import chosen_base
from spacy_ds_wsd.loading import component_of, new_pipeline, save_pipeline
from spacy_ds_wsd.model import storage
from spacy_ds_wsd.pipeline import bundled
from spacy_ds_wsd.views.encoder import OnnxEncoder

from .models import ENCODER_SOURCES, SOURCES, build_model, read_training
from .notices import licence_notices


def build_bundled() -> Path:
    files = storage.to_files(build_model(*read_training(), SOURCES))
    storage.write_folder({**files, "LICENSES.txt": licence_notices().encode()}, bundled.FOLDER)
    return bundled.FOLDER


def build_with_encoder(output: Path, base: str) -> Path:
    nlp, encoder = new_pipeline(chosen_base(base)), OnnxEncoder()
    encoder.download()
    training, fully_tagged = read_training(encoder)
    remember_vectors(training.contexts)
    remember_vectors(training.glosses)
    component_of(nlp).trained = build_model(training, fully_tagged, ENCODER_SOURCES)
    # `spacy package` takes all of these from the meta.
    nlp.meta["name"], nlp.meta["version"] = "wordnet_encoder", "0.1.0"
    nlp.meta["description"] = "English WordNet 3.0 senses, with an encoder."
    nlp.meta["requirements"] = ["spacy-ds-wsd[encoder]"]
    nlp.meta["notices"] = licence_notices()
    save_pipeline(nlp, output)
    return output


def main(with_encoder: Path | None = None, base: str = "blank:en") -> None:
    """with_encoder: the folder for that pipeline. Without it, the package's model is replaced."""
    started = time.perf_counter()
    folder = build_with_encoder(with_encoder, base) if with_encoder else build_bundled()
    size = sum(path.stat().st_size for path in folder.rglob("*")) / 1e6
    seconds = time.perf_counter() - started
    print(f"{folder}: {size:.1f} MB, built in {seconds:.0f} s and {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    run(main)
