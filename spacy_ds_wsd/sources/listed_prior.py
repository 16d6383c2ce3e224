"""The prior of a patchy lexicon, where a lemma whose senses are all rare may well lack one."""

from dataclasses import dataclass

from ..evidence.arrays import Arrays
from ..evidence.masses import Masses
from ..views.contexts import Contexts
from .base import SupportedMasses
from .prior import Prior, PriorPredictor


@dataclass(frozen=True)
class ListedPriorPredictor(PriorPredictor):
    def __call__(self, contexts: Contexts) -> Masses:
        support = self.scores[contexts.senses].astype(float)
        return SupportedMasses.of(super().__call__(contexts), support)


@dataclass(frozen=True)
class ListedPrior(Prior):
    """The lexicon's shares must be on one scale for all lemmas."""

    gives_fit = True

    def load(self, arrays: Arrays) -> ListedPriorPredictor:
        return ListedPriorPredictor(arrays["scores"])
