"""How like each synset's gloss a context is, by a multilingual encoder. No label is needed."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from ..evidence.arrays import Arrays, Floats, Ints
from ..evidence.shapes import Shapes
from ..learn.linear import unit
from ..predictors.vectors import SenseVectors
from ..views.contexts import Contexts
from .base import Source

SHARPNESS = 10.0  # from cosines to rough log odds


def stored_directions(rows: Ints, vectors: Floats) -> Arrays:
    """Sense id `i` has `vectors[rows[i]]`, as signed bytes. Only its direction is kept."""
    largest = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    rounded = np.rint(127 * vectors / largest).astype(np.int8)
    return {"rows": rows.astype(np.uint32), "vectors": rounded}


@dataclass(frozen=True)
class Glosses(Source):
    """sentence: how much the sentence's vector counts beside the target's."""

    sentence: float
    weight: float
    uses_encoder = True
    shapes: ClassVar[Shapes] = {
        "rows": "senses < synsets",
        "vectors": "synsets width",
        "centre": "width",
    }

    def load(self, arrays: Arrays) -> SenseVectors:
        vectors = arrays["vectors"]
        lengths = np.sqrt(np.einsum("sw,sw->s", vectors, vectors, dtype=np.int32))
        queries = partial(self._queries, arrays["centre"])
        scales = 1 / np.maximum(lengths, 1)
        return SenseVectors(queries, vectors, SHARPNESS, scales, rows=arrays["rows"])

    def _queries(self, centre: Floats, contexts: Contexts) -> Floats:
        both = contexts.vectors()  # (targets, 2, width)
        centred = unit(unit(both) - centre)
        return (centred[:, 0] + self.sentence * centred[:, 1]) * both[:, 0].any(1, keepdims=True)
