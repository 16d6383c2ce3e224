"""The sources of the other languages' all-words models, as a stored model names them."""

from spacy import registry

from ..sources.coherence import Coherence
from ..sources.glosses import Glosses
from ..sources.listed_prior import ListedPrior


@registry.misc("ds_wsd.ListedPrior.v1")
def listed_prior(weight: float = 1.05) -> ListedPrior:
    return ListedPrior(1.0, weight)


@registry.misc("ds_wsd.Glosses.v1")
def glosses(sentence: float = 0.2, weight: float = 0.68) -> Glosses:
    return Glosses(sentence, weight)


@registry.misc("ds_wsd.Coherence.v1")
def coherence(strength: float = 5.5) -> Coherence:
    return Coherence(strength)
