"""Turning a stored model of an earlier format into today's. No other code knows of those formats.

Format 1 was written by versions 0.1.0 and 0.2.0. Format 2 has a typed calibration, and one way to
say that no listed sense is meant.
"""

from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from ..evidence.arrays import Arrays, Floats, under
from ..evidence.ragged import Ragged
from ..evidence.shapes import check_numbers, check_shapes
from ..learn.linear import logit
from .calibration import Calibration
from .unlisted import SHARED_SIGNS, USUAL_SHARE


class Stored(NamedTuple):
    """The contents of a model's three files."""

    header: dict[str, Any]
    words: dict[str, Any]
    arrays: Arrays


def migrated(stored: Stored) -> Stored | None:
    """None for 0.1.0's all-words model. It held only numbers that we fitted, so today's serves."""
    header, words, arrays = stored
    if header["format"] > 1:
        return stored
    if header["finder"] == "wordnet":
        return None
    meta, own_terms = header["meta"], header["finder"] == "terms"
    _check(arrays)
    frames = Ragged(arrays["inventory/sizes"])
    slope, shift = meta.pop("platt", (1.0, 0.0))
    calibration = Calibration(
        slope,
        shift,
        miss_share=arrays.pop("allowance", np.ones(1)).item(),
        fit_exponent=meta.pop("heeds_fit", 0.0),
        # Only English was fitted to tell when to withhold. The others keep giving their answers.
        most_unlisted=1.0 if header["finder"] == "english" else 0.5,
    )
    arrays["leaders"] = frames.slots == frames.spread(arrays.pop("commonest"))
    if "learned/novelty/slopes" in arrays:
        signs = (arrays.pop(f"learned/novelty/{name}") for name in ("means", "slopes"))
        arrays["unlisted/all"] = _from_novelty(*signs)
    if (misfit := arrays.pop("learned/misfit", None)) is not None:
        unused = np.zeros((2, len(SHARED_SIGNS) - 1))
        constant = misfit[:, -1:] - logit(USUAL_SHARE)
        arrays["unlisted/all"] = np.hstack([misfit[:, :-1], unused, constant])[None]
    if own_terms:
        words["finder"] = _terms(words["finder"], len(words["senses"]))
        _own_sources(meta, arrays, frames)
    return Stored(header | {"calibration": asdict(calibration)}, words, arrays)


def _check(arrays: Arrays) -> None:
    """The arrays that are converted here. The others are checked as today's are."""
    shapes = {"inventory/sizes": "lemmas < any", "commonest": "lemmas < any"}
    if under("learned/novelty", arrays):
        shapes |= {f"learned/novelty/{name}": "groups signs" for name in ("means", "slopes")}
    check_shapes(arrays, shapes)
    check_numbers(arrays)


def _from_novelty(means: Floats, slopes: Floats) -> Floats:
    """From each group's standardised signs of familiarity: the verdict's, then each source's."""
    separation, n_sources = 1.6, slopes.shape[1] - 1
    weights = np.zeros((len(slopes), 2 * n_sources + len(SHARED_SIGNS)))
    weights[:, np.r_[2 * n_sources, :n_sources]] = -separation * slopes
    weights[:, -1] = separation * (np.vecdot(means, slopes) - separation / 2)
    return np.stack([weights, weights], axis=1)


def _terms(state: dict[str, Any], n_senses: int) -> dict[str, Any]:
    extras = {
        sense: {"sense_key": key, "supersense": supersense}
        for sense, (key, supersense) in state.pop("wordnet", {}).items()
    }
    lacking = {"definitions": [""] * n_senses, "stems": {}, "limits": {}, "verb_forms": []}
    return lacking | state | {"extras": extras, "rest": []}


def _own_sources(meta: dict[str, Any], arrays: Arrays, frames: Ragged) -> None:
    for name, block in meta.get("sources", {}).items():
        if block["@misc"] == "ds_wsd.Prior.v1":
            counts = arrays[f"sources/{name}/scores"]
            arrays["leaders"] = counts == frames.spread(frames.max(counts))
        if block["@misc"] == "ds_wsd.Abbreviations.v1":
            arrays[f"sources/{name}/spelt"] = np.zeros(len(frames), dtype=bool)
