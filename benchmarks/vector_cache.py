"""Keeping an encoder's vectors on disk, as computing them is most of some workflows' time."""

import hashlib
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from spacy.attrs import ORTH, SPACY

from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.encoder import OnnxEncoder

FOLDER = Path("corpus", "vectors")


class Remembering(OnnxEncoder):
    """Reads a file that is named after the encoder, the text and the targets."""

    def __call__(self, contexts: Contexts) -> Floats:
        tokens, digest = contexts.tokens, hashlib.sha256(self.fingerprint.encode())
        columns = tokens.column(ORTH), tokens.column(SPACY), tokens.by_doc.sizes
        for column in (*columns, contexts.starts, contexts.ends):
            digest.update(column.tobytes())
        if not (path := FOLDER / f"{digest.hexdigest()[:24]}.npy").exists():
            vectors = super().__call__(contexts)
            with atomic_file(path) as draft, draft.open("wb") as stream:
                np.save(stream, vectors)
        return np.load(path)


def remember_vectors(data: CrossValidation) -> None:
    if isinstance(data.trainer.encoder, OnnxEncoder):
        data.trainer = replace(data.trainer, encoder=Remembering(**asdict(data.trainer.encoder)))
        data.whole = data.labelled.contexts(data.trainer.encoder)
