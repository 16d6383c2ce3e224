"""The sources of the other languages' all-words models, as a stored model names them."""

from spacy import registry

from ..sources.coherence import Coherence
from ..sources.glosses import Glosses


@registry.misc("ds_wsd.Glosses.v1")
def glosses(sentence: float = 0.3, weight: float = 0.63) -> Glosses:
    return Glosses(sentence, weight)


@registry.misc("ds_wsd.Coherence.v1")
def coherence(strength: float = 4.5) -> Coherence:
    return Coherence(strength)
