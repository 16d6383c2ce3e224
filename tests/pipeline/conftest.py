import pytest
import spacy


@pytest.fixture(scope="module")
def english():
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    return nlp
