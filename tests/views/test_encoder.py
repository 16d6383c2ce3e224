import json
import pickle
import shutil
import sys

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_ds_wsd import ConfigError, ModelError, train
from spacy_ds_wsd.views import encoder as module
from spacy_ds_wsd.views.encoder import OnnxEncoder

NLP = spacy.blank("en")
TEXT = "Ducks nested on the muddy bank of the river."
words = st.sampled_from(["bank", "river", ".", "the", "\n", "bankxxxxxxxxxxxx", "\u200b"])


@pytest.fixture(scope="module")
def tiny(tiny_encoder):
    return tiny_encoder()


@pytest.fixture(scope="module")
def model(root, tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoded")
    train(root / "assets" / "sample.jsonl", config="encoder", encoder=tiny.block).to_disk(folder)
    return folder


@pytest.fixture
def batches(monkeypatch):
    """The shape of every batch that reaches a network."""
    shapes, run = [], module._Network.run

    def counted(self, ids):
        shapes.append(ids.shape)
        return run(self, ids)

    monkeypatch.setattr(module._Network, "run", counted)
    return shapes


def test_vectors_are_the_means_over_the_target_and_its_sentence(tiny, contexts_of):
    def mean(text):
        return np.mean([tiny.rows[piece] for piece in text.split()], axis=0)

    contexts = contexts_of([NLP("The river. The \n Bankx loan")], "bankx")
    ((target, sentence),) = OnnxEncoder(str(tiny.folder))(contexts)
    window = mean("[CLS] the river . the bank ##x loan [SEP]")
    assert target == pytest.approx(mean("bank ##x") + window, abs=1e-5)
    assert sentence == pytest.approx(mean("the bank ##x loan") + window, abs=1e-5)


@given(st.lists(st.lists(words, max_size=60), min_size=1, max_size=3))
def test_a_vector_depends_on_its_own_document_alone(tiny, contexts_of, texts):
    encoder = OnnxEncoder(str(tiny.folder), window=8, max_pieces=12, threads=1)
    docs = [Doc(NLP.vocab, text) for text in texts]
    contexts = contexts_of(docs)
    together = encoder(contexts)
    assert together.any(axis=2).all()
    apart = np.concatenate([encoder(contexts_of([doc])) for doc in docs])
    assert apart == pytest.approx(together, abs=1e-5)
    assert encoder(contexts.part(np.arange(len(contexts))[-1:])) == pytest.approx(together[-1:])


@pytest.mark.parametrize("stop", [" ", " . "])
def test_a_long_document_is_encoded_once_and_within_the_limit(tiny, contexts_of, batches, stop):
    encoder, doc = OnnxEncoder(str(tiny.folder)), NLP(stop.join(["the river bank"] * 500))
    assert encoder.fingerprint
    batches.clear()
    assert encoder(contexts_of([doc])).any(axis=2).all()
    assert max(length for _, length in batches) <= encoder.max_pieces + 2
    assert sum(count * (length - 2) for count, length in batches) == len(doc)


def test_folds_share_the_vectors(root, tiny, sample, batches):
    assert OnnxEncoder(str(tiny.folder), threads=1).fingerprint
    batches.clear()
    train(root / "assets" / "sample.jsonl", config="encoder", encoder=tiny.block)
    assert sum(count for count, _ in batches) == len(sample)


def test_the_cascade_encodes_only_doubtful_targets(model, sample_model, results, batches):
    sure, unsure = "Crocodiles basked on the sandy banks of the Nile.", "Zzz bank zzz"
    always = spacy.load(model)
    cascade = spacy.load(model, config={"components.ds_wsd.cascade": 0.95})
    batches.clear()
    docs = list(cascade.pipe([sure, unsure]))
    assert batches == [(1, 5)]
    assert results(docs[0], 3) == results(spacy.load(sample_model)(sure), 3)
    assert results(docs[1]) == results(always(unsure))


def test_an_encoder_model_pickles_and_runs_in_two_processes(model, results):
    nlp = spacy.load(model)
    expected = results(nlp(TEXT))
    assert results(pickle.loads(pickle.dumps(nlp))(TEXT)) == expected
    assert [results(d) for d in nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)] == [expected] * 2


def test_another_encoder_is_refused_and_a_moved_one_is_not(
    model, tiny, tiny_encoder, results, tmp_path
):
    def load(**changes):
        return spacy.load(model, config={"components": {"ds_wsd": {"encoder": changes}}})

    for changes in ({"name": str(tiny_encoder(seed=1).folder)}, {"window": 20}):
        with pytest.raises(ModelError, match="trained with another encoder"):
            load(**changes)
    moved = shutil.copytree(tiny.folder, tmp_path / "moved")
    assert results(load(name=str(moved))(TEXT)) == results(load()(TEXT))


def test_a_missing_or_damaged_file_is_named(tiny, tmp_path):
    folder = shutil.copytree(tiny.folder, tmp_path / "encoder")
    with pytest.raises(ModelError, match=r"other\.onnx does not exist"):
        assert OnnxEncoder(str(folder), "other.onnx").fingerprint
    (folder / "onnx" / "model.onnx").write_bytes(b"nonsense")
    with pytest.raises(ModelError, match=r"model\.onnx cannot be used"):
        assert OnnxEncoder(str(folder)).fingerprint


def test_a_missing_folder_is_not_looked_for_on_the_hub(tmp_path):
    with pytest.raises(ModelError, match=r"folder .*gone does not exist"):
        OnnxEncoder(str(tmp_path / "gone")).download()


def test_opening_never_downloads(tiny, monkeypatch):
    def offline_only(name, file, revision, local_files_only):
        assert local_files_only
        raise FileNotFoundError(file)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline_only)
    with pytest.raises(ModelError, match="ds-wsd download some/encoder") as caught:
        assert OnnxEncoder("some/encoder").fingerprint
    assert isinstance(caught.value.__cause__, FileNotFoundError)


def test_a_missing_extra_is_named(tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ConfigError, match=r"\[encoder\]"):
        assert OnnxEncoder(str(tiny.folder), window=9).fingerprint


def test_minilm_gets_the_pieces_of_its_own_tokenizer(encoder, contexts_of):
    text = "Unbelievably, the riverside bank collapsed in 1987."
    ids = encoder._word_pieces(contexts_of([NLP(text)]))[1].tolist()
    network = encoder.network
    assert [*network.opening, *ids, *network.closing] == network._encode(text).ids


def test_minilm_knows_words_that_training_never_showed(root, encoder, cli, tmp_path):
    assets = root / "assets"
    assert cli("train", assets / "sample.jsonl", "--config", "encoder", "-o", tmp_path).code == 0
    scores = json.loads(
        cli("evaluate", assets / "sample-test.jsonl", "--model", tmp_path, "--json").out
    )
    assert scores["accuracy"] >= 0.9
    assert scores["accuracy"] > scores["baselines"]["linear"]
    filler = "Nothing else was said of it that day. " * 100
    # In one document, the clear mention would settle the doubtful one.
    texts = "Otters burrow into the bank.", "The bank froze my assets."
    docs = spacy.load(tmp_path).pipe(f"{filler}{text} {filler}" for text in texts)
    assert [span.label_ for doc in docs for span in doc.spans["senses"]] == ["river", "finance"]


def test_a_limit_past_the_networks_is_refused_before_any_text(encoder):
    with pytest.raises(ModelError, match="max_pieces"):
        assert OnnxEncoder(max_pieces=600, threads=1).fingerprint
