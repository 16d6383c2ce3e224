import pytest
import spacy


@pytest.fixture(scope="session")
def blank():
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    return nlp


@pytest.fixture(scope="session")
def tagged(small_english):
    nlp = spacy.load(small_english, exclude=["ner"])
    nlp.add_pipe("ds_wsd")
    return nlp


@pytest.fixture(params=["blank", "tagged"])
def english(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def accurate():
    pytest.importorskip("onnxruntime")
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd", config={"model": "accurate"})
    return nlp
