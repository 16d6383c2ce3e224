"""Every test here runs in Chromium and in Firefox."""

import json
import threading
from contextlib import ExitStack, closing, suppress
from functools import cache
from importlib.util import find_spec

import pytest

from spacy_ds_wsd import train
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.errors import ConfigError
from spacy_ds_wsd.lexicon.glossary import SenseEntry, Term
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.workbench.journal import Journal
from spacy_ds_wsd.workbench.labelling import Labelling
from spacy_ds_wsd.workbench.preparing import prepare
from spacy_ds_wsd.workbench.server import listen, make_app, make_server
from tests.conftest import unavailable

# WebDriver's codes for these keys.
ENTER, ESCAPE, DOWN, UP = "\ue007", "\ue00c", "\ue015", "\ue013"
CONTROL, SHIFT = "\ue009", "\ue008"
TEXTS = [f"Example {n} is about a bank of some kind." for n in range(20)]
COMMAND = "ds-wsd train '/a b/<labels>.jsonl' --base blank:en"


@pytest.fixture(scope="session")
def browsers():
    """Starts each browser once, when it is first needed."""
    if find_spec("selenium") is None:
        unavailable('needs Selenium: pip install ".[dev]"')
    from benchmarks.workbench.browser import open_browser

    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(open_browser(name)))


@pytest.fixture(params=["chromium", "firefox"])
def browser(request, browsers):
    """Fails its test on a script error, or if a page tries to load something."""
    try:
        browser = browsers(request.param)
    except ConfigError as error:
        unavailable(str(error))
    yield browser
    faults = browser.faults()
    browser.driver.get("about:blank")
    assert faults == []


@pytest.fixture(scope="session")
def sizes(browsers):
    from benchmarks.workbench.browser import LAPTOP, PHONE

    return LAPTOP, PHONE


@pytest.fixture(scope="session")
def awkward():
    """Texts around "bank", by label. One holds markup. One starts in Latin and runs leftwards."""
    return {
        "<i>river</i>": '😀 </script><img src=x> & "{{ 1 }}" <!-- bank <b>water</b>',
        "כסף": "PayPal ثم ذهبت إلى bank כדי להפקיד כסף وسحب المال",
    }


@pytest.fixture(scope="session")
def awkward_labels(awkward, labels_file):
    lines = [text.replace("bank", f"[bank|{label}]") for label, text in awkward.items()]
    return lambda *more: labels_file(*(f"{line} {n}" for line in lines for n in range(6)), *more)


@pytest.fixture(scope="session")
def awkward_model(awkward_labels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    train(awkward_labels()).to_disk(folder)
    return folder


class Page:
    """The labelling page, and the file that it saves to."""

    def __init__(self, browser, path):
        self.browser, self.path = browser, path

    def saved(self):
        lines = map(json.loads, self.path.read_text("utf-8").splitlines())
        return [(line["text"], line["spans"][0]["label"]) for line in lines]

    def labels(self):
        return [label for _, label in self.saved()]

    def shown(self):
        return self.browser.text("#text")

    def wait_for(self, labels):
        """Until the file has these labels, and the page says that it is saved."""

        def has_them():
            with suppress(ValueError):  # a long line can be seen while it is being written
                return self.labels() == labels

        self.browser.until(has_them)
        self.browser.expect("#saved", "✓ Saved")

    def answer(self, keys, label):
        text, before = self.shown(), self.labels()
        self.browser.type(keys)
        self.wait_for([*before, label])
        assert self.saved()[-1] == (text, label)


@pytest.fixture
def serve(flask, tmp_path):
    """Serves some texts from a thread, until `serve.stop()`. Gives the file and the address."""

    def serve(
        name="labels.jsonl",
        texts=TEXTS,
        senses=("river", "money"),
        definition="",
        port=0,
        words=("bank",),
        labelled=(),
    ):
        journal = stack.enter_context(closing(Journal(tmp_path / name)))
        listed = tuple(SenseEntry(one, definition) for one in senses)
        terms = [Term(word, (word,), listed) for word in words]
        nlp = new_pipeline("blank:en", "paper")
        advisor, labels = prepare(nlp, map(Record, texts), [*labelled, *journal.records], terms)
        labelling = stack.enter_context(closing(Labelling(advisor, labels, journal)))
        server = make_server(make_app(labelling, COMMAND), stack.enter_context(listen(port)))
        thread = threading.Thread(target=server.serve_forever, args=[0.05])
        thread.start()
        stack.callback(thread.join)
        stack.callback(server.shutdown)
        return journal.path, f"http://{server.host}:{server.port}/"

    with ExitStack() as stack:
        serve.stop = stack.close
        yield serve


@pytest.fixture
def start(serve, browser, sizes):
    """Serves some texts, and opens the page."""

    def start(texts=TEXTS, senses=("river", "money"), size=sizes[0], definition="", **more):
        path, address = serve(texts=texts, senses=senses, definition=definition, **more)
        browser.open(address, size)
        browser.expect("#saved", "All saved")
        return Page(browser, path)

    return start
