"""What the all-words sources share. `recipes/english` fits those of the bundled models."""

import numpy as np

from ...errors import ConfigError
from ...evidence.arrays import Arrays, Floats
from ...views.contexts import Contexts
from ..base import Source, Training

# Sense `i` has the vector `senses[rows[i]] * senses_scale`.
SENSE_SHAPES = {"rows": "senses < vectors", "senses": "vectors width", "senses_scale": "1"}


class Prebuilt(Source):
    """A source that only a recipe fits."""

    def fit(self, training: Training) -> Arrays:
        raise ConfigError("This source is fitted by the recipe of a bundled model only.")


def sense_scores(arrays: Arrays, contexts: Contexts, by_target: Floats) -> Floats:
    """The dot product of each sense's vector with its target's, of shape (targets, width)."""
    vectors = arrays["senses"].take(arrays["rows"].take(contexts.senses), axis=0)
    spread = by_target.repeat(contexts.frames.sizes, axis=0)
    return np.vecdot(vectors.astype(np.float32), spread) * arrays["senses_scale"]
