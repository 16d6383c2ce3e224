from contextlib import closing

import pytest

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.errors import ConfigError
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.workbench.journal import Journal
from spacy_ds_wsd.workbench.labelling import Labelling
from spacy_ds_wsd.workbench.preparing import prepare
from spacy_ds_wsd.workbench.server import listen, make_app


@pytest.fixture(scope="module")
def advisor():
    return prepare(new_pipeline("blank:en"), [Record("a bank"), Record("b bank")], only=["bank"])[0]


@pytest.fixture
def labelling(flask, advisor, tmp_path):
    with (
        closing(Journal(tmp_path / "labels.jsonl")) as journal,
        closing(Labelling(advisor, {}, journal)) as labelling,
    ):
        yield labelling


@pytest.fixture
def client(labelling):
    return make_app(labelling).test_client()  # no socket: requests go straight to the app


@pytest.fixture
def body(labelling):
    return {"id": labelling.id_of(labelling.current), "label": "a"}


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1:8765", "LOCALHOST:9000"])
def test_its_own_page_is_answered(client, body, labelling, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    reply = client.post("/answer", json=body, headers=headers)
    assert reply.json["state"]["last"]["labels"] == ["a"]
    assert '"label": "a"' in labelling.journal.path.read_text()
    assert reply.headers["Content-Security-Policy"] == "frame-ancestors 'none'"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "other.test", "Origin": "http://other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_origins_and_host_names_are_refused(client, body, labelling, headers):
    assert client.get("/state", headers=headers).status_code == 403
    assert client.post("/answer", json=body, headers=headers).status_code == 403
    assert labelling.journal.path.read_text() == ""


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"id": 0}, 400),
        ({"label": 1}, 400),
        ({"label": " "}, 400),
        ({"id": "no-such"}, 409),
        ({"path": "other.jsonl"}, 409),
    ],
)
def test_bad_answers_are_refused(client, body, labelling, change, status):
    reply = client.post("/answer", json=body | change)
    assert (reply.status_code, bool(reply.json["error"])) == (status, True)
    assert client.post("/answer", data=body).status_code == 400
    assert labelling.journal.path.read_text() == ""


def test_none_of_these_is_saved_and_corrected_but_not_renamed(client, body, labelling):
    state = client.post("/answer", json=body | {"label": "*"}).json["state"]
    assert '"label": "*"' in labelling.journal.path.read_text()
    assert (state["example"]["senses"], state["skipped"]) == ([], 0)
    client.post("/answer", json={"id": state["example"]["id"], "label": "a"})
    (found,) = client.get("/history?search=none of these").json["items"]
    assert (found["id"], found["labels"]) == (body["id"], ["*"])
    for old, new in ("*b", ("a", " * ")):
        rename = {"term": "bank", "sense": old, "to": new}
        assert "none of these" in client.post("/rename", json=rename).json["error"]
    client.post("/change", json=body | {"was": ["*"]})
    assert [one.mark.labels for one in labelling.journal.entries.values()] == [("a",)] * 2


def test_an_answer_sent_twice_counts_once(client, body):
    assert [client.post("/answer", json=body).json["changed"] for _ in "12"] == [True, False]
    assert client.post("/answer", json=body | {"label": "b"}).status_code == 409


def test_a_request_that_the_page_repeats_is_done_once(client, labelling):
    for label in "ab":
        state = client.get("/state").json["state"]
        answer = {"id": state["example"]["id"], "label": label}
        state = client.post("/answer", json=answer).json["state"]
    undo = {"digest": state["digest"], "ticket": "1"}
    assert [client.post("/undo", json=undo).json["changed"] for _ in "12"] == [True, False]
    assert client.post("/undo", json=undo | {"ticket": "2"}).status_code == 409
    assert len(labelling.journal.entries) == 1


@pytest.mark.parametrize("action", ["change", "rename", "redo", "restore", "dismiss"])
@pytest.mark.parametrize("odd", [None, 1, [[]], "\ud800"])
def test_malformed_requests_change_nothing(client, body, labelling, action, odd):
    name = client.post("/answer", json=body).json["state"]["last"]["id"]
    before = labelling.journal.path.read_bytes()
    fields = dict.fromkeys(("was", "term", "sense", "to", "digest", "label"), odd)
    reply = client.post(f"/{action}", json={"id": name, **fields})
    assert reply.status_code in (400, 409) and reply.json["error"]
    assert labelling.journal.path.read_bytes() == before


def test_an_answer_that_cannot_be_saved_stays_on_the_page(client, body, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Journal, "apply", full)
    reply = client.post("/answer", json=body).json
    assert "not saved: No space" in reply["error"]
    assert reply["state"]["example"]["id"] == body["id"]


def test_it_listens_on_loopback_and_says_when_the_port_is_taken(flask):
    with listen(0) as listener:
        address, port = listener.getsockname()
        assert address == "127.0.0.1"
        with pytest.raises(ConfigError, match="another --port"):
            listen(port)
