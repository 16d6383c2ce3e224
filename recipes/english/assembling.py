"""Putting trained networks into a model, with the same fitting as a user's own."""

from collections.abc import Mapping, Sequence

import numpy as np
from spacy.strings import get_string_id

import spacy_ds_wsd.pipeline.registered_wordnet  # noqa: F401
from spacy_ds_wsd.config.blocks import filled, resolve
from spacy_ds_wsd.config.presets import block
from spacy_ds_wsd.evidence.arrays import Arrays, Floats, Ints
from spacy_ds_wsd.finders.base import Finder
from spacy_ds_wsd.model.calibration import Calibration
from spacy_ds_wsd.model.model import Model
from spacy_ds_wsd.training.fitting import NEVER_HELD_OUT, Supplied, fit
from spacy_ds_wsd.views.features import hash_keys

from .collocations import FitLikelihood
from .frequency import FitSenseFrequency
from .texts import WordNetTraining

BLOCKS = {
    "frequency": block("SenseFrequency"),
    "collocations": block("LemmaCollocations"),
    "convolutions": block("Convolutions"),
    "transformer": block("Transformer"),
}
# The combiner is fitted on so many of SemCor's held-out targets: with several senses, and with one.
# The written sentences show each sense about once, so they would teach it to ignore the prior.
JUDGED_AMBIGUOUS, JUDGED_PLAIN = 6000, 500
# Sense sets that miss 3% of held-out SemCor miss about 5% of semeval2007, which is other text.
# The exponent was chosen on held-out SemCor as raw text, and on the development half of the
# present-day labels.
CALIBRATION = Calibration(miss_share=0.6, fit_exponent=0.5)


def assemble(
    training: WordNetTraining, finder: Finder, raw_counts: Floats, networks: Mapping[str, Arrays]
) -> Model:
    """networks: the arrays of each, by its name in `BLOCKS`."""
    blocks = {name: BLOCKS[name] for name in ("frequency", "collocations", *networks)}
    plain, contexts = resolve(blocks), training.contexts
    sources = {
        "frequency": FitSenseFrequency(plain["frequency"].weight, raw_counts),
        "collocations": FitLikelihood(**vars(plain["collocations"])),
        **{name: plain[name] for name in networks},
    }
    held, running = training.kept_back[contexts.docs], training.in_running_text(contexts)
    judged, random = np.zeros_like(held), np.random.default_rng(0)
    for ambiguous, count in ((True, JUDGED_AMBIGUOUS), (False, JUDGED_PLAIN)):
        rows = np.flatnonzero(held & running & ((contexts.frames.sizes > 1) == ambiguous))
        judged[random.permutation(rows)[:count]] = True
    supplied = Supplied(networks, calibration=CALIBRATION)
    ensemble = fit(sources, training, np.where(held, 0, NEVER_HELD_OUT), judged, supplied)
    meta = {"names": list(blocks), "sources": filled(blocks)}
    return Model(finder, ensemble, None, meta)


def quantised(name: str, vectors: Floats, steps: float, coarse: Ints | int = 1) -> Arrays:
    """As int8, with `steps` levels to a standard deviation. Fewer levels compress better.

    coarse: for each row, how many levels are merged.
    """
    scale, merged = float(vectors.std()) / steps, np.reshape(coarse, (-1, 1))
    levels = (np.rint(vectors / scale / merged) * merged).clip(-127, 127)
    return {name: levels.astype(np.int8), f"{name}_scale": np.array([scale], np.float32)}


def word_table(words: Sequence[str]) -> tuple[Ints, Ints]:
    """The words' sorted keys, and the word that each stands for. The last is for no word."""
    ids = np.array([*map(get_string_id, words)], dtype=np.uint64)
    keys, firsts = np.unique(hash_keys(ids), return_index=True)
    return keys, np.append(firsts, len(words))
