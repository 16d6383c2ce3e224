"""Byte-level and SentencePiece tokenizers get running text, and a model keeps its revision."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd import ModelError, train
from spacy_ds_wsd.config.blocks import describe_encoder, rebuild
from spacy_ds_wsd.views import encoder as encoders
from spacy_ds_wsd.views.encoder import OnnxEncoder

NLP = spacy.blank("en")
LETTERS = "abdeiknortv'.,"
MERGES = ["r i", "ri v", "e r", "riv er", "b a", "n k", "ba nk", "d o", "do n", "' t"]


def tokenizer(kind):
    space = {"bytes": "Ġ", "pieces": "▁"}[kind]
    merges = [*MERGES, f"{space} bank", f"{space} river"]
    pieces = [
        "<unk>",
        "<s>",
        "</s>",
        space,
        "Ċ",
        *LETTERS,
        *(one.replace(" ", "") for one in merges),
    ]
    bytes_ = {
        "type": "ByteLevel",
        "add_prefix_space": False,
        "trim_offsets": True,
        "use_regex": True,
    }
    metaspace = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
    newlines = {"type": "Replace", "pattern": {"String": "\n"}, "content": " "}
    return {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": None if kind == "bytes" else newlines,
        "pre_tokenizer": bytes_ if kind == "bytes" else metaspace,
        "post_processor": {"type": "BertProcessing", "cls": ["<s>", 1], "sep": ["</s>", 2]},
        "model": {
            "type": "BPE",
            "unk_token": "<unk>",
            "vocab": dict(zip(pieces, range(99))),
            "merges": merges,
        },
    }


@pytest.fixture(scope="module", params=["bytes", "pieces"])
def spaced(request, tiny_encoder):
    folder = tiny_encoder().folder
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer(request.param)), "utf-8")
    return OnnxEncoder(str(folder))


@given(st.lists(st.sampled_from(["river", "bank", "don't", ",", ".", " ", " ", "\n"]), max_size=12))
def test_the_pieces_are_those_of_the_running_text(spaced, parts):
    text = "river" + "".join(parts) + "bank"
    shares = list(spaced.network.running_text(doc := NLP(text)))
    assert [piece for pieces, _ in shares for piece in pieces] == spaced.network.split(text)
    assert len(shares) == sum(not token.is_space for token in doc)


def test_a_token_inside_a_piece_shares_it(spaced):
    doc = spacy.tokens.Doc(NLP.vocab, words=["ba", "nk", "."], spaces=[False] * 3)
    assert [(len(pieces), inside) for pieces, inside in spaced.network.running_text(doc)] == [
        (1, False),
        (0, True),
        (1, False),
    ]


def test_a_model_of_the_first_release_keeps_its_splitting(spaced, contexts_of):
    old, contexts = replace(spaced, token_by_token=True), contexts_of([NLP("river\nbank.")])
    assert not np.array_equal(old(contexts), spaced(contexts))
    for trained in (old, spaced):
        meta = {"names": [], "encoder": describe_encoder(trained)}
        for given_now in (None, spaced):
            assert np.array_equal(rebuild(meta, {}, given_now)[1](contexts), trained(contexts))


@pytest.mark.parametrize("recorded", [True, False])
def test_a_model_opens_after_the_hubs_main_moves(
    tiny_encoder, labels_file, tmp_path, monkeypatch, recorded
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    repository = tmp_path / "hub" / f"models--some--moving{recorded}"

    def publish(commit, seed):
        shutil.copytree(tiny_encoder(seed).folder, repository / "snapshots" / commit)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs" / "main").write_text(commit)
        encoders._load.cache_clear()

    publish("a" * 40, 0)
    block = {"@misc": "ds_wsd.OnnxEncoder.v1", "name": f"some/moving{recorded}"}
    nlp = train(
        labels_file("a muddy [bank|river]", "a savings [bank|firm]"),
        config="encoder",
        encoder=block,
    )
    stored = nlp.get_pipe("ds_wsd").trained.meta["encoder"]["block"]
    assert stored["revision"] == "a" * 40
    if not recorded:
        del stored["revision"]
    nlp.to_disk(tmp_path / "model")
    before = nlp("the bank")[1]._.sense_bpa
    publish("b" * 40, 1)
    assert spacy.load(tmp_path / "model")("the bank")[1]._.sense_bpa == pytest.approx(before)
    shutil.rmtree(repository / "snapshots" / ("a" * 40))
    encoders._load.cache_clear()
    with pytest.raises(
        ModelError, match="--revision a{40}" if recorded else "files of some/moving.* changed"
    ):
        spacy.load(tmp_path / "model")
