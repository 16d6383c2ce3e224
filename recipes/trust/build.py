"""Fit the tables of `training/trust.py`, by the log loss of all the cases together.

Every set of terms and every mix counts alike. Neighbouring cells of a table are pulled together,
which fills those that no case reaches.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.common import run
from benchmarks.glossary.tasks import all_tasks
from spacy_ds_wsd.config.blocks import resolve
from spacy_ds_wsd.config.presets import source_blocks
from spacy_ds_wsd.evidence.arrays import Floats
from spacy_ds_wsd.files import atomic_file
from spacy_ds_wsd.sources.base import Correction, Revision, Source
from spacy_ds_wsd.training.trust import CELLS, TABLES, table_name

from .cases import DEFAULT_PROPAGATION, Case, cases_of

# In nats a case, for each squared unit of change between neighbouring cells.
SMOOTHNESS = 0.01
LEAST = 0.02  # of a source's `weight`, so that held-out labels can still raise it
SMALLEST_UNIT = 0.3  # in which a source's trust is searched: far smaller ones slow L-BFGS down
ROUNDS = 2  # the corrections rest on the other sources' trust, and it on them


def main(glossaries: Path, senseval: Path) -> None:
    tasks = all_tasks(glossaries, senseval)
    cases = [case for task in tasks for case in cases_of(task)]
    # Tags and dependencies need a base that has them.
    cases += cases_of(tasks[2], "en_core_web_sm")
    write_tables(cases)


def write_tables(cases: Sequence[Case]) -> None:
    tables = {}
    for config in ("default", "encoder"):
        sources = resolve(source_blocks(config))
        # No glossary here has cue words, so they keep their weight.
        sources = {n: s for n, s in sources.items() if n != "cues" and not isinstance(s, Revision)}
        for chosen in (sources, {n: s for n, s in sources.items() if n != "definitions"}):
            table = fit_table(chosen, cases, "encoder" in chosen)
            tables[table_name(chosen)] = {n: np.round(v, 3).tolist() for n, v in table.items()}
    rows = (
        ",\n".join(f'  "{n}": {json.dumps(v)}' for n, v in one.items()) for one in tables.values()
    )
    body = ",\n".join(f' "{name}": {{\n{text}\n }}' for name, text in zip(tables, rows))
    with atomic_file(TABLES) as draft:
        draft.write_text(f"{{\n{body}\n}}\n", encoding="utf-8")


def fit_table(
    sources: Mapping[str, Source], cases: Sequence[Case], encoder: bool
) -> dict[str, Floats]:
    own = np.array([source.weight for source in sources.values()])[:, None]
    weights = np.maximum(own, SMALLEST_UNIT)
    relative = np.tile(own / weights, np.prod(CELLS))  # (sources, cells)
    for turn in range(ROUNDS + 1):
        scores = [
            weights * _scores(sources, case, relative * weights, encoder, turn > 0)
            for case in cases
        ]
        found = minimize(
            _loss,
            relative.ravel(),
            (cases, scores),
            "L-BFGS-B",
            True,
            bounds=[(least, None) for least in np.repeat(LEAST * own / weights, np.prod(CELLS))],
            options={"maxiter": 100},
        )
        relative = found.x.reshape(relative.shape)
    return dict(zip(sources, (relative * weights).reshape(-1, *CELLS)))


def _scores(
    sources: Mapping[str, Source], case: Case, table: Floats, encoder: bool, correct: bool
) -> Floats:
    """Weights of evidence of shape (sources, scored senses)."""

    def stacked(said: Mapping[str, Floats], size: int) -> Floats:
        names = (DEFAULT_PROPAGATION if n == "propagation" and not encoder else n for n in sources)
        return np.array([said.get(name, np.zeros(size)) for name in names])

    scores, raw = stacked(case.scored, len(case.right)), case.training.unlabelled
    if raw and correct:
        trusted = stacked(case.raw, raw.frames.total) * raw.frames.spread(
            table @ case.cells[raw.lemmas].T
        )
        plain = [source.needs != "unlabelled" for source in sources.values()]
        fused = [raw.frames.softmax(one.sum(axis=0)) for one in (trusted[plain], trusted)]
        for row, source in enumerate(sources.values()):
            if isinstance(source, Correction):
                predict = source.load(source.correct(case.training, *fused))
                scores[row] = predict(case.contexts).weights()
    return scores


def _loss(flat: Floats, cases: Sequence[Case], scores: Sequence[Floats]) -> tuple[float, Floats]:
    table = flat.reshape(-1, np.prod(CELLS))
    total, slopes = 0.0, np.zeros_like(table)
    for case, said in zip(cases, scores):
        frames, cells = case.contexts.frames, case.cells[case.contexts.lemmas]
        probs = frames.softmax((said * frames.spread(table @ cells.T)).sum(axis=0))
        right = np.maximum(frames.sum(probs * case.right), 1e-300)
        errors = probs - probs * case.right / frames.spread(right)
        total -= np.log(right).mean()
        slopes += frames.sum(said * errors) @ cells / len(frames)
    grid, by_cell = table.reshape(-1, *CELLS), slopes.reshape(-1, *CELLS)
    for axis in range(1, grid.ndim):
        steps = np.diff(grid, axis=axis)
        total += SMOOTHNESS * (steps**2).sum()
        by_cell -= 2 * SMOOTHNESS * np.diff(steps, axis=axis, prepend=0, append=0)
    return total, slopes.ravel()


if __name__ == "__main__":
    run(main)
