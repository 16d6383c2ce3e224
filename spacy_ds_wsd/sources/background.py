"""What the all-words sources learn from besides the labels."""

from dataclasses import dataclass

from ..evidence.arrays import Bools
from ..lexicon.entries import Entries
from ..lexicon.forms import Forms
from ..views.contexts import Contexts


@dataclass(frozen=True)
class Background:
    """glosses: one context per synset.

    n_running: how many of the training's documents are running text. The rest are WordNet's
    examples, which say nothing of how common a sense is.
    """

    entries: Entries
    forms: Forms
    glosses: Contexts
    n_running: int

    def in_running_text(self, contexts: Contexts) -> Bools:
        return contexts.docs < self.n_running
