"""The sources of the all-words models, as a stored model names them."""

from spacy import registry
from spacy.attrs import LOWER

from ..sources.wordnet.collocations import Likelihood
from ..sources.wordnet.convolutions import Convolutions
from ..sources.wordnet.encoded import GlossProjection, SynsetCentroids
from ..sources.wordnet.frequency import SenseFrequency
from ..sources.wordnet.patterns import SensePatterns
from ..sources.wordnet.rank import SenseRank
from ..sources.wordnet.topic import GlossTopic
from ..sources.wordnet.transformer import Transformer
from ..views.local import Patterns


@registry.misc("ds_wsd.SenseFrequency.v1")
def sense_frequency(weight: float = 0.4) -> SenseFrequency:
    return SenseFrequency(weight)


@registry.misc("ds_wsd.Convolutions.v1")
def convolutions(weight: float = 0.6) -> Convolutions:
    return Convolutions(weight)


@registry.misc("ds_wsd.Transformer.v1")
def transformer(weight: float = 0.8) -> Transformer:
    return Transformer(weight)


@registry.misc("ds_wsd.LemmaCollocations.v1")
def lemma_collocations(smoothing: float = 10.0, weight: float = 0.2) -> Likelihood:
    return Likelihood(Patterns(LOWER, ((-2,), (-1,), (0,), (1,), (2,), (1, 2))), smoothing, weight)


# The rest are in all-words pipelines that were built with version 0.1.0.


@registry.misc("ds_wsd.SenseRank.v1")
def sense_rank(weight: float = 0.7) -> SenseRank:
    return SenseRank(weight)


@registry.misc("ds_wsd.GlossTopic.v1")
def gloss_topic(width: int = 128, weight: float = 0.9) -> GlossTopic:
    return GlossTopic(width, weight)


@registry.misc("ds_wsd.SensePatterns.v1")
def sense_patterns(width: int = 32, weight: float = 0.5) -> SensePatterns:
    return SensePatterns(width, weight)


@registry.misc("ds_wsd.SynsetCentroids.v1")
def synset_centroids(weight: float = 0.5) -> SynsetCentroids:
    return SynsetCentroids(weight)


@registry.misc("ds_wsd.GlossProjection.v1")
def gloss_projection(weight: float = 0.3) -> GlossProjection:
    return GlossProjection(weight)
