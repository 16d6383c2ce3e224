"""The sources of the all-words models, as a stored model names them."""

from spacy import registry
from spacy.attrs import LOWER

from ..sources.coherence import Coherence
from ..sources.glosses import Glosses
from ..sources.naive_bayes import NaiveBayes
from ..sources.prior import Prior
from ..sources.wordnet.convolutions import Convolutions
from ..sources.wordnet.frequency import SenseFrequency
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
def lemma_collocations(smoothing: float = 10.0, weight: float = 0.2) -> NaiveBayes:
    return NaiveBayes(Patterns(LOWER, ((-2,), (-1,), (0,), (1,), (2,), (1, 2))), smoothing, weight)


@registry.misc("ds_wsd.ListedPrior.v1")
def listed_prior(weight: float = 1.05) -> Prior:
    """In a patchy lexicon, a lemma whose senses are all rare may well lack one."""
    return Prior(1.0, weight, comparable=True)


@registry.misc("ds_wsd.Glosses.v1")
def glosses(sentence: float = 0.2, weight: float = 0.68) -> Glosses:
    return Glosses(sentence, weight)


@registry.misc("ds_wsd.Coherence.v1")
def coherence(strength: float = 5.5) -> Coherence:
    return Coherence(strength)
