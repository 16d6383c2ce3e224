"""The classifier that learns from propagated labels, so that tagging needs no graph.

It is Naive Bayes with one more class per lemma, for the examples that no label reached.
"""

from collections.abc import Sequence

import numpy as np

from ..evidence.arrays import Arrays, Ints
from ..evidence.masses import Masses
from ..evidence.ragged import Ragged
from ..learn.naive_bayes import fit_naive_bayes
from ..views.contexts import Contexts
from ..views.features import Features, View, features_of
from .sparse import SparsePredictor

SMOOTHING = 30.0
# Overlapping views count the same evidence several times. This gives rough log odds.
SHARPNESS = 0.25


def fit_student(parts: Sequence[tuple[int, Features, Ints]], frames: Ragged) -> Arrays:
    """From (lemma, features, slots), where the slot after a lemma's last sense is "unreached"."""
    wide = Ragged(frames.sizes + 1)
    keys: list[Ints] = [np.empty(0, np.uint32)]
    sizes, classes = [np.empty(0, np.intp)], [np.empty(0, np.intp)]
    for lemma, features, slots in parts:
        keys.append(features.of_lemmas(np.full(len(slots), lemma)))
        sizes.append(features.targets.sizes)
        classes.append(wide.starts[lemma] + slots)
    examples, seen = Ragged(np.concatenate(sizes)), np.concatenate(classes)
    arrays = fit_naive_bayes(np.concatenate(keys), examples, seen, wide, SMOOTHING)
    extra = wide.offsets[1:] - 1
    arrays["weights"] *= SHARPNESS
    for name in ("bias", "per_feature"):
        values = arrays[name] * SHARPNESS
        arrays[name], arrays[f"unreached_{name}"] = np.delete(values, extra), values[extra]
    arrays["unreached_bias"] = np.where(np.isin(extra, seen), 0, -np.inf).astype(np.float32)
    return arrays


class Student(SparsePredictor):
    """Gives total ignorance where a context is most like the examples that no label reached."""

    def __init__(self, views: Sequence[View], arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self.unreached = arrays["unreached_bias"], arrays["unreached_per_feature"]

    def __call__(self, contexts: Contexts) -> Masses:
        frames, lemmas = contexts.frames, contexts.lemmas
        features, wide = features_of(self.views, contexts), Ragged(frames.sizes + 1)
        sums, _, known = self.table.score(features.of_lemmas(lemmas), features.targets.rows, wide)
        extra, (bias, per_feature) = wide.offsets[1:] - 1, self.unreached
        unreached = sums[extra] + bias[lemmas] + per_feature[lemmas] * known
        assert self.per_feature is not None
        fits = np.delete(sums, extra) + self.per_feature[contexts.senses] * frames.spread(known)
        # Before the prior is added, or a small island would lose to any common sense.
        reached = (known > 0) & (frames.max(fits) > unreached)
        return Masses.from_scores(frames, fits + self.bias[contexts.senses], reached)
