"""What both students share: the teacher's answers, the loss on them, and a resumable loop."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, smooth_l1_loss

from spacy_ds_wsd.evidence.arrays import Arrays, Floats, Ints
from spacy_ds_wsd.files import atomic_file

from .losses import Candidates
from .passages import UNLABELLED, Passages
from .synsets import Synsets
from .teacher import ramp

# The prior's weight where a student is compared with the teacher, and with a label.
PRIOR_WEIGHT = 0.3
TEMPERATURE = 1.5
# Beside the divergence from the teacher: the weights of labels, and of the error in each fit.
LABELS, FITS = 0.25, 0.15
# A lemma that SemCor has more often than this counts for less each time.
COMMON = 300
N_CHECKPOINTS = 20


@dataclass(frozen=True)
class Lesson:
    """A text, with the teacher's query for each target."""

    passages: Passages
    queries: Floats  # (targets, the teacher's width)

    @property
    def windows(self) -> Ints:
        """Those that may be trained on."""
        passages = self.passages
        held_out = passages.held_out[passages.by_doc.rows[passages.windows[:, 0]]]
        return np.flatnonzero(~held_out & (passages.by_window.sizes > 0))


@dataclass(frozen=True)
class Syllabus:
    """The teacher's side of the loss (Hinton et al. 2015)."""

    synsets: Synsets
    vectors: Tensor  # (synsets, the teacher's width)
    prior: Tensor  # (senses,) log scale
    weights: Tensor  # (entries,) less for a very common one

    @classmethod
    def of(cls, synsets: Synsets, answers: Arrays, running: Passages) -> "Syllabus":
        counts = np.bincount(running.entries, minlength=len(synsets.sizes))
        weights = (COMMON / np.maximum(counts, COMMON)) ** 0.5
        vectors, prior = (torch.from_numpy(answers[name]) for name in ("vectors", "prior"))
        return cls(synsets, vectors, prior, torch.from_numpy(weights).float())

    def fits(self, lesson: Lesson) -> tuple[Ints, Floats]:
        """The entries of a lesson's targets in lower case, and the teacher's flat fits."""
        passages, parts = lesson.passages, []
        rows = np.flatnonzero(
            np.char.islower(passages.vocabulary)[passages.tokens[passages.targets[:, 0]]]
        )
        for some in np.array_split(rows, len(rows) // 2000 + 1):
            listed = Candidates.of(passages.entries[some], self.synsets)
            queries = torch.from_numpy(lesson.queries[some]).float()
            parts.append(listed.fits(queries, self.vectors[listed.synsets]).numpy())
        return passages.entries[rows], np.concatenate(parts)

    def loss(self, listed: Candidates, fits: Tensor, queries: Floats, senses: Ints) -> Tensor:
        """Summed over the targets. `fits` are the student's, and `queries` the teacher's."""
        taught = listed.fits(torch.from_numpy(queries).float(), self.vectors[listed.synsets])
        prior = PRIOR_WEIGHT * self.prior[listed.senses]
        ours, theirs = listed.table(fits + prior), listed.table(taught + prior)
        soft = (theirs / TEMPERATURE).softmax(1)
        losses = TEMPERATURE**2 * cross_entropy(ours / TEMPERATURE, soft, reduction="none")
        losses = losses - TEMPERATURE**2 * torch.special.entr(soft).sum(1)
        slots = np.where(senses == UNLABELLED, -1, self.synsets.frames.slots[senses])
        labels = cross_entropy(ours, torch.from_numpy(slots), reduction="none", ignore_index=-1)
        # The fits themselves say whether any sense suits, even where there is only one.
        errors = listed.table(smooth_l1_loss(fits, taught, reduction="none")).clamp(min=0)
        entries = self.synsets.frames.rows[listed.senses[listed.frames.starts]]
        return self.weights[entries] @ (losses + LABELS * labels + FITS * (errors * soft).sum(1))


def train(
    student: nn.Module,
    optimisers: Sequence[torch.optim.Optimizer],
    steps: Sequence[Callable[[], Tensor]],
    checkpoint: Path,
) -> Iterator[tuple[int, float]]:
    """Take each step's loss in turn, from the last checkpoint. Yields at each new one."""
    rates = [(group, group["lr"]) for one in optimisers for group in one.param_groups]
    parts, done, losses = [student, *optimisers], 0, []
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states):
            part.load_state_dict(state)
        rates = list(
            zip((g for one in optimisers for g in one.param_groups), (r for _, r in rates))
        )
    dense = [weight for group in optimisers[0].param_groups for weight in group["params"]]
    every = len(steps) // N_CHECKPOINTS + 1
    for number in range(done + 1, len(steps) + 1):
        student.train()
        for group, rate in rates:
            group["lr"] = rate * ramp(number / len(steps))
        loss = steps[number - 1]()
        loss.backward()
        nn.utils.clip_grad_norm_(dense, 1.0)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()
        losses.append(loss.item())
        if number % every == 0 or number == len(steps):
            with atomic_file(checkpoint) as draft:
                torch.save([number, *(part.state_dict() for part in parts)], draft)
            yield number, float(np.mean(losses))
            losses = []
