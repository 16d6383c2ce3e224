"""What holds for every text and every kind of model."""

import json
import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
import spacy
from hypothesis import example, given
from hypothesis import strategies as st

from spacy_ds_wsd import train
from spacy_ds_wsd.model import ensemble
from spacy_ds_wsd.model.decisions import TIE
from spacy_ds_wsd.training import upstream as preparation
from spacy_ds_wsd.training.upstream import Upstream

BLANK = spacy.blank("en")
KNOWN = ["bank", "Banks", "INTEREST", "discharge", "river", "the", ".", "\n", "hot dog", "gave up"]
# spaCy's tokenizer cannot take a lone surrogate, so no component ever meets one.
pieces = st.sampled_from(KNOWN) | st.text(st.characters(codec="utf-8"), max_size=6)
texts = st.builds(str.join, st.sampled_from([" ", " ", "", "-"]), st.lists(pieces, max_size=12))


@pytest.fixture(scope="module", params=["paper", "default", "encoder", "wordnet", "both"])
def nlp(request, root, sample_model):
    data = root / "assets" / "sample.jsonl"
    if request.param == "wordnet":
        nlp = spacy.blank("en")
        nlp.add_pipe("ds_wsd")
        return nlp
    if request.param == "encoder":
        block = request.getfixturevalue("tiny_encoder")().block
        return train(data, config="encoder", encoder=block, cascade=0.9)
    if request.param == "paper":
        return train(data, config="paper")
    return spacy.load(sample_model, config={"components.ds_wsd.wordnet": request.param == "both"})


@given(texts)
@example("")
@example("\n \t")
@example("bank " * 300)
@example("bank\x00 " + "x" * 5000 + " bank")
def test_any_text_gets_sound_masses(nlp, text):
    doc = nlp(text)
    for token in doc:
        if (bpa := token._.sense_bpa) is None:
            assert token._.sense is token._.sense_probs is token._.sense_set is None
            continue
        probs = token._.sense_probs
        for values in (bpa.values(), probs.values()):
            assert all(math.isfinite(value) and value >= 0 for value in values)
            assert sum(values) == pytest.approx(1)
        assert set(bpa) == {*probs, "*"}
        assert list(probs.values()) == sorted(probs.values(), reverse=True)
        (best, top), *others = probs.items()
        tied = bool(others) and top - others[0][1] <= TIE
        assert (token._.sense, token._.sense_set[0]) == (
            None if tied or bpa["*"] > 0.5 else best,
            best,
        )
        assert 0 <= token._.sense_conflict <= 1
    spans = list(doc.spans["senses"])
    assert all(first.end <= second.start for first, second in pairwise(spans))
    for token, explanation in zip(doc, nlp.get_pipe("ds_wsd").explain_all(doc[:4])):
        assert token.is_space or explanation.sense == token._.sense
        assert token.text in str(explanation)


@given(st.lists(texts, max_size=4), st.integers(1, 4))
def test_batch_size_and_order_change_nothing(nlp, results, batch, size):
    backwards = [results(doc, 5) for doc in nlp.pipe(batch[::-1], batch_size=size)]
    assert backwards[::-1] == [results(nlp(text), 5) for text in batch]


def test_scoring_in_chunks_changes_nothing(nlp, results, sample, monkeypatch):
    text = " ".join(line["text"] for line in sample[:12])
    whole = results(nlp(text), 5)
    monkeypatch.setattr(ensemble, "CHUNK", 5)
    assert results(nlp(text), 5) == whole


def test_threads_share_one_pipeline(nlp, results, sample):
    batch = [f"{line['text']} new{number}" for number, line in enumerate(sample[:60])]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            docs = list(pool.map(nlp, batch))
    finally:
        sys.setswitchinterval(interval)
    assert list(map(results, docs)) == [results(nlp(text)) for text in batch]


@given(st.lists(texts, max_size=3))
def test_a_text_read_in_pieces_is_whole(batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(preparation, "PIECE_CHARS", 10)
        assert [doc.text for doc in Upstream(BLANK, None, ()).read(batch)] == batch


def test_the_same_seed_gives_the_same_files_in_another_process(root, sample_model, tmp_path):
    data = root / "assets" / "sample.jsonl"
    command = [sys.executable, "-m", "spacy_ds_wsd", "train", data, "-o", tmp_path]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    first, second = ((f / "ds_wsd" / "model.json").read_text() for f in (sample_model, tmp_path))
    assert first == second
    train(data, seed=1).to_disk(tmp_path)
    other = json.loads((tmp_path / "ds_wsd" / "model.json").read_text())
    assert other["checksum"] != json.loads(first)["checksum"]
