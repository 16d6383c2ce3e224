"""An encoder's vectors of many short texts, kept on disk so that none is encoded twice."""

import hashlib
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..evidence.arrays import Floats, Ints
from ..files import atomic_file
from ..learn.linear import unit
from ..progress import track
from .encoder import OnnxEncoder, default_threads

MAX_PIECES, MAX_CHARS = 40, 400
# Passages to a file. An interrupted run loses no more than this many for each thread.
SHARD = 1000


class Passage(NamedTuple):
    """A text, and the characters of the words that it is about."""

    text: str
    start: int
    end: int


def encode_passages(encoder: OnnxEncoder, passages: Sequence[Passage], cache: Path) -> Floats:
    """Unit vectors of shape (passages, 2, width): of those words, and of the whole text."""
    folder = cache / hashlib.sha256(f"{encoder.fingerprint}/{MAX_PIECES}".encode()).hexdigest()[:16]
    keys = list(map(_key, passages))
    wanted = dict(zip(keys, passages))
    stored: dict[int, Ints] = {}
    for path in sorted(folder.glob("[!.]*.safetensors")):
        stored |= {key: vectors for key, vectors in _read(path).items() if key in wanted}
    # Texts of one length fill a batch.
    missing = sorted(wanted.keys() - stored.keys(), key=lambda key: (len(wanted[key].text), key))
    n_shards = -(-len(missing) // SHARD)
    starts = np.random.default_rng(0).permutation(n_shards) * SHARD  # for a steady progress bar
    shards = [[wanted[key] for key in missing[at : at + SHARD]] for at in starts]
    # A batch for each core is quicker than all the cores on each batch.
    encode = partial(_encode_shard, replace(encoder, threads=1), folder)
    pool = ThreadPoolExecutor(encoder.threads or default_threads() or _cores())
    try:
        for shard in track(pool.map(encode, shards), "Encoding definitions", n_shards):
            stored |= shard
    finally:
        pool.shutdown(cancel_futures=True)
    result = np.empty((len(keys), 2, encoder.network.width), dtype=np.float32)
    for at in range(0, len(keys), SHARD):
        block = [stored[key] for key in keys[at : at + SHARD]]
        result[at : at + SHARD] = unit(np.array(block, dtype=np.float32))
    return result


def _encode_shard(encoder: OnnxEncoder, folder: Path, shard: list[Passage]) -> dict[int, Ints]:
    split = encoder.network.split
    sequences = [np.array(split(one.text[:MAX_CHARS])[:MAX_PIECES]) for one in shard]
    vectors = np.zeros((len(shard), 2, encoder.network.width), dtype=np.float32)
    for index, states in encoder.encode(sequences):
        text, start, end = shard[index]
        first, last = (len(split(text[: min(at, MAX_CHARS)].rstrip())) for at in (start, end))
        words = states[first:last]
        vectors[index] = (words if len(words) else states).mean(axis=0), states.mean(axis=0)
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    rounded, keys = np.rint(127 * vectors / largest).astype(np.int8), list(map(_key, shard))
    with atomic_file(folder / f"{keys[0]:016x}.safetensors") as draft:
        save_file({"keys": np.array(keys, dtype=np.uint64), "vectors": rounded}, draft)
    return dict(zip(keys, rounded))


def _read(path: Path) -> dict[int, Ints]:
    try:
        shard = load_file(path)
        return dict(zip(shard["keys"].tolist(), shard["vectors"]))
    except (SafetensorError, KeyError):
        return {}  # its passages are encoded again


def _key(passage: Passage) -> int:
    text = f"{passage.start} {passage.end} {passage.text}".encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), "big")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
