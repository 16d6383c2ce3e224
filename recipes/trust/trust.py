"""Fit a table of `training/trust.py`, by the log loss of all the cases together.

Neighbouring cells of a table are pulled together, which fills those that no case reaches.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize

from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.sources.base import Correction, Source, weight_of
from spacy_ds_wsd.training.trust import CELLS

from .cases import DEFAULT_PROPAGATION, Case

# In nats a case, for each squared unit of change between neighbouring cells.
SMOOTHNESS = 0.02
LEAST = 0.02  # of a source's `weight`, so that held-out labels can still raise it
SMALLEST_UNIT = 0.3  # in which a source's trust is searched: far smaller ones slow L-BFGS down
STEPS = 40


def fit_table(
    sources: Mapping[str, Source], cases: Sequence[Case], start: Floats | None = None
) -> Floats:
    """(sources, cells). The corrections and the others' trust rest on each other, so take turns."""
    own = np.array([weight_of(source) for source in sources.values()])[:, None]
    units, n_cells = np.maximum(own, SMALLEST_UNIT), np.prod(CELLS)
    # An encoder is surer of the raw text, so there a correction counts at most at its face value.
    encodes = any(source.uses_encoder for source in sources.values())
    most = [[1 if encodes and isinstance(one, Correction) else np.inf] for one in sources.values()]
    bounds = list(zip(*(np.repeat(limit / units, n_cells) for limit in (LEAST * own, most))))
    table = np.tile(own, n_cells) if start is None else start
    for _ in range(3 if start is None else 1):
        scores = [(units * scores_of(sources, case, table)).astype(np.float32) for case in cases]
        found = minimize(
            _loss,
            (table / units).ravel(),
            (cases, scores),
            "L-BFGS-B",
            True,
            bounds=bounds,
            options={"maxiter": STEPS},
        )
        table = found.x.reshape(table.shape) * units
    return table


def fused(sources: Mapping[str, Source], case: Case, table: Floats) -> Floats:
    """The probabilities of the case's scored senses."""
    trust = table @ case.cells[case.contexts.lemmas].T
    return _softmax(case.contexts.frames, scores_of(sources, case, table), trust)


def scores_of(sources: Mapping[str, Source], case: Case, table: Floats) -> Floats:
    """Weights of evidence of shape (sources, scored senses)."""
    encodes = any(source.uses_encoder for source in sources.values())
    names = [DEFAULT_PROPAGATION if n == "propagation" and not encodes else n for n in sources]

    def stacked(said: Mapping[str, Floats], size: int) -> Floats:
        return np.array([said.get(name, np.zeros(size)) for name in names])

    scores, raw = stacked(case.scored, len(case.right)), case.training.unlabelled
    if raw:
        said, trust = stacked(case.raw, raw.frames.total), table @ case.cells[raw.lemmas].T
        plain = [source.needs != "unlabelled" for source in sources.values()]
        probs = _softmax(raw.frames, said[plain], trust[plain]), _softmax(raw.frames, said, trust)
        for row, source in enumerate(sources.values()):
            if isinstance(source, Correction):
                predict = source.load(source.correct(case.training, *probs))
                scores[row] = predict(case.contexts).weights()
    return scores


def roughness(table: Floats, stiffness: float, axes: Sequence[int]) -> tuple[float, Floats]:
    """The squared steps between neighbouring cells along some axes, and their gradient."""
    total, slopes = 0.0, np.zeros_like(table)
    for axis in axes:
        steps = np.diff(table, axis=axis)
        total += stiffness * (steps**2).sum()
        slopes -= 2 * stiffness * np.diff(steps, axis=axis, prepend=0, append=0)
    return total, slopes


def _softmax(frames: Ragged, scores: Floats, trust: Floats) -> Floats:
    """From (sources, senses) and (sources, targets)."""
    return frames.softmax(np.einsum("sc,sc->c", scores, frames.spread(trust)))


def _loss(flat: Floats, cases: Sequence[Case], scores: Sequence[Floats]) -> tuple[float, Floats]:
    table = flat.reshape(-1, np.prod(CELLS))
    total, slopes = roughness(table.reshape(-1, *CELLS), SMOOTHNESS, (1, 2, 3))
    slopes = slopes.reshape(table.shape)
    for case, said in zip(cases, scores):
        frames, cells = case.contexts.frames, case.cells[case.contexts.lemmas]
        probs = _softmax(frames, said, table @ cells.T)
        right = np.maximum(frames.sum(probs * case.right), 1e-300)
        errors = probs - probs * case.right / frames.spread(right)
        total -= case.weight * np.log(right).mean()
        slopes += case.weight / len(frames) * frames.sum(said * errors) @ cells
    return total, slopes.ravel()
