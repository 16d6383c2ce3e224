"""A batch's decisions, kept as arrays until a target's answer is asked for. It holds no Doc."""

import numpy as np

from .answers import TIE, Answer, answers
from .tagged_batch import TaggedBatch

# Answers are built this many at a time, which spreads numpy's overhead.
BLOCK = 128


class AnswerTable:
    """Target `i` covers characters `firsts[i]:lasts[i]`. `best[i]` is its likeliest sense id."""

    def __init__(self, batch: TaggedBatch) -> None:
        self.finder, self.names = batch.model.finder, batch.model.ensemble.inventory.senses
        self.firsts, self.lasts = batch.places.firsts.tolist(), batch.places.lasts.tolist()
        self._decisions = decisions = batch.decisions
        self._blocks: dict[int, list[Answer]] = {}
        self._decided: tuple[float, list[bool]] = -1.0, []
        frames, probs = decisions.frames, decisions.probs
        self._confidence = frames.max(probs)
        self._tied = (
            frames.sum((probs >= frames.spread(self._confidence - TIE)).astype(np.intp)) > 1
        )
        self.best = decisions.senses[frames.starts + frames.argmax(probs)].tolist()
        for row in self._sharing_a_sense(batch):
            (answer,) = answers(decisions.take(np.array([row])), self.names)
            self.best[row], self._confidence[row] = answer.sense_id, answer.confidence
            self._tied[row] = not answer.decided(0)

    def answer(self, row: int) -> Answer:
        number, within = divmod(row, BLOCK)
        if number not in self._blocks:
            rows = np.arange(number * BLOCK, min((number + 1) * BLOCK, len(self.best)))
            self._blocks[number] = list(answers(self._decisions.take(rows), self.names))
        return self._blocks[number][within]

    def decided(self, min_confidence: float) -> list[bool]:
        """As `Answer.decided`, for every target."""
        if self._decided[0] != min_confidence:
            self._decided = (
                min_confidence,
                ((self._confidence >= min_confidence) & ~self._tied).tolist(),
            )
        return self._decided[1]

    def _sharing_a_sense(self, batch: TaggedBatch) -> list[int]:
        """The targets with two readings that share a sense, as *glass* and *glasses* may."""
        readings, frames = batch.targets.readings, self._decisions.frames
        if readings.total == len(readings):
            return []
        # Only readings of one part of speech can.
        groups = batch.model.ensemble.inventory.groups[batch.targets.lemmas]
        pairs = np.sort(readings.rows << 32 | groups)
        rows = set((pairs[1:][pairs[1:] == pairs[:-1]] >> 32).tolist())
        senses = ((row, self._decisions.senses[frames.row(row)].tolist()) for row in rows)
        return [row for row, ids in senses if len({self.names[one] for one in ids}) < len(ids)]
