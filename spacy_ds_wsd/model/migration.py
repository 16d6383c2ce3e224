"""Turning a stored model of an earlier format into today's. No other code knows of those formats.

Format 1 was written by versions 0.1.0 and 0.2.0. Format 2 has a typed calibration, and one way to
say that no listed sense is meant.
"""

from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from ..evidence.arrays import Arrays, Floats, prefixed, under
from ..evidence.ragged import Ragged
from ..evidence.shapes import check_numbers, check_shapes
from ..finders.atoms import key_of, letters_of
from ..learn.linear import logit
from ..sources.wordnet.frequency import with_no_fields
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
    if header["finder"] == "english":
        words["finder"]["added"] = {}
        _english(arrays)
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


def _english(arrays: Arrays) -> None:
    """Names and expressions now have the package's classifiers, and senses have fields."""
    for name in ("spellings/whole", "names/keys", "names/weights"):
        del arrays[f"finder/{name}"]
    for name in [name for name in arrays if name.endswith("/senses")]:
        arrays[f"{name}_bias"] = np.zeros(len(arrays[name]), dtype=np.float32)
    named, odds = (arrays[f"sources/frequency/{name}"] for name in ("named", "by_capital"))
    own = {"named": named.astype(np.uint8), "by_capital": np.outer([0, 1], odds[[0, 1, 2, 1]])}
    arrays |= prefixed("sources/frequency", own | with_no_fields(len(named)))


def _terms(state: dict[str, Any], n_senses: int) -> dict[str, Any]:
    """An abbreviation was stored as the capitals that a form of any lemma must start with."""
    capitals = [
        (letters, lemma, spelling)
        for form, lemmas in state["forms"]
        if (start := state["capitals"].get("".join(form)))
        for letters in ["".join(key_of(form))]
        for spelling in sorted({letters_of(start), letters.upper() if start.isupper() else start})
        for lemma in lemmas
    ]
    lacking = {"definitions": [""] * n_senses, "stems": {}, "limits": {}, "verb_forms": []}
    new = {"keys": state.pop("wordnet", {}), "rest": [], "parents": {}, "cues": {}, "broader": {}}
    return lacking | state | new | {"capitals": capitals}


def _own_sources(meta: dict[str, Any], arrays: Arrays, frames: Ragged) -> None:
    for name, block in meta.get("sources", {}).items():
        if block["@misc"] == "ds_wsd.Prior.v1":
            counts = arrays[f"sources/{name}/scores"]
            arrays["leaders"] = counts == frames.spread(frames.max(counts))
        if block["@misc"] == "ds_wsd.Abbreviations.v1":
            arrays[f"sources/{name}/spelt"] = np.zeros(len(frames), dtype=bool)
