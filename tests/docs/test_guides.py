"""The tutorial and the other guides, run as they are written."""

import json
import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from spacy_ds_wsd.corpora.reading import read_labelled
from tests.conftest import unavailable

ANSWERS = 4


@pytest.fixture
def follow(root, cli, capsys, tmp_path, monkeypatch):
    """Runs a page's blocks. Python must print its comments, and an excerpt must be of an asset."""
    shutil.copytree(root / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    assets = [path.read_text("utf-8").splitlines() for path in (root / "assets").iterdir()]

    def follow(name):
        page, outputs = (root / "docs" / name).read_text("utf-8"), {}
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
            if language == "sh":
                for program, *arguments in map(shlex.split, block.splitlines()):
                    any_port = ["--port", 0] if arguments[0] == "label" else []
                    result = cli(*arguments, *any_port)
                    assert (program, result.code) == ("ds-wsd", 0), result.out + result.err
                    outputs[arguments[0]] = result.out
            elif language == "python":
                exec(block, outputs)
                assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", block, re.M)
            elif language != "text":
                assert any(set(block.splitlines()) <= set(lines) for lines in assets)
        return outputs

    return follow


def agree_with_the_model(server):
    client = server.app.test_client()
    state = client.get("/state").json["state"]
    for _ in range(ANSWERS):
        example = state["example"]
        label = max(example["senses"], key=lambda sense: sense["chance"])["label"]
        answer = {"id": example["id"], "label": label}
        state = client.post("/answer", json=answer).json["state"]
    server.server_close()


def test_the_glossary_guide(follow):
    assert "nlp" in follow("glossary.md")


def test_none_of_these(follow):
    assert "nlp" in follow("unlisted.md")


def test_adding_a_part(follow):
    assert "read_starred" in follow("architecture.md")


def test_the_recipes(follow):
    if find_spec("pandas") is None:
        unavailable('needs pandas: pip install ".[dev]"')
    if find_spec("flask") is None:
        unavailable('needs Flask: pip install ".[label]"')
    outputs = follow("recipes.md")
    assert len(outputs["frame"]) > 4

    app, strings = outputs["app"], outputs["pipeline"].vocab.strings
    size = len(strings)

    def post(number):
        text = f"Zorblat{number} fished from the bank.".encode() + b" \xff"
        return [row["sense"] for row in app.test_client().post("/senses", data=text).json]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(post, range(12))) == [["river"]] * 12
    assert len(strings) == size
    assert app.test_client().post("/senses").json == []


def test_discovering(follow, tmp_path):
    assert "glossary" in follow("discover.md")
    header = (tmp_path / "training/draft.csv").read_text("utf-8-sig").splitlines()[0]
    assert header == "term,sense,count,definition,cues,examples,is_a"


def test_asking(follow):
    assert follow("asking.md")["wsd"].consultant.usage.questions == 1


def test_the_tutorial(follow, cli, monkeypatch, tmp_path):
    if find_spec("flask") is None:
        unavailable('needs Flask: pip install ".[label]"')
    monkeypatch.setattr("werkzeug.serving.BaseWSGIServer.serve_forever", agree_with_the_model)
    outputs = follow("tutorial.md")
    labelled, batch = (
        {record.text for record in read_labelled(f"training/{name}")}
        for name in ("labels.jsonl", "batch.xlsx")
    )
    assert labelled and batch and not labelled & batch
    assert f"{161 + ANSWERS} label(s): 0 error(s)" in outputs["check"]
    assert (tmp_path / "training/notes.html").read_text("utf-8").count("<mark") == 81
    scores = cli("evaluate", "assets/sample-test.jsonl", "--model", "training/model", "--json")
    assert json.loads(scores.out)["accuracy"] >= 0.8


def test_other_languages(follow, italian):
    assert follow("languages.md")["nlp"].lang == "zh"


def test_the_workbench(follow):
    assert "bank" in (html := follow("workbench.md")["html"])
    assert re.search(r"\w+\.n\.\d\d", html)


def test_learning_from_raw_text(follow, tmp_path):
    if find_spec("matplotlib") is None:
        unavailable('needs matplotlib: pip install ".[plots]"')
    nlp = follow("semi-supervised.md")["nlp"]
    assert set(nlp.get_pipe("ds_wsd").trained.meta["names"]) == {"words", "propagation", "shares"}
    assert (tmp_path / "training/bank.png").read_bytes().startswith(b"\x89PNG")


def test_the_readme(follow, italian):
    outputs = follow("../README.md")
    assert "bank.n.01" in outputs["tag"] and "gave up →" in outputs["explain"]


def test_the_wordnet_page(follow):
    assert follow("wordnet.md")["token"].text == "bank"


def test_every_link_leads_somewhere(root):
    patterns = "*.md", "docs/*.md", "assets/*.md", "recipes/**/*.md"
    for page in (page for pattern in patterns for page in root.glob(pattern)):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                titles = re.findall("^#+ (.*)", target.read_text("utf-8").lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
                assert anchor in anchors, (page.name, path, anchor)
