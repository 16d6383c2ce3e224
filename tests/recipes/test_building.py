import pytest
import spacy

from spacy_ds_wsd.model.storage import to_files
from tests import tiny_wordnet


@pytest.fixture
def build(tmp_path, tiny_encoder):
    from spacy_ds_wsd.views.encoder import OnnxEncoder
    from tests.tiny_encoder import write_encoder

    (folder := tmp_path / "encoder").mkdir()
    write_encoder(folder, [*tiny_wordnet.TEXTS, *(one[-1] for one in tiny_wordnet.SYNSETS)])
    return lambda: tiny_wordnet.build(tmp_path, OnnxEncoder(str(folder)))


def test_a_built_model_learns_its_corpus_and_knows_unseen_senses_by_their_glosses(build):
    nlp = spacy.blank("en")
    wsd = nlp.add_pipe("ds_wsd")
    wsd.trained = build()
    assert nlp("the wild kite can fly .")[2]._.sense == "kite.n.01"
    assert nlp("the heavy kite can lift .")[2]._.sense == "kite.n.02"
    assert nlp("the tower cranes lift .")[1]._.sense == "tower_crane.n.01"
    flying, lifting = nlp("the wild crane can fly ."), nlp("the heavy crane can lift .")
    assert flying[2]._.sense_probs["crane.n.02"] > 2 * lifting[2]._.sense_probs["crane.n.02"]
    assert flying[0]._.sense is None


def test_building_is_reproducible(build):
    assert to_files(build()) == to_files(build())
