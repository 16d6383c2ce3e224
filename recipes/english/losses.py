"""Scores of each target's senses, and the losses on them that teacher and students share."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from spacy_ds_wsd.evidence.arrays import Ints
from spacy_ds_wsd.evidence.ragged import Ragged

from .synsets import Synsets

# The score of a cell that holds no sense.
EMPTY = -1e4


@dataclass(frozen=True)
class Candidates:
    """The senses of a batch of targets."""

    frames: Ragged
    senses: Ints  # laid out by `frames`
    synsets: Ints  # the distinct ones
    places: Ints  # each sense's place in `synsets`

    @classmethod
    def of(cls, entries: Ints, synsets: Synsets) -> "Candidates":
        frames, senses = synsets.frames.take(entries)
        return cls(frames, senses, *np.unique(synsets.of_sense[senses], return_inverse=True))

    def fits(self, queries: Tensor, vectors: Tensor) -> Tensor:
        """Flat dot products of (targets, width) queries and (distinct synsets, width) vectors."""
        rows, places = torch.from_numpy(self.frames.rows), torch.from_numpy(self.places)
        return (queries.index_select(0, rows) * vectors.index_select(0, places)).sum(1)

    def table(self, flat: Tensor) -> Tensor:
        """As (targets, most senses)."""
        table = torch.full((len(self.frames), self.frames.sizes.max()), EMPTY)
        cells = torch.from_numpy(self.frames.rows), torch.from_numpy(self.frames.slots)
        return table.index_put(cells, flat)


def hiding_loss(fits: Tensor, slots: Tensor) -> Tensor:
    """Makes a fit absolute: "none of these" scores 0, and must win once the right sense is hidden.

    fits: (targets, most senses). slots: (targets,) the right ones.
    """
    right = fits.gather(1, slots[:, None])[:, 0]
    others = fits.scatter(1, slots[:, None], EMPTY).logsumexp(1)
    return softplus(-right) + softplus(others)
