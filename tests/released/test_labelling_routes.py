"""`ds-wsd label` resumes a file of answers that 0.1.0 wrote."""

import json
import shutil
from pathlib import Path

import pytest

ANSWERS = Path(__file__).with_name("0.1.0") / "answers.jsonl"


@pytest.fixture
def output(tmp_path):
    return Path(shutil.copy(ANSWERS, tmp_path))


@pytest.fixture
def serve(flask, cli, output, tmp_path, monkeypatch):
    """Runs the command, and calls a function with a client in place of waiting for requests."""

    def serve(program):
        def run(server):
            program(server.app.test_client())
            server.server_close()

        monkeypatch.setattr("werkzeug.serving.BaseWSGIServer.serve_forever", run)
        texts = tmp_path / "texts.txt"
        texts.write_text("The bank is shut.\nA steep bank.\nHer bank called.\nA bank loan.\n")
        assert cli("label", texts, "--output", output, "--port", 0).code == 0

    return serve


def post(client, action, state, **more):
    body = {"id": state["example"]["id"], "digest": state["digest"], **more}
    return client.post(f"/{action}", json=body)


def text_of(state):
    return "".join(state["example"][part] for part in ("before", "word", "after"))


def test_answers_are_added_to_a_released_file(serve, output):
    def program(client):
        first = client.get("/state").json["state"]
        (term,) = client.get("/terms").json["items"]
        assert (term["term"], term["labels"], term["left"]) == ("bank", 2, 3)
        assert (first["skipped"], first["file"]) == (1, "answers.jsonl")
        senses = first["example"]["senses"]
        assert [(one["label"], one["labels"]) for one in senses] == [("river", 1), ("finance", 1)]
        assert set(senses[0]) >= {"definition", "chance"}

        second = post(client, "answer", first, label="river").json["state"]
        assert (second["last"]["term"], second["last"]["labels"]) == ("bank", ["river"])
        assert post(client, "answer", first, label="finance").status_code == 409
        assert post(client, "undo", first).status_code == 409

        third = post(client, "skip", second).json["state"]
        lines = output.read_bytes().removeprefix(ANSWERS.read_bytes()).splitlines()
        saved = [(one["text"], one["spans"][0]["label"]) for one in map(json.loads, lines)]
        assert saved == [(text_of(first), "river"), (text_of(second), None)]
        assert text_of(post(client, "undo", third).json["state"]) == text_of(second)

    serve(program)
    assert len(output.read_bytes().splitlines()) == 4


def test_undo_reaches_into_a_released_file(serve, output):
    def program(client):
        state = post(client, "undo", client.get("/state").json["state"]).json["state"]
        assert text_of(state) == "Two banks merged."

    serve(program)
    assert output.read_bytes().splitlines() == ANSWERS.read_bytes().splitlines()[:2]
