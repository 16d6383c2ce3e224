"""A sample of a corpus, with what the general model makes of each word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.util import minibatch

from ..evidence.arrays import Floats, Ints
from ..loading import component_of
from ..model.model import Model
from ..progress import track
from ..training.upstream import Upstream
from ..views.tokens import Tokens

BATCH = 100  # passages


@dataclass(frozen=True)
class Survey:
    """By position: the best sense id or −1, its confidence, and the chance that none is meant.

    model: the English one. In other languages there is none, and no word has a sense.
    """

    tokens: Tokens
    model: Model | None
    senses: Ints
    confidence: Floats
    unlisted: Floats

    @classmethod
    def of(cls, nlp: Language, passages: Sequence[str]) -> "Survey":
        wsd = component_of(nlp)
        model = wsd.models[-1] if nlp.lang == "en" else None
        read = Upstream(nlp, wsd.name, wsd.attrs if model else ()).read(passages)
        docs, columns = [], [np.zeros((3, 0), dtype=np.float32)]
        for batch in minibatch(track(read, "Reading a sample", len(passages)), BATCH):
            tokens = Tokens(batch, model.attrs if model else ())
            values = np.zeros((3, len(tokens)), dtype=np.float32)
            values[0] = -1
            if model and len(targets := model.finder.find(tokens)):
                said = model.decide(tokens, targets, wsd.policy)[0]
                cover = targets.cover(len(tokens))
                found = np.array([said.best, said.confidence, said.unlisted])
                values[:, cover >= 0] = found[:, cover[cover >= 0]]
            columns.append(values)
            for doc in batch:
                doc.tensor = np.zeros((0,), dtype=np.float32)  # it outweighs the rest of a Doc
            docs += batch
        senses, confidence, unlisted = np.concatenate(columns, axis=1)
        return cls(Tokens(docs), model, senses.astype(np.intp), confidence, unlisted)
