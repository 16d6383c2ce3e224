import json
import pickle

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ds_wsd import ConfigError
from spacy_ds_wsd.views import encoder

TEXT = "The fisherman tied a new hook to his line."


def sources(nlp):
    return [one.name for one in nlp.get_pipe("ds_wsd").explain(nlp(TEXT)[8]).sources]


def test_the_setting_chooses_the_model(blank, accurate):
    assert sources(blank) == ["frequency", "collocations", "convolutions"]
    assert sources(accurate) == ["frequency", "collocations", "convolutions", "transformer"]


def test_another_name_is_refused():
    with pytest.raises(ConfigError, match="'fast' or 'accurate', not 'best'"):
        spacy.blank("en").add_pipe("ds_wsd", config={"model": "best"})


def test_a_missing_extra_is_named_before_any_tagging(monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    with pytest.raises(ConfigError, match=r"spacy-ds-wsd\[encoder\]"):
        spacy.blank("en").add_pipe("ds_wsd", config={"model": "accurate"})


def test_the_choice_survives_saving_pickling_and_processes(accurate, tmp_path):
    accurate.to_disk(tmp_path)
    expected = accurate(TEXT)[8]._.sense_probs
    docs = [spacy.load(tmp_path)(TEXT), pickle.loads(pickle.dumps(accurate))(TEXT)]
    for doc in (*docs, *accurate.pipe([TEXT, TEXT], n_process=2)):
        assert doc[8]._.sense_probs == pytest.approx(expected, abs=1e-4)


def test_commands_take_the_name_unless_a_folder_has_it(
    cli, accurate, sample_model, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text(TEXT)
    spans = json.loads(cli("tag", "in.txt", "--model", "accurate", "--format", "jsonl").out)[
        "spans"
    ]
    assert spans[-1]["bpa"] == pytest.approx(accurate(TEXT)[8]._.sense_bpa, abs=1e-3)
    assert "transformer" in cli("explain", TEXT, "--model", "accurate").out
    (tmp_path / "accurate").symlink_to(sample_model)
    assert not json.loads(cli("tag", "in.txt", "--model", "accurate", "--format", "jsonl").out)[
        "spans"
    ]


def test_it_covers_what_a_users_model_leaves(sample_model, accurate):
    config = {"components.ds_wsd.wordnet": True, "components.ds_wsd.model": "accurate"}
    assert "transformer" in sources(spacy.load(sample_model, config=config))


def test_a_cascade_spares_the_transformer_where_the_fast_model_is_sure(accurate, monkeypatch):
    nlp = spacy.blank("en")
    (model,) = nlp.add_pipe("ds_wsd", config={"model": "accurate", "cascade": 0.5}).models
    monkeypatch.setitem(vars(model.ensemble.predictors[-1]), "queries", None)
    assert nlp("a giraffe")[1]._.sense == "giraffe.n.01"


WORDS = ["bank", "turn", "it", "off", ".", "\n", "Lee", "PLANT", "\u200b", "a1" * 40, "dog " * 70]


@settings(max_examples=15, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(), max_size=3))
def test_any_text_gets_the_same_masses_in_any_batch(accurate, texts):
    for text, doc in zip(texts, accurate.pipe(texts)):
        for token, alone in zip(doc, accurate(text)):
            assert token._.sense_bpa == pytest.approx(alone._.sense_bpa, abs=1e-4)


def test_a_window_of_very_long_words_fits_the_network(accurate):
    assert accurate("zq7xj9kw3vq5zx " * 99 + "giraffe")[-1]._.sense == "giraffe.n.01"


def test_explaining_one_word_of_a_long_text_agrees_with_tagging_it(accurate):
    doc = accurate("The bank lent money. Reeds hid the muddy bank of a river. " * 100)
    for token in doc[1], doc[1023], doc[-5]:
        told = accurate.get_pipe("ds_wsd").explain(token)
        assert told.bpa == pytest.approx(token._.sense_bpa or {}, abs=1e-4)
