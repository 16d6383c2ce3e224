"""Keeping an encoder's vectors on disk, as computing them is most of some workflows' time."""

import hashlib
from pathlib import Path

import numpy as np
from spacy.attrs import ORTH, SPACY

from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.encoder import OnnxEncoder

FOLDER = Path("corpus", "vectors")


def remember_vectors(contexts: Contexts) -> None:
    """Make `contexts.vectors()` read a file named after the encoder, the text and the targets."""
    encoder, tokens = contexts.encoder, contexts.tokens
    if not isinstance(encoder, OnnxEncoder):
        return
    digest = hashlib.sha256(encoder.fingerprint.encode())
    columns = tokens.column(ORTH), tokens.column(SPACY), tokens.by_doc.sizes
    for column in (*columns, contexts.starts, contexts.ends):
        digest.update(column.tobytes())
    path = FOLDER / f"{digest.hexdigest()[:24]}.npy"

    def read(batch: Contexts) -> Floats:
        if not path.exists():
            vectors = encoder(batch)
            with atomic_file(path) as draft, draft.open("wb") as stream:
                np.save(stream, vectors)
        return np.load(path)

    contexts.cached(encoder, read)
