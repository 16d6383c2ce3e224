"""From safetensors to a quantised graph."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import erf, softmax

from spacy_ds_wsd.cli.downloading import download
from spacy_ds_wsd.errors import ModelError
from spacy_ds_wsd.learn.linear import unit
from spacy_ds_wsd.lexicon import word_lists
from spacy_ds_wsd.views.encoder import OnnxEncoder
from spacy_ds_wsd.views.multilingual import PUBLISHED, REVISION, convert_bert
from spacy_ds_wsd.views.passages import Passage, encode_passages

WIDTH, LAYERS = 32, 2


@pytest.fixture
def weights(tiny_downloads, tmp_path):
    from tests.tiny_encoder import write_encoder
    from tests.tiny_italian import bert_shapes, save_bert

    shapes = bert_shapes(len(write_encoder(tmp_path, ["a b c d e f"])), WIDTH, LAYERS)
    random = np.random.default_rng(0)
    weights = {
        name: random.normal(name.endswith("Norm.weight"), 0.2, shape)
        for name, shape in shapes.items()
    }
    save_bert(tmp_path, weights, WIDTH, LAYERS)
    return weights


def bert(weights, ids):
    """Devlin et al. (2019), for one text and two heads."""

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": ids, "position": np.arange(len(ids)), "token_type": 0}
    x = norm(
        sum(weights[f"embeddings.{k}_embeddings.weight"][v] for k, v in rows.items()), "embeddings"
    )
    for at in (f"encoder.layer.{number}" for number in range(LAYERS)):
        parts = (dense(x, f"{at}.attention.self.{one}") for one in ("query", "key", "value"))
        heads = zip(*(np.hsplit(part, 2) for part in parts))
        mixed = np.hstack([softmax(q @ k.T / np.sqrt(WIDTH / 2), axis=1) @ v for q, k, v in heads])
        x = norm(x + dense(mixed, f"{at}.attention.output.dense"), f"{at}.attention.output")
        wide = dense(x, f"{at}.intermediate.dense")
        x = norm(
            x + dense(wide * (1 + erf(wide / 2**0.5)) / 2, f"{at}.output.dense"), f"{at}.output"
        )
    return x


def test_the_graph_is_bert_and_a_batch_changes_nothing(weights, tmp_path):
    convert_bert(tmp_path, tmp_path / "out")
    run = OnnxEncoder(str(tmp_path / "out")).network.run
    ids = np.random.default_rng(0).integers(11, size=(3, 9))
    assert (
        np.vecdot(unit(run(ids)), unit(np.array([bert(weights, row) for row in ids]))).min() > 0.998
    )
    assert run(ids[:1]) == pytest.approx(run(ids)[:1], abs=1e-5)


@pytest.mark.parametrize("file", ["config.json", "model.safetensors"])
def test_a_bad_file_leaves_nothing(weights, tmp_path, file):
    (tmp_path / file).write_text(json.dumps({"model_type": "t5", "hidden_act": "relu"}))
    with pytest.raises(ModelError, match="cannot be converted"):
        convert_bert(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_threads_and_the_cache_change_no_vector(weights, tmp_path, monkeypatch):
    convert_bert(tmp_path, folder := tmp_path / "out")
    monkeypatch.setattr("spacy_ds_wsd.views.passages.SHARD", 2)
    passages = [Passage(f"{a} {b} c", 2, 3) for a in "abc" for b in "de"] * 2
    first = encode_passages(OnnxEncoder(str(folder), threads=2), passages, tmp_path / "two")
    for cache in ("one", "two"):
        again = encode_passages(OnnxEncoder(str(folder), threads=1), passages, tmp_path / cache)
        assert again == pytest.approx(first, abs=0.01)
    states = OnnxEncoder(str(folder)).network.run(np.array([[1, 5, 8, 7, 2]]))[0]
    assert first[0] == pytest.approx(unit(np.array([states[2], states[1:4].mean(0)])), abs=0.01)


def test_opening_it_never_downloads(monkeypatch, tmp_path):
    monkeypatch.setenv("DS_WSD_HOME", str(tmp_path))  # other tests share the usual one
    with pytest.raises(ModelError, match="ds-wsd download multilingual"):
        OnnxEncoder("multilingual").paths(download=False)


def test_the_published_encoder_with_the_real_word_lists(
    tiny_downloads, shared, unavailable, root, tmp_path, monkeypatch, capsys
):
    """The README's example, on the Italian lists cut down to its words."""
    from huggingface_hub import try_to_load_from_cache

    if not try_to_load_from_cache(PUBLISHED, "model.safetensors", revision=REVISION):
        unavailable("needs the multilingual encoder: ds-wsd download multilingual")
    monkeypatch.setenv("DS_WSD_HOME", str(tmp_path))
    monkeypatch.setattr("spacy_ds_wsd.training.synset_vectors.CENTRE_GLOSSES", 100)
    read, wanted = word_lists._read_tab, {"cane", "fucile", "lavoro", "la", "essere"}

    def few(path, names):
        if not path.name.endswith("-ita.tab"):
            return word_lists.WordList("", "", "", {})
        whole = read(path, names)
        return replace(whole, words={k: v for k, v in whole.words.items() if wanted & {*v}})

    monkeypatch.setattr(word_lists, "_read_tab", few)
    download("it")
    blocks = re.findall(
        r"^```python\n(.*?)^```", (root / "README.md").read_text("utf-8"), re.M | re.S
    )
    (example,) = (block for block in blocks if 'blank("it")' in block)
    exec(example, names := {})
    assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", example, re.M)
    doc = names["nlp"]("Sono la lavoro")
    assert [span.text for span in doc.spans["senses"]] == ["lavoro"]
