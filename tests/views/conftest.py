import numpy as np
import pytest

from spacy_ds_wsd.lexicon.inventory import Inventory
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.tokens import Tokens


@pytest.fixture(scope="session")
def contexts_of():
    """Makes contexts in which every occurrence of a word is a target."""

    def make(docs, word="bank"):
        tokens = Tokens(docs)
        starts = np.array([p for p in range(len(tokens)) if tokens.token(p).lower_ == word], int)
        inventory = Inventory.from_senses({word: "ab"})
        return Contexts(tokens, starts, starts + 1, np.zeros_like(starts), inventory)

    return make
