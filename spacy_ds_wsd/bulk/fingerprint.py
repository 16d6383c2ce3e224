"""A checksum of all that decides a pipeline's output."""

import hashlib
from importlib.metadata import version
from pathlib import Path

import numpy as np
from spacy.util import get_package_path, is_package

from ..corpora.options import ReadOptions
from ..loading import component_of
from .streaming import PipelineSpec


def fingerprint_of(spec: PipelineSpec, options: ReadOptions) -> str:
    """Opening the pipeline also makes a bad one an early error.

    Its files are read, since `nlp.to_bytes()` silently leaves some components out.
    """
    nlp = spec.open()
    described = [version("spacy-ds-wsd"), version("spacy"), nlp.config.to_str(), options]
    digest = hashlib.sha256(repr(described).encode())
    for name in map(str, filter(None, (spec.model, spec.base))):
        folder = get_package_path(name) if is_package(name) else Path(name)
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.suffix != ".pyc":
                digest.update(path.relative_to(folder).as_posix().encode() + path.read_bytes())
    # The ready-made models and the encoders lie elsewhere.
    for model in component_of(nlp).models:
        digest.update(repr(model.encoder and model.encoder.fingerprint).encode())
        for _, array in sorted(model.ensemble.arrays.items()):
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()
