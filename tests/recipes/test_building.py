import numpy as np
import pytest
import spacy

from recipes.english.frequency import expected_counts
from recipes.english.passages import LONGEST, WINDOW, packed
from spacy_ds_wsd.evidence.ragged import Ragged
from tests import tiny_wordnet


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd").trained = tiny_wordnet.build(tmp_path_factory.mktemp("wordnet"))
    return nlp


def test_an_assembled_model_follows_its_network_even_to_an_unseen_sense(tiny):
    assert tiny("the wild kite can fly .")[2]._.sense == "kite.n.01"
    assert tiny("the heavy kite can lift .")[2]._.sense == "kite.n.02"
    assert tiny("the tower cranes lift .")[1]._.sense == "tower_crane.n.01"
    flying = tiny("the wild crane can fly .")
    assert (flying[0]._.sense, flying[2]._.sense) == (None, "crane.n.02")


def bird(nlp, text):
    return nlp(text)[1]._.sense_probs["kite.n.01"]


def test_the_topic_counts_within_its_reach(tiny):
    alone = bird(tiny, "the kite .")
    assert bird(tiny, "the kite . it is wild .") > alone > bird(tiny, "the kite . it is heavy .")
    assert bird(tiny, "the kite . " + "so it is . " * 40 + "it is wild .") == pytest.approx(alone)


def test_another_mention_counts_from_further_away(tiny):
    start = "the kite . " + "so it is . " * 40
    assert bird(tiny, start + "a wild kite .") > bird(tiny, start + "a wild crane .") + 0.05


def test_building_is_reproducible(tiny, tmp_path):
    models = tiny_wordnet.build(tmp_path), tiny.get_pipe("ds_wsd").trained
    np.testing.assert_equal(*([one.finder.state(), one.ensemble.to_arrays()] for one in models))


def test_clear_contexts_overrule_the_prior_in_the_expected_counts():
    fits = np.tile([0.0, 8.0], 100)
    counts = expected_counts(Ragged([2, 1]), np.zeros(100, int), fits, np.log([0.9, 0.1, 1]))
    assert counts == pytest.approx([0, 100, 0], abs=0.1)


def test_windows_cover_a_text_and_keep_to_their_limits():
    windows = packed(["a", "b", "."] * 30 + ["c"] * 150)
    assert [0, *(end for _, end in windows)] == [*(start for start, _ in windows), 240]
    assert [end - start for start, end in windows] == [WINDOW - 1, 27, LONGEST, 50]
