"""Models saved by each release still open, and answer as they did. write.py makes them."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_ds_wsd.model.storage import FORMAT

MODELS = sorted(path.parent for path in Path(__file__).parent.glob("*/*/model.json"))


@pytest.mark.parametrize("folder", MODELS, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_saved_model_answers_as_it_did(folder, monkeypatch, request):
    settings = json.loads((folder / "settings.json").read_text())
    if settings["encoder"]:
        request.getfixturevalue("tiny_encoder")  # for its check of the extra
    monkeypatch.chdir(folder.parent)
    nlp = spacy.blank("en")
    wsd = nlp.add_pipe("ds_wsd", config=settings).from_disk(folder)
    for case in map(json.loads, (folder / "answers.jsonl").read_text().splitlines()):
        targets = {str(t.i): t._ for t in wsd(Doc(nlp.vocab, **case["doc"])) if t._.sense_bpa}
        assert targets and targets.keys() == case["answers"].keys()
        for index, values in case["answers"].items():
            for name, value in values.items():
                assert targets[index].get(name) == pytest.approx(value, abs=1e-5)


def test_the_current_format_has_saved_models():
    assert FORMAT in {json.loads((one / "model.json").read_text())["format"] for one in MODELS}
