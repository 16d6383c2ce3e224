"""Fitting an all-words model, with the same steps as a user's own."""

from collections.abc import Mapping

import numpy as np

import spacy_ds_wsd.pipeline.registered_wordnet  # noqa: F401
from spacy_ds_wsd.config.blocks import describe_encoder, filled, resolve
from spacy_ds_wsd.config.presets import Block, block
from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.evidence.arrays import Bools
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.wordnet import WordNetLexicon
from spacy_ds_wsd.model.model import Model
from spacy_ds_wsd.training.fitting import NEVER_HELD_OUT, fit_ensemble
from spacy_ds_wsd.views.contexts import Encoder

from .collocations import FitLikelihood
from .encoded import FitGlossProjection, FitSynsetCentroids
from .finder import fit_finder
from .patterns import FitSensePatterns
from .rank import FitSenseRank
from .semcor import read_semcor
from .texts import gather_training
from .topic import FitGlossTopic
from .training_set import WordNetTraining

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
# Each source of the package, and its subclass that can be fitted.
FITTERS = {
    one.__base__: one
    for one in (
        FitSenseRank,
        FitLikelihood,
        FitGlossTopic,
        FitSensePatterns,
        FitSynsetCentroids,
        FitGlossProjection,
    )
}
# Every fifth fully tagged document is held out, and this many of its targets are judged.
HELD_OUT_STEP, JUDGED = 5, 12_000


def read_training(encoder: Encoder | None = None) -> tuple[WordNetTraining, Bools]:
    """The training data, and for each of its documents whether it is fully tagged."""
    lexicon = WordNetLexicon(WordNet(open_corpus(fetch_corpus("wordnet"))))
    semcor = list(read_semcor(open_corpus(fetch_corpus("semcor"))))
    training = gather_training(lexicon, semcor, encoder)
    fully_tagged = np.zeros(len(training.contexts.tokens.docs), dtype=bool)
    fully_tagged[: len(semcor)] = [not str(one.group).startswith("brownv") for one in semcor]
    return training, fully_tagged


def build_model(
    training: WordNetTraining, fully_tagged: Bools, blocks: Mapping[str, Block]
) -> Model:
    contexts = training.contexts
    sources = {name: FITTERS[type(one)](**vars(one)) for name, one in resolve(blocks).items()}
    held = np.isin(contexts.docs, np.flatnonzero(fully_tagged)[::HELD_OUT_STEP])
    chosen = np.random.default_rng(0).permutation(
        np.flatnonzero(held & (contexts.frames.sizes > 1))
    )
    judged = np.isin(np.arange(len(contexts)), chosen[:JUDGED])
    ensemble = fit_ensemble(sources, training, np.where(held, 0, NEVER_HELD_OUT), judged)
    meta = {"names": list(blocks), "sources": filled(blocks)}
    if contexts.encoder is not None:
        meta["encoder"] = describe_encoder(contexts.encoder)
    return Model(fit_finder(training, fully_tagged), ensemble, contexts.encoder, meta)
