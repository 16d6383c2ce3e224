"""What the all-words sources learn from."""

from dataclasses import dataclass

from spacy_ds_wsd.evidence.arrays import Bools
from spacy_ds_wsd.lexicon.wordnet import WordNetLexicon
from spacy_ds_wsd.sources.base import Training
from spacy_ds_wsd.views.contexts import Contexts


@dataclass(frozen=True, kw_only=True)
class WordNetTraining(Training):
    """glosses: one context per synset.

    n_running: how many of the documents are running text. The rest are WordNet's examples,
    which say nothing of how common a sense is.
    """

    lexicon: WordNetLexicon
    glosses: Contexts
    n_running: int

    def in_running_text(self, contexts: Contexts) -> Bools:
        return contexts.docs < self.n_running
