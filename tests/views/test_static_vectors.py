import hashlib

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd.lexicon.inventory import Inventory
from spacy_ds_wsd.views import static_vectors
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.static_vectors import FAR, NEAR, StaticVectors, vocabulary
from spacy_ds_wsd.views.tokens import Tokens
from spacy_ds_wsd.views.word_pieces import pieces_of, plain_words

NLP = spacy.blank("en")
WORDS = st.sampled_from(["river", "the", "Kubernetes", "naïve", ",", "😀", "x" * 50])


@given(st.lists(st.lists(WORDS, min_size=1, max_size=60), min_size=1, max_size=3))
def test_windows_are_the_sums_of_their_words(texts):
    tokens = Tokens([NLP(" ".join(words)) for words in texts])
    starts = np.arange(len(tokens))
    contexts = Contexts(tokens, starts, starts + 1, 0 * starts, Inventory.from_senses({}))
    each = vocabulary().of_tokens(tokens, starts)
    for at, sums in enumerate(StaticVectors()(contexts)):
        others = (tokens.by_doc.rows == tokens.by_doc.rows[at]) & (starts != at)
        for reach, total in zip((NEAR, FAR), sums):
            assert (total == each[others & (abs(starts - at) <= reach)].sum(axis=0)).all()


@pytest.mark.parametrize("text", ["Memoization of naïve eigenvalues", "SARS2 tokenizers"])
def test_pieces_are_those_of_berts_tokenizer(encoder, text):
    import json

    ids = json.loads(encoder.paths(download=False)[1].read_text("utf-8"))["model"]["vocab"]
    assert [
        row for word in plain_words(text) for row in pieces_of(word, ids)
    ] == encoder.network.split(text)


def test_the_vectors_that_stored_models_name_never_change():
    content = static_vectors.WORDS.read_bytes() + static_vectors.ARRAYS.read_bytes()
    assert hashlib.sha256(content).hexdigest()[:16] == "7713d524f0484469"
