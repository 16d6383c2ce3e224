"""The accurate student: MiniLM, fine-tuned to give the teacher's queries."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from sklearn.linear_model import Ridge
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.evidence.ragged import Ragged

from .distilling import Lesson, Syllabus
from .features import WIDTH
from .graphs import Transformer
from .losses import Candidates
from .pieces import Pieces
from .precision import half_precision

SMALL = "sentence-transformers/all-MiniLM-L6-v2"
# Each step joins two groups of windows, of about this many pieces each.
GROUP_PIECES = 400
FROZEN_LAYERS = 2
# The top layer's learning rate, and each lower layer's share of the one above.
RATE, LAYER_DECAY = 3.5e-4, 0.85
QUERY_ERROR = 1.0


class AccurateStudent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = Transformer(SMALL)
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.layers[:FROZEN_LAYERS].requires_grad_(False)
        self.head = nn.Linear(3 * self.encoder.width, WIDTH)

    def states(self, pieces: Tensor, places: Tensor | None = None) -> Tensor:
        """For each piece: the last layer, the fourth, and the window's mean in the fifth.

        places: (2, pieces wanted) windows and columns. The last layer then skips the rest.
        """
        encoder, last = self.encoder, len(self.encoder.layers) - 1
        layers = [encoder.embed(pieces)]
        for index in range(last):
            layers.append(encoder.step(index, layers[-1]))
        top = layers[-1]
        parts = [encoder.attend(last, top), top, layers[-2], top.mean(1, True).expand_as(top)]
        if places is not None:
            parts = [part[places[0], places[1]] for part in parts]
        return torch.cat([encoder.feed(last, *parts[:2]), *parts[2:]], -1)

    def forward(self, pieces: Tensor) -> Tensor:
        """(windows, length) to (windows, length, WIDTH). A target's query is its pieces' mean."""
        return self.head(self.states(pieces))

    def at_targets(self, pieces: Pieces, windows: Ints) -> tuple[Ints, Tensor]:
        """The targets in some windows of one length, and their mean `states`."""
        batch = pieces.batch(windows)
        rows, bounds = pieces.targets(batch)
        spans = Ragged(bounds[:, 1] - bounds[:, 0])
        places = np.divmod(spans.ranges(bounds[:, 0]), batch.pieces.shape[1] - 2)
        states = self.states(
            torch.from_numpy(batch.pieces), torch.from_numpy(np.add(places, [[0], [1]]))
        )
        return rows, embedding_bag(
            torch.arange(spans.total), states, torch.from_numpy(spans.starts)
        )

    def optimiser(self) -> torch.optim.Optimizer:
        layers = [*self.encoder.layers[FROZEN_LAYERS:], self.head][::-1]
        groups = [
            {"params": layer.parameters(), "lr": RATE * LAYER_DECAY ** (depth - 1)}
            for depth, layer in enumerate(layers)
        ]
        return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


Group = tuple[Lesson, Pieces, Ints]


def groups_of(lessons: Sequence[Lesson]) -> list[Group]:
    """One pass over the lessons, in random order. Name a lesson twice to see it twice."""
    random, groups = np.random.default_rng(0), []
    for lesson in lessons:
        pieces = Pieces(lesson.passages)
        windows = random.permutation(lesson.windows)
        groups += [(lesson, pieces, some) for some in pieces.groups(windows, GROUP_PIECES)]
    return [groups[index] for index in random.permutation(len(groups))]


@torch.no_grad()
def start_head(student: AccurateStudent, groups: Sequence[Group]) -> None:
    """By ridge regression, so that the first steps need not disturb the encoder."""
    states, queries = [], []
    for lesson, pieces, windows in groups:
        rows, some = student.at_targets(pieces, windows)
        states.append(some.numpy())
        queries.append(lesson.queries[rows])
    fitted = Ridge(300).fit(np.concatenate(states), np.concatenate(queries).astype(np.float32))
    student.head.weight.copy_(torch.from_numpy(fitted.coef_))
    student.head.bias.copy_(torch.from_numpy(fitted.intercept_))


def steps(
    student: AccurateStudent, syllabus: Syllabus, groups: Sequence[Group]
) -> list[Callable[[], Tensor]]:
    def group_loss(lesson: Lesson, pieces: Pieces, windows: Ints) -> Tensor:
        with half_precision():
            rows, states = student.at_targets(pieces, windows)
        queries, taught = student.head(states.float()), lesson.queries[rows]
        listed = Candidates.of(lesson.passages.entries[rows], syllabus.synsets)
        fits = listed.fits(queries, syllabus.vectors[listed.synsets])
        # Each query says far more than its few fits do (Romero et al. 2015).
        error = (queries - torch.from_numpy(taught)).square().mean(1).sum() / spread
        return (
            syllabus.loss(listed, fits, taught, lesson.passages.senses[rows]) + QUERY_ERROR * error
        )

    def step(first: Group, second: Group) -> Tensor:
        return (group_loss(*first) + group_loss(*second)) / GROUP_PIECES

    spread = float(groups[0][0].queries[:10_000].astype(np.float32).var(0).mean())
    return [partial(step, *pair) for pair in zip(groups[::2], groups[1::2])]
