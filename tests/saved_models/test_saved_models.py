"""Models saved by each release still open, and answer as they did. write.py makes them."""

import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from spacy_ds_wsd.model.storage import FORMAT

HERE = Path(__file__).parent
# The first release's are the component's files alone.
COMPONENTS = sorted(path.parent for path in HERE.glob("*/*/settings.json"))
PIPELINES = sorted(path.parent for path in HERE.glob("*/*/config.cfg"))


def name(folder):
    return f"{folder.parent.name}-{folder.name}"


def assert_answers(doc, answers, names):
    targets = {str(token.i): token._ for token in doc if token._.sense_bpa}
    assert targets.keys() == answers.keys()
    for index, values in answers.items():
        for key in names & values.keys():
            assert targets[index].get(key) == pytest.approx(values[key], abs=1e-4)


@pytest.mark.parametrize("folder", COMPONENTS, ids=name)
def test_a_saved_component_answers_as_it_did(folder, monkeypatch, request):
    settings = json.loads((folder / "settings.json").read_text())
    if settings["encoder"]:
        request.getfixturevalue("tiny_encoder")  # for its check of the extra
    monkeypatch.chdir(folder.parent)
    nlp = spacy.blank("en")
    wsd = nlp.add_pipe("ds_wsd", config=settings).from_disk(folder)
    if folder.name == "all-words":  # it held nothing of the user's, so today's takes its place
        assert nlp("The crane lifted the steel beam.")[1]._.sense == "crane.n.04"
        return
    for case in map(json.loads, (folder / "answers.jsonl").read_text().splitlines()):
        doc = wsd(Doc(nlp.vocab, **case["doc"]))
        assert_answers(
            doc, case["answers"], {"sense", "sense_probs", "sense_set", "sense_conflict"}
        )


@pytest.mark.parametrize("folder", PIPELINES, ids=name)
def test_a_saved_pipeline_answers_as_it_did(folder, monkeypatch, request):
    if folder.name in ("encoder", "italian"):
        request.getfixturevalue("tiny_encoder")
    monkeypatch.chdir(folder.parent)
    monkeypatch.setenv("DS_WSD_HOME", str(folder.parent / "home"))
    nlp, names = spacy.load(folder), {"sense", "sense_probs", "sense_set", "sense_key"}
    if folder.parent.name != "0.2.0":  # whose "*" meant any ignorance
        names |= {"sense_bpa", "sense_conflict"}
    cases = list(map(json.loads, folder.with_suffix(".jsonl").read_text().splitlines()))
    assert any(case["answers"] for case in cases)
    if name(folder) == "0.2.0-english":  # it held nothing of the user's, so today's model answers
        today = spacy.blank("en")
        today.add_pipe("ds_wsd")
        results = request.getfixturevalue("results")
        for case in cases:
            assert results(doc := nlp(case["text"])) == results(today(case["text"]))
            assert all(doc[int(at)]._.sense_bpa for at in case["answers"])
        return
    for case in cases:
        assert_answers(nlp(case["text"]), case["answers"], names)


def test_the_current_format_has_saved_models():
    headers = HERE.glob("*/*/ds_wsd/model.json")
    assert FORMAT in {json.loads(path.read_text())["format"] for path in headers}
