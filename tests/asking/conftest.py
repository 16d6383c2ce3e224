import pytest

from spacy_ds_wsd import train
from spacy_ds_wsd.asking.quiz import quiz
from tests.chat_server import offered, serving

GLOSSARY = {
    "bank": {
        "senses": {
            "river": {"definition": "the land beside a stream", "cues": ["muddy", "reeds"]},
            "money": {"definition": "a firm that lends", "cues": ["loan", "cash"]},
        }
    }
}


@pytest.fixture(scope="session")
def saved_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("asking") / "model"
    train(inventory=GLOSSARY).to_disk(folder)
    return folder


@pytest.fixture
def nlp(saved_model):
    import spacy

    return spacy.load(saved_model)


@pytest.fixture
def server(tmp_path, monkeypatch):
    pytest.importorskip("openai")
    monkeypatch.setenv("DS_WSD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with serving() as server:
        yield server


@pytest.fixture
def scholar(server):
    """The server passes the quiz, and otherwise picks the option that holds `server.word`."""
    import json
    import re

    from tests.chat_server import completion

    known = {
        (one.span.text, one.span[0].nbor(-1).text, one.span[0].nbor().text): answer
        for one, answer in zip(*quiz())
    }

    def reply(body):
        passage, picks = body["messages"][-1]["content"], {}
        for name, options in offered(body).items():
            place = re.search(rf"(\w+) <{name}>(\w+)</{name}> ?(\w+|.)", passage)
            wanted = (place and known.get((place[2], place[1], place[3]))) or server.word
            picks[name] = next((n for n, text in options.items() if wanted in text), 0)
        return 200, completion(json.dumps(picks))

    server.reply, server.word = reply, "stream"
    return server
