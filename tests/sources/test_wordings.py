import pytest

from spacy_ds_wsd import train
from spacy_ds_wsd.sources import definitions
from spacy_ds_wsd.sources.wordings import reworded

MEANING = {"meaning": {"@misc": "ds_wsd.Definitions.v1", "vectors": "encoder"}}


@pytest.fixture
def wordings(monkeypatch, encoder):
    """The texts that training encodes for an inventory, with [targets], by sense id."""

    def of(inventory, base):
        found = {}

        def spy(told):
            contexts, rows = reworded(told)
            for row, span in zip(rows, map(contexts.tokens.span, contexts.starts, contexts.ends)):
                words = [token.text for token in span.doc]
                words[span.start : span.end] = [f"[{' '.join(words[span.start : span.end])}]"]
                found.setdefault(told.senses[row], []).append(" ".join(words))
            return contexts, rows

        monkeypatch.setattr(definitions, "reworded", spy)
        train(inventory=inventory, base=base, sources=MEANING)
        return found

    return of


def test_a_definition_is_reworded_and_an_example_is_not(wordings):
    senses = {"s1": {"definition": "a frankfurter"}, "s2": {"examples": ["That hot dog pants"]}}
    assert wordings({"hot dog": {"senses": senses}}, "blank:en") == {
        0: [
            "the frankfurter , or [hot dog] ,",
            "We use the frankfurter ( [hot dog] ) .",
            "[hot dog] , short for frankfurter ,",
            "the [frankfurter]",
        ],
        1: ["That [hot dog] pants"],
    }


def test_other_languages_get_no_english_words(wordings):
    found = wordings({"Bank": ["Geldinstitut", "Sitzmöbel"]}, "blank:de")
    assert found[0] == ["Geldinstitut , [Bank] ,", "[Bank] ( Geldinstitut )", "[Geldinstitut]"]


def test_a_definition_may_be_longer_than_the_encoder_reads(encoder):
    senses = {
        "s1": {"definition": "a cancer of plasma cells in the bone marrow " * 200},
        "s2": {"definition": "caching the results of function calls"},
    }
    nlp = train(inventory={"MM": {"senses": senses}}, sources=MEANING)
    assert nlp("Chemotherapy for MM shrank the bone tumours.")[2]._.sense == "s1"
    assert nlp("With MM the function's results are cached.")[1]._.sense == "s2"


def test_extra_spaces_do_not_move_an_examples_target(wordings):
    senses = {"s1": {"examples": ["That  brown  bat flies"]}, "s2": {"definition": "a club"}}
    (example,) = wordings({"bat": {"senses": senses}}, "blank:en")[0]
    assert example.split() == ["That", "brown", "[bat]", "flies"]
