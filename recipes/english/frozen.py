"""A frozen encoder's vector for each target and each window, kept on disk."""

from functools import cache, partial
from pathlib import Path

import numpy as np

from spacy_ds_wsd.evidence.arrays import Arrays, Floats, Ints
from spacy_ds_wsd.views.encoder import open_graph

from .passages import Passages
from .pieces import Pieces
from .work import kept

BATCH_PIECES = 512
# Each shard is a checkpoint, and holds the windows of this many words.
SHARD_WORDS = 40_000


def shards(passages: Passages) -> list[Ints]:
    reach = np.diff(passages.windows, axis=1)[:, 0].cumsum() // SHARD_WORDS
    return np.split(np.arange(len(reach)), np.flatnonzero(np.diff(reach)) + 1)


def in_shards(passages: Passages, first: int, last: int) -> Passages:
    return passages.with_windows(np.concatenate(shards(passages)[first:last]))


def encode(graph: Path, passages: Passages, folder: Path) -> tuple[Floats, Floats]:
    """The mean vector of each target, and of each window."""
    session, pieces = cache(partial(open_graph, graph)), cache(partial(Pieces, passages))

    def shard(windows: Ints) -> Arrays:
        targets, means = {}, {}
        for batch in map(pieces().batch, pieces().groups(windows, BATCH_PIECES)):
            states = session().run(None, {"input_ids": batch.pieces})[0]
            rows, bounds = pieces().targets(batch)
            flat = states[:, 1:-1].reshape(-1, states.shape[-1])
            targets |= {row: flat[start:end].mean(0) for row, (start, end) in zip(rows, bounds)}
            means |= dict(zip(batch.windows, states.mean(1)))
        return {"targets": _in_order(targets), "windows": _in_order(means)}

    parts = [
        kept(folder / f"{number:03}.npz", partial(shard, windows))
        for number, windows in enumerate(shards(passages))
    ]
    targets, windows = (
        np.concatenate([part[name] for part in parts]) for name in ("targets", "windows")
    )
    return targets, windows


def _in_order(vectors: dict[int, Floats]) -> Floats:
    return np.array([vectors[row] for row in sorted(vectors)], dtype=np.float16)
