"""Decisions as plain Python values, which survive every way of saving a `Doc`."""

from collections.abc import Iterator, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from ..evidence.masses import IGNORANCE
from .decisions import Decisions

TIE = 1e-9


class Answer(NamedTuple):
    best: str
    bpa: dict[str, float]
    probs: dict[str, float]
    sense_set: list[str]
    conflict: float
    confidence: float
    sense_id: int

    def decided(self, min_confidence: float) -> bool:
        """Not if the two likeliest senses tie, as all do where no source has any evidence."""
        runner_up = next(islice(self.probs.values(), 1, None), 0.0)
        return self.confidence >= min_confidence and self.confidence - runner_up > TIE


def answers(decisions: Decisions, names: Sequence[str]) -> Iterator[Answer]:
    """One answer per target, with its senses best first."""
    frames = decisions.frames
    order = np.lexsort((-decisions.probs, frames.rows))
    ids = decisions.senses[order].tolist()
    senses = [names[sense] for sense in ids]
    masses = decisions.masses.singletons[order].tolist()
    probs = decisions.probs[order].tolist()
    in_set = decisions.in_set[order].tolist()
    offsets = frames.offsets.tolist()
    by_target = (
        offsets,
        offsets[1:],
        decisions.masses.ignorance.tolist(),
        decisions.conflict.tolist(),
    )
    for start, end, ignorance, conflict in zip(*by_target):
        frame = senses[start:end]
        chances = dict(zip(frame, probs[start:end]))
        bpa = dict(zip(frame, masses[start:end]))
        members = list(compress(frame, in_set[start:end]))
        best = start
        if len(chances) < end - start:
            # Two readings share a sense.
            chances = _summed(frame, probs[start:end])
            bpa = _summed(frame, masses[start:end])
            best = start + frame.index(next(iter(chances)))
            members = [name for name in chances if name in members or name == senses[best]]
        bpa[IGNORANCE] = ignorance
        yield Answer(
            senses[best], bpa, chances, members, conflict, chances[senses[best]], ids[best]
        )


def _summed(senses: list[str], values: list[float]) -> dict[str, float]:
    totals = dict.fromkeys(senses, 0.0)
    for sense, value in zip(senses, values):
        totals[sense] += value
    return dict(sorted(totals.items(), key=lambda item: -item[1]))
