"""Exporting needs PyTorch, so these run only where the `export` extra is installed."""

import json
import os

import numpy as np
import pytest

from spacy_ds_wsd.views.encoder import OnnxEncoder
from spacy_ds_wsd.views.export import export_encoder

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Model-labelled. The two parts share no word that tells the senses apart.
GERMAN_TRAIN = [
    "Die [Bank|Geld] hat meinen Kredit bewilligt.",
    "Ich eröffne ein Konto bei der [Bank|Geld].",
    "Die [Bank|Geld] zahlt kaum noch Zinsen.",
    "Er überweist die Miete über seine [Bank|Geld].",
    "Die Aktie der [Bank|Geld] fiel deutlich.",
    "Wir saßen auf einer [Bank|Sitz] im Park.",
    "Die [Bank|Sitz] vor dem Haus ist frisch gestrichen.",
    "Er schlief auf der harten [Bank|Sitz] ein.",
    "Unter der Linde steht eine alte [Bank|Sitz].",
    "Der Tischler baut eine [Bank|Sitz] aus Eiche.",
]
GERMAN_TEST = [
    "Eine [Bank|Geld] verlangt Gebühren für jedes Darlehen.",
    "Anleger zogen ihr Erspartes von einer [Bank|Geld] ab.",
    "Diese [Bank|Geld] meldet Milliarden Verlust.",
    "Müde Wanderer rasten an dieser hölzernen [Bank|Sitz].",
    "Die [Bank|Sitz] neben meinem Gartentisch wackelt.",
    "Oma setzt sich zum Stricken an ihre [Bank|Sitz].",
]


@pytest.fixture(scope="module")
def transformers():
    for name in ("torch", "onnxscript"):
        pytest.importorskip(name, reason="needs the export extra")
    return pytest.importorskip("transformers", reason="needs the export extra")


def test_an_export_gives_the_mean_of_the_chosen_layers(transformers, tiny_encoder, tmp_path):
    import torch

    tiny, source = tiny_encoder(), tmp_path / "source"
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(tiny.rows), num_hidden_layers=3, initializer_range=0.5, **sizes
    )
    network = transformers.BertModel(config).eval()
    network.save_pretrained(source)
    tokenizer = str(tiny.folder / "tokenizer.json")
    transformers.PreTrainedTokenizerFast(tokenizer_file=tokenizer).save_pretrained(source)
    export_encoder(str(source), tmp_path / "out", (-2, -1))
    ids = np.arange(27).reshape(3, 9)
    with torch.no_grad():
        states = network(torch.tensor(ids), output_hidden_states=True).hidden_states
    expected = (states[-2] + states[-1]).numpy() / 2
    assert OnnxEncoder(str(tmp_path / "out")).network.run(ids) == pytest.approx(expected, abs=1e-4)


@pytest.mark.skipif(
    not os.environ.get("DS_WSD_MULTILINGUAL"),
    reason=f"set DS_WSD_MULTILINGUAL to the folder of `ds-wsd export-encoder {MULTILINGUAL}`",
)
def test_a_multilingual_encoder_learns_german_from_ten_labels(cli, labels_file, tmp_path):
    options = "--base", "blank:de", "--encoder", os.environ["DS_WSD_MULTILINGUAL"]
    assert cli("train", labels_file(*GERMAN_TRAIN), *options, "-o", tmp_path).code == 0
    scores = json.loads(
        cli("evaluate", labels_file(*GERMAN_TEST), "--model", tmp_path, "--json").out
    )
    print(scores["accuracy"], scores["baselines"])
    assert scores["accuracy"] >= 5 / 6
    assert scores["accuracy"] > scores["baselines"]["linear"]
