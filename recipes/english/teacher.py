"""The teacher: a bi-encoder's head (Blevins and Zettlemoyer 2020) on frozen features.

A sense's fit is the dot product of its vector with the target's query. Its vector is made from
its gloss, its examples and its relatives. In training, the examples and counts come from other
folds than the targets, so the head learns how far to trust a sense seen once or never.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, embedding_bag, gelu

from spacy_ds_wsd.evidence.arrays import Arrays, Floats, Ints

from .features import KEPT, N_FOLDS, WIDTH, Examples, Register
from .losses import Candidates, hiding_loss
from .precision import half_precision
from .synsets import Synsets

BATCH, HIDDEN = 256, 512
# An epoch shows a sense about this often at most.
MAX_SIGHTINGS = 60
HIDING = 0.3
DROPOUT, WEIGHT_DECAY = 0.33, 0.1
# The vectors of single synsets overfit unless they learn slowly.
RATE, KIN_RATE = 1.5e-3, 0.0025

# In running text, what a synset's number of examples says must come from its vector.
_FREE = torch.tensor([[1, 1, 0, 0], [1, 1, 1, 1], [1, 1, 1, 1]])


class Teacher(nn.Module):
    def __init__(self, synsets: Synsets, glosses: Floats) -> None:
        super().__init__()
        self.synsets, self.glosses = synsets, torch.from_numpy(glosses)
        n_features = sum(KEPT.values())
        self.direct, self.inner = nn.Linear(n_features, WIDTH), nn.Linear(n_features, HIDDEN)
        self.outer = nn.Linear(HIDDEN, WIDTH)
        self.sense = nn.Linear(2 * WIDTH + 2 + glosses.shape[1], WIDTH)
        self.kin = nn.Embedding(synsets.kinship.shape[1], WIDTH, sparse=True)
        # How far each register follows each of `Examples.frequencies`.
        self.trust = nn.Parameter(torch.zeros(len(Register), 4))
        # It starts as the nearest centroid.
        with torch.no_grad():
            self.kin.weight.zero_()
            self.trust[Register.RUNNING, 0] = 0.6
            self.direct.weight[:, :WIDTH] += torch.eye(WIDTH)
            self.sense.weight[:, :WIDTH] += torch.eye(WIDTH)

    def queries(self, features: Tensor) -> Tensor:
        features = dropout(features.float(), DROPOUT, self.training)
        inner = dropout(gelu(self.inner(8 * features)), DROPOUT, self.training)
        return 3 * self.direct(features) + self.outer(inner) / 2

    def vectors(self, synsets: Ints, centroids: Tensor) -> Tensor:
        known = torch.cat([centroids[synsets].float(), self.glosses[synsets].float()], dim=1)
        kinship = self.synsets.kinship[synsets]
        rows, places = map(
            torch.from_numpy, np.unique(kinship.indices.astype(int), return_inverse=True)
        )
        offsets, weights = (
            torch.from_numpy(kinship.indptr[:-1]).long(),
            torch.from_numpy(kinship.data),
        )
        weights = dropout(weights, DROPOUT, self.training)
        kin = embedding_bag(places, self.kin(rows), offsets, mode="sum", per_sample_weights=weights)
        return 3 * self.sense(known) + kin

    def loss(
        self, examples: Examples, rows: Ints, centroids: Tensor, frequencies: Floats
    ) -> Tensor:
        frames, senses = self.synsets.frames, examples.senses[rows]
        listed = Candidates.of(frames.rows[senses], self.synsets)
        with half_precision():
            queries = self.queries(torch.from_numpy(examples.features[rows]))
            vectors = self.vectors(listed.synsets, centroids)
        fits = listed.fits(queries.float(), vectors)
        trust = (self.trust * _FREE)[listed.frames.spread(examples.registers[rows])]
        priors = (trust * torch.from_numpy(frequencies[listed.senses])).sum(1)
        slots = torch.from_numpy(frames.slots[senses])
        choosing = cross_entropy(listed.table(fits + priors), slots)
        return choosing + HIDING * hiding_loss(listed.table(fits), slots).mean()

    @torch.no_grad()
    def all_queries(self, features: Floats) -> Floats:
        self.eval()
        return (
            torch.cat([self.queries(some) for some in torch.from_numpy(features).split(4096)])
            .half()
            .numpy()
        )

    @torch.no_grad()
    def all_vectors(self, examples: Examples) -> Floats:
        self.eval()
        centroids = torch.from_numpy(examples.centroids(self.synsets, examples.folds >= 0))
        parts = np.array_split(np.arange(len(self.synsets)), 30)
        return torch.cat([self.vectors(part, centroids) for part in parts]).numpy()


def train(teacher: Teacher, examples: Examples, epochs: int, seed: int) -> Iterator[float]:
    """Yields each epoch's mean loss."""
    synsets, random = teacher.synsets, np.random.default_rng(seed)
    usable = examples.labelled & (synsets.sizes[synsets.frames.rows[examples.senses]] > 1)
    chances = usable * (MAX_SIGHTINGS / np.bincount(examples.senses)[examples.senses]) ** 0.7
    dense = [one for name, one in teacher.named_parameters() if name not in ("kin.weight", "trust")]
    groups = [{"params": dense}, {"params": [teacher.trust], "lr": 5e-3, "weight_decay": 0}]
    optimisers = (
        torch.optim.AdamW(groups, RATE, weight_decay=WEIGHT_DECAY, fused=True),
        torch.optim.Adagrad(teacher.kin.parameters(), KIN_RATE, initial_accumulator_value=1e-6),
    )
    steps = epochs * chances.clip(max=1)[examples.folds >= 0].sum() / BATCH
    schedule = torch.optim.lr_scheduler.LambdaLR(optimisers[0], lambda step: ramp(step / steps))
    others = [(examples.folds != fold) & (examples.folds >= 0) for fold in range(N_FOLDS)]
    known = [
        (
            torch.from_numpy(examples.centroids(synsets, one)).half(),
            examples.frequencies(synsets, one),
        )
        for one in others
    ]
    for _ in range(epochs):
        teacher.train()
        losses = []
        for fold, (centroids, frequencies) in enumerate(known):
            drawn = (examples.folds == fold) & (random.random(len(chances)) < chances)
            for rows in np.array_split(
                random.permutation(np.flatnonzero(drawn)), drawn.sum() // BATCH
            ):
                loss = teacher.loss(examples, rows, centroids, frequencies)
                loss.backward()
                for optimiser in optimisers:
                    optimiser.step()
                    optimiser.zero_grad()
                schedule.step()
                losses.append(loss.item())
        yield float(np.mean(losses))


def averaged(members: Sequence[Arrays]) -> Arrays:
    """One teacher whose fits are nearly the mean of the members'.

    Each has `vectors`, and queries under other names. Laid side by side, they give the sum of the
    fits exactly. Both are then projected on the main axes of the queries.
    """
    joined = {name: np.hstack([one[name] for one in members]) for name in members[0]}
    sample = np.vstack([joined[name][::10] for name in joined if name != "vectors"]).astype(float)
    axes = np.linalg.eigh(sample.T @ sample)[1][:, ::-1][:, :WIDTH]
    # Back into the first member's axes, where no dimension is much larger than another.
    left, _, right = np.linalg.svd(axes[:WIDTH].T)
    axes = (axes @ left @ right / np.sqrt(len(members))).astype(np.float32)
    return {name: (one.astype(np.float32) @ axes).astype(one.dtype) for name, one in joined.items()}


def ramp(progress: float) -> float:
    """The share of the learning rate: a short linear warm-up, then a linear decay."""
    return max(min(progress / 0.03 + 0.01, 1 - progress), 0.01)
