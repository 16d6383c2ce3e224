"""spaCy's own commands, and the set-ups in which they would fail silently."""

import json
import shutil
import subprocess
import sys
import warnings

import pytest
import spacy
from spacy.cli.assemble import assemble_cli
from spacy.cli.evaluate import evaluate
from spacy.cli.package import package
from spacy.cli.train import train as spacy_train
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.util import load_config

from spacy_ds_wsd import ConfigError, DataError, WsdWarning, named_config, train
from spacy_ds_wsd.loading import component_settings, component_settings_of, new_pipeline

TEXT = "She lost interest in chess."


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, gold_docs):
    folder = tmp_path_factory.mktemp("corpus")
    docs = list(gold_docs(spacy.blank("en")))
    DocBin(docs=docs).to_disk(folder / "train.spacy")
    DocBin(docs=docs[:20]).to_disk(folder / "dev.spacy")
    return {f"paths.{part}": str(folder / f"{part}.spacy") for part in ("train", "dev")}


@pytest.fixture(scope="module")
def trained(root, corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    spacy_train(root / "configs" / "default.cfg", folder, overrides=corpus)
    return folder / "model-best"


def examples_of(nlp, docs):
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def stored(nlp):
    return nlp.get_pipe("ds_wsd").to_bytes()


@pytest.mark.parametrize("name", ["paper", "default", "encoder", "with-tagger"])
def test_each_config_file_matches_its_name(root, name):
    from_file = component_settings(root / "configs" / f"{name}.cfg")
    named = component_settings_of(new_pipeline("blank:en", name.replace("with-tagger", "default")))
    if name == "encoder":
        block = spacy.registry.resolve({"encoder": from_file["encoder"]})
        assert block["encoder"] == type(block["encoder"])()
        named["encoder"] = from_file["encoder"]
    assert from_file == named


@pytest.mark.parametrize("name", ["paper", "default", "encoder"])
def test_each_config_file_is_filled(root, name):
    config = load_config(root / "configs" / f"{name}.cfg")
    filled = spacy.util.load_model_from_config(config, auto_fill=True).config
    for section in ("nlp", "training", "initialize"):
        assert set(filled[section]) == set(config[section])


def test_three_ways_of_training_give_one_model(trained, sample_model, gold_docs):
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    nlp.initialize(lambda: examples_of(nlp, gold_docs(nlp)))
    assert stored(nlp) == stored(spacy.load(trained)) == stored(spacy.load(sample_model))


def test_the_paper_and_encoder_configs_train(root, corpus, tiny_encoder, tmp_path):
    encoder = {"components.ds_wsd.encoder.name": str(tiny_encoder().folder)}
    for name, overrides in {"paper": corpus, "encoder": corpus | encoder}.items():
        spacy_train(root / "configs" / f"{name}.cfg", tmp_path / name, overrides=overrides)
        nlp = spacy.load(tmp_path / name / "model-best")
        assert nlp.meta["performance"]["sense_acc"] == 1
        sources = [report.name for report in nlp.get_pipe("ds_wsd").explain(nlp(TEXT)[2]).sources]
        assert ("encoder" in sources, len(sources) == 5) == (name == "encoder", name == "paper")


def test_evaluate_prints_and_saves_the_scores(trained, corpus, tmp_path, capsys):
    evaluate(
        str(trained), corpus["paths.dev"], tmp_path / "s.json", silent=False, spans_key="senses"
    )
    assert json.loads((tmp_path / "s.json").read_text())["sense_acc"] == 1
    assert "SPAN F   100.00" in capsys.readouterr().out


def test_a_packaged_pipeline_loads_with_no_import(trained, tmp_path):
    package(trained, tmp_path, name="senses", version="1.0.0", create_sdist=False)
    folder = tmp_path / "en_senses-1.0.0"
    assert any(
        "spacy-ds-wsd" in r.replace("_", "-")
        for r in spacy.util.load_meta(folder / "meta.json")["requirements"]
    )
    shutil.copy(folder / "meta.json", folder / "en_senses")  # as its setup.py does
    script = f"import en_senses; print(en_senses.load()({TEXT!r})[2]._.sense)"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert done.stdout.split() == ["attention"], done.stderr


def test_frozen_taggers_run_in_training_and_take_no_score(root, corpus, small_english, tmp_path):
    spacy_train(root / "configs" / "with-tagger.cfg", tmp_path, overrides=corpus)
    nlp = spacy.load(tmp_path / "model-best")
    weights = nlp.config["training"]["score_weights"]
    assert {name: weight for name, weight in weights.items() if weight} == {"sense_acc": 1}
    assert stored(nlp) == stored(train(root / "assets" / "sample.jsonl", base=small_english))
    reports = nlp.get_pipe("ds_wsd").explain(nlp(TEXT)[2]).sources
    assert all(report.masses["*"] < 1 for report in reports)


def test_a_tagger_without_its_tok2vec_is_refused(small_english, gold_docs):
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger", source=spacy.load(small_english))
    wsd = nlp.add_pipe("ds_wsd")
    with pytest.raises(ConfigError, match="together with its tok2vec"):
        wsd.initialize(lambda: examples_of(nlp, gold_docs(nlp)), nlp=nlp)


def test_an_untrained_tagger_is_refused(gold_docs):
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger")
    nlp.add_pipe("ds_wsd")
    docs = list(gold_docs(nlp))
    for doc in docs:
        for token in doc:
            token.tag_ = "AB"[token.i % 2]
    with pytest.raises(ConfigError, match="freeze"):
        nlp.initialize(lambda: examples_of(nlp, docs))


def test_earlier_components_run_on_a_copy(gold_docs):
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "bank"}]], {"TAG": "NN"})
    wsd = nlp.add_pipe("ds_wsd")
    examples = examples_of(nlp, gold_docs(nlp))
    with nlp.select_pipes(disable="attribute_ruler"):
        nlp.initialize(lambda: examples)
    assert wsd.trained.meta["tagged"]
    assert not any(example.predicted.has_annotation("TAG") for example in examples)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("training.max_epochs", -1),
        ("corpora.train.gold_preproc", True),
        ("corpora.train.max_length", 5),
    ],
)
def test_settings_that_lose_labels_are_refused(root, corpus, setting, value):
    with pytest.raises(ConfigError, match=setting.split(".")[-1]):
        spacy_train(root / "configs" / "default.cfg", overrides=corpus | {setting: value})


