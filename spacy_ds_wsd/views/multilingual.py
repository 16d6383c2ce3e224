"""The multilingual encoder, which is converted on this machine from its published weights."""

import json
import shutil
from pathlib import Path

from safetensors import SafetensorError, safe_open

from ..errors import ConfigError, ModelError
from ..files import atomic_folder
from ..home import home

# What an `OnnxEncoder`'s `name` is for it.
MULTILINGUAL = "multilingual"
PUBLISHED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


def multilingual_folder(*, download: bool) -> Path:
    folder = home() / "encoders" / MULTILINGUAL
    if not all((folder / name).is_file() for name in ("onnx/model.onnx", "tokenizer.json")):
        if not download:
            raise ModelError(
                f"The multilingual encoder is not in {folder}. Run: ds-wsd download {MULTILINGUAL}"
            )
        try:
            convert_bert(_published(), folder)
        except ImportError as error:
            message = 'Other languages need an extra: pip install "spacy-ds-wsd[encoder]"'
            raise ConfigError(message) from error
    return folder


def convert_bert(source: Path, folder: Path) -> None:
    """From a BERT as Hugging Face stores it to a folder that `OnnxEncoder` opens."""
    from .bert_graph import bert_graph

    config, tokenizer, weights = (source / name for name in _FILES)
    try:
        with safe_open(weights, "numpy") as stored:
            graph = bert_graph(json.loads(config.read_bytes()), stored.get_tensor)
    except (OSError, ValueError, KeyError, SafetensorError) as error:
        raise ModelError(f"The encoder in {source} cannot be converted: {error}") from error
    with atomic_folder(folder) as scratch:
        (scratch / "onnx").mkdir()
        (scratch / "onnx" / "model.onnx").write_bytes(graph)
        shutil.copyfile(tokenizer, scratch / tokenizer.name)


def _published() -> Path:
    import onnx  # noqa: F401  (a missing extra shows before 470 MB are fetched)
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(PUBLISHED, name, revision=REVISION) for name in _FILES]
    except Exception as error:  # the hub's client has no common base for its errors
        cause = str(error).partition("\n")[0]
        raise ModelError(f"The encoder {PUBLISHED} could not be downloaded ({cause})") from error
    return Path(paths[0]).parent
