"""The trained students, as the arrays that the package's sources read."""

from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download

from spacy_ds_wsd.evidence.arrays import Arrays, Floats

from .assembling import quantised, word_table
from .fast import DILATIONS, WIDTH, FastStudent
from .pieces import TOKENIZER
from .static import StaticVectors
from .synsets import Synsets

# How far a query leans towards the word's other mentions.
MENTIONS = 0.3


def sense_arrays(synsets: Synsets, vectors: Floats, steps: float) -> Arrays:
    """A synset that no ambiguous word has is never compared with another, and needs fewer bits."""
    return {
        "rows": synsets.of_sense.astype(np.int32),
        "senses_bias": np.zeros(len(vectors), dtype=np.float32),
        "mentions": np.array([MENTIONS]),
        **quantised("senses", vectors, steps, np.where(synsets.ambiguous, 1, 3)),
    }


@torch.no_grad()
def convolution_arrays(student: FastStudent, static: StaticVectors, synsets: Synsets) -> Arrays:
    keys, rows = word_table(static.words)
    # The constant factors of `FastStudent.forward` go into the weights.
    shrink = torch.cat([torch.full((WIDTH,), 1 / 4), torch.ones(student.outer.in_features)])
    layers = student.target, student.sentence, student.topic
    weights = {
        "rarity": student.rarity[rows],
        "convolutions": torch.stack([one.weight.T for one in student.convolutions]).reshape(
            len(DILATIONS), 3, WIDTH, WIDTH
        ),
        "convolutions_bias": torch.stack([one.bias for one in student.convolutions]),
        "gate": student.gate.weight[0],
        "gate_bias": student.gate.bias,
        "target": student.target.weight.T * shrink,
        "sentence": student.sentence.weight.T * shrink,
        "topic": 4 * student.topic.weight.T * shrink,
        "bias": sum(layer.bias for layer in layers) * shrink,
        "outer": student.outer.weight.T / 4,
    }
    return {
        "keys": keys,
        **quantised("words", student.word_vectors(torch.from_numpy(rows)).numpy(), 4),
        **{name: weight.half().numpy() for name, weight in weights.items()},
        **sense_arrays(synsets, student.sense_vectors(torch.arange(len(synsets))).numpy(), 5),
    }


def transformer_arrays(graph: Path, synsets: Synsets, vectors: Floats) -> Arrays:
    return {
        "graph": np.fromfile(graph, np.uint8),
        "tokenizer": np.fromfile(hf_hub_download(TOKENIZER, "tokenizer.json"), np.uint8),
        **sense_arrays(synsets, vectors, 3),
    }