def test_training_that_would_never_stop_is_refused(root, corpus):
    with pytest.raises(ConfigError, match="max_steps = 1"):
        config = load_config(root / "configs" / "default.cfg", corpus | {"training.max_steps": 0})
        spacy.training.initialize.init_nlp(config)


def test_initialising_without_data_leaves_the_model_as_it_is(sample_model):
    nlp = spacy.load(sample_model)
    before = stored(nlp)
    nlp.initialize()
    assert stored(nlp) == before


def test_assembling_gives_an_untrained_component(root, tmp_path):
    class NoArguments:
        args = ()

    assemble_cli(NoArguments, root / "configs" / "default.cfg", tmp_path, None, False)
    assert spacy.load(tmp_path).get_pipe("ds_wsd").trained is None


def test_a_sourced_component_says_that_it_is_not_refitted(root, corpus, trained, tmp_path):
    config = load_config(root / "configs" / "default.cfg")
    config["components"]["ds_wsd"] = {"source": str(trained)}
    config.to_disk(tmp_path / "sourced.cfg")
    with pytest.warns(WsdWarning, match='use factory = "ds_wsd"'):
        spacy_train(tmp_path / "sourced.cfg", overrides=corpus)


def test_unlabelled_examples_are_an_error():
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd", config={"spans_key": "gold"})
    with pytest.raises(DataError, match=r"doc.spans\['gold'\]"):
        nlp.initialize(lambda: examples_of(nlp, [nlp.make_doc("the bank")]))


def test_spans_inside_a_token_and_second_senses_are_kept():
    nlp = spacy.blank("en")
    wsd = nlp.add_pipe("ds_wsd")
    gold = Doc(nlp.vocab, ["a", "river", "bank"], [True, False, False])
    gold.spans["senses"] = [Span(gold, 2, 3, "shore"), Span(gold, 2, 3, "slope")]
    with pytest.warns(WsdWarning, match="inside a token"):
        nlp.initialize(lambda: examples_of(nlp, [gold]))
    assert wsd.labels == ("shore", "slope")
    # Either of a target's senses is a right answer.
    for sense in wsd.labels:
        answered = Doc(nlp.vocab, ["a", "river", "bank"], [True, False, False])
        answered[2]._.sense = sense
        assert wsd.score([Example(answered, gold)])["sense_acc"] == 1


def test_gold_labels_on_the_input_do_not_leak(sample_model):
    nlp = spacy.load(sample_model)
    gold = nlp.make_doc("An unknown word by the river bank")
    gold.spans["senses"] = [Span(gold, 2, 3, "unit"), Span(gold, 6, 7, "river")]
    gold[2]._.sense = "unit"
    scores = nlp.evaluate([Example(gold, gold)])
    assert (scores["sense_acc"], scores["spans_senses_p"]) == (0.5, 1)


def test_a_named_config_adds_the_pipe():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        wsd = spacy.blank("en").add_pipe("ds_wsd", config=named_config("paper"))
    assert (type(wsd.combiner).__name__, wsd.settings.folds) == ("Dempster", 10)
