"""Fitting an all-words model, with the same steps as a user's own."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..config.blocks import describe_encoder, filled, resolve
from ..config.presets import Block, block
from ..corpora.nltk_data import fetch_corpus, open_corpus
from ..corpora.semcor import read_semcor
from ..evidence.arrays import Bools
from ..lexicon.database import WordNet
from ..lexicon.entries import Entries
from ..lexicon.forms import Forms
from ..model.ensemble import Ensemble
from ..model.model import Model
from ..sources.base import Training
from ..training.fitting import hold_out
from ..views.contexts import Encoder
from .finder import fit_finder
from .texts import gather_training

SOURCES = {
    "rank": block("SenseRank"),
    "collocations": block("LemmaCollocations"),
    "gloss_topic": block("GlossTopic"),
    "patterns": block("SensePatterns"),
}
ENCODER_SOURCES = {
    **SOURCES,
    "synset_centroids": block("SynsetCentroids"),
    "gloss_projection": block("GlossProjection"),
}
# Every fifth fully tagged document is held out, and this many of its targets are judged.
HELD_OUT_STEP, JUDGED = 5, 12_000


def read_training(encoder: Encoder | None = None) -> tuple[Training, Bools]:
    """The training data, and for each of its documents whether it is fully tagged."""
    entries = Entries(WordNet(open_corpus(fetch_corpus("wordnet"))))
    semcor = list(read_semcor(open_corpus(fetch_corpus("semcor"))))
    training = gather_training(entries, Forms(entries), semcor, encoder)
    fully_tagged = np.zeros(len(training.contexts.tokens.docs), dtype=bool)
    fully_tagged[: len(semcor)] = [not str(one.group).startswith("brownv") for one in semcor]
    return training, fully_tagged


def build_model(training: Training, fully_tagged: Bools, blocks: Mapping[str, Block]) -> Model:
    contexts, sources = training.contexts, resolve(blocks)
    held = np.isin(contexts.docs, np.flatnonzero(fully_tagged)[::HELD_OUT_STEP])
    judged = np.flatnonzero(held & (contexts.frames.sizes > 1))
    judged = np.sort(np.random.default_rng(0).permutation(judged)[:JUDGED])
    rows = np.concatenate([np.flatnonzero(~held), judged])
    held_out = hold_out(sources, training.take(rows), np.where(held[rows], 0, -1))
    # A sense with no example still has its rank and its gloss.
    held_out = replace(held_out, answerable=np.ones(len(held_out), dtype=bool))
    fitted = {name: source.fit(training) for name, source in sources.items()}
    first_senses = np.zeros(len(contexts.inventory.lemmas))
    ensemble = Ensemble.assemble(contexts.inventory, sources, fitted, held_out, first_senses)
    meta = {"names": list(blocks), "sources": filled(blocks)}
    if contexts.encoder is not None:
        meta["encoder"] = describe_encoder(contexts.encoder)
    return Model(fit_finder(training, fully_tagged), ensemble, contexts.encoder, meta)
