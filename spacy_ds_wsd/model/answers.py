"""Decisions as plain Python values, which survive every way of saving a `Doc`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..evidence.arrays import Floats
from ..evidence.masses import IGNORANCE
from .decisions import Decisions
from .ensemble import Policy

# Why a target has no answer.
UNLISTED, TIED, UNSURE = "unlisted", "tie", "low confidence"
_REASONS = (None, UNLISTED, TIED)


class Answer(NamedTuple):
    """doubt: `UNLISTED` or `TIED`, where no confidence would be enough to answer."""

    best: str
    bpa: dict[str, float]
    probs: dict[str, float]
    sense_set: list[str]
    conflict: float
    confidence: float
    sense_id: int
    doubt: str | None

    def reason(self, min_confidence: float) -> str | None:
        """Why the best sense is not given, if it is not."""
        return self.doubt or (UNSURE if self.confidence < min_confidence else None)

    def decided(self, min_confidence: float) -> bool:
        return self.reason(min_confidence) is None


class Packed(NamedTuple):
    """Decisions as two tables of plain numbers, from which a document can copy its own rows.

    targets: (targets, 7), with each one's best sense id, confidence, doubt, ignorance and conflict,
        and the first and the end row of its cells.
    cells: (senses, 4), with each one's id, probability and mass, and whether it is in the set.
    """

    targets: Floats
    cells: Floats

    @classmethod
    def of(cls, decisions: Decisions, policy: Policy) -> "Packed":
        frames, probs, listed = decisions.frames, decisions.probs, 1 - decisions.unlisted
        top, best = decisions.top, decisions.best
        doubts = np.where(decisions.withheld, 1, 2 * (frames.sum(decisions.leading * 1) > 1))
        sure = (top, 0 * doubts) if policy.closed else (top * listed, doubts)
        masses, ends = decisions.masses.discount(listed), frames.offsets[1:]
        targets = best, *sure, masses.ignorance, decisions.conflict, frames.starts, ends
        cells = decisions.senses, probs, masses.singletons, decisions.in_set
        return cls(np.array(targets).T, np.array(cells, dtype=float).T)


def answer_of(target: list[float], cells: list[list[float]], names: Sequence[str]) -> Answer:
    """From one row of `Packed.targets`, and its cells. Its senses come best first."""
    best, confidence, doubt, ignorance, conflict, *_ = target
    bpa, probs, members = {}, {}, []
    for sense, prob, mass, in_set in sorted(cells, key=lambda one: (one[0] != best, -one[1])):
        name = names[int(sense)]
        bpa[name], probs[name] = mass, prob
        if in_set:
            members.append(name)
    bpa[IGNORANCE] = ignorance
    reason = _REASONS[int(doubt)]
    return Answer(names[int(best)], bpa, probs, members, conflict, confidence, int(best), reason)


def answers(decisions: Decisions, names: Sequence[str], policy: Policy) -> Iterator[Answer]:
    targets, cells = (table.tolist() for table in Packed.of(decisions, policy))
    return (answer_of(one, cells[int(one[-2]) : int(one[-1])], names) for one in targets)
