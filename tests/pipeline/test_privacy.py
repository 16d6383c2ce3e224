"""A saved pipeline holds none of its training text, however it is saved."""

import gzip
import json
import os
import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_ds_wsd import train

# None may be a literal of this file's own code, which a pickle could quote.
MARKERS = [f"{word}qzx" for word in ("patient", "neighbour", "hunter2", "Pieterszoon")]
SENSES = {"river": "muddy water", "money": "loan interest"}
LABELS = [
    {
        "text": f"bank {MARKERS[0]} {words} {MARKERS[3]} number {number}",
        "spans": [{"start": 0, "end": 4, "label": sense}],
    }
    for sense, words in SENSES.items()
    for number in range(6)
]
RAW = [f"The {MARKERS[1]}@example.org bank loan", f"password {MARKERS[2]}"] * 20


def saved_bytes(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return b"".join(
        gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files
    )


def assert_private(content):
    assert b"river" in content
    assert not [word for word in MARKERS if word.lower().encode() in content.lower()]


@pytest.fixture
def files(tmp_path):
    (tmp_path / "labels.jsonl").write_text("".join(json.dumps(line) + "\n" for line in LABELS))
    (tmp_path / "raw.txt").write_text("\n".join(RAW))
    return tmp_path / "labels.jsonl", tmp_path / "raw.txt"


@pytest.mark.parametrize("base", ["blank:en", "en_core_web_sm"])
def test_the_command(cli, files, tmp_path, base, request):
    base = base if base.startswith("blank") else request.getfixturevalue("small_english")
    output = tmp_path / "model"
    assert cli("train", files[0], "--unlabelled", files[1], "--base", base, "-o", output).code == 0
    assert_private(saved_bytes(output))


def test_python(tmp_path):
    nlp = train(LABELS, unlabelled=RAW)
    nlp.to_disk(tmp_path / "model")
    assert_private(saved_bytes(tmp_path / "model"))
    assert_private(nlp.to_bytes())
    assert_private(pickle.dumps(nlp))


def test_initialize(gold_docs, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in gold_docs(nlp, LABELS)]
    nlp.initialize(lambda: examples)
    nlp.to_disk(tmp_path / "model")
    assert_private(saved_bytes(tmp_path / "model"))
    assert_private(nlp.to_bytes())
    assert examples[0].reference[1].text == MARKERS[0]  # the user's own Docs still work


def test_spacy_train(root, gold_docs, files, tmp_path):
    DocBin(docs=gold_docs(spacy.blank("en"), LABELS)).to_disk(data := tmp_path / "train.spacy")
    paths = {"paths.train": str(data), "paths.dev": str(data), "paths.unlabelled": str(files[1])}
    spacy_train(root / "configs" / "default.cfg", tmp_path / "out", overrides=paths)
    assert_private(saved_bytes(tmp_path / "out"))


def test_telemetry_is_off_before_onnxruntime_starts(tiny_encoder):
    code = """
import os, sys, spacy
def check(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(check)
nlp = spacy.blank("en")
nlp.add_pipe("ds_wsd", config={"model": "accurate"})
nlp("The crane lifted the steel beam.")
"""
    env = {name: one for name, one in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, check=True)
    assert done.stdout.split()[0] == b"1"
