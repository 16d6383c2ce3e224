"""The page of `ds-wsd label`, by real keys and clicks."""

import json
import threading
import time
from contextlib import ExitStack, closing, suppress
from urllib.parse import urlsplit

import pytest

from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.lexicon.glossary import SenseEntry, Term
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.workbench.journal import Journal
from spacy_ds_wsd.workbench.labelling import Labelling
from spacy_ds_wsd.workbench.preparing import prepare
from spacy_ds_wsd.workbench.server import listen, make_app, make_server

# WebDriver's codes for these keys.
ENTER, ESCAPE, DOWN, UP, CONTROL = "\ue007", "\ue00c", "\ue015", "\ue013", "\ue009"
TEXTS = [f"Example {n} is about a bank of some kind." for n in range(20)]
COMMAND = "ds-wsd train '/a b/<labels>.jsonl' --base blank:en"
STOP_POLLING = """() => {
  const real = window.fetch;
  window.fetch = (path, options) => (options.method ? real(path, options) : new Promise(() => {}));
}"""
# Longer than the page waits for the rest of a word.
PAUSE = 0.9


class Page:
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

    def serve(name="labels.jsonl", texts=TEXTS, senses=("river", "money"), definition="", port=0):
        journal = stack.enter_context(closing(Journal(tmp_path / name)))
        terms = [Term("bank", ("bank",), tuple(SenseEntry(one, definition) for one in senses))]
        nlp = new_pipeline("blank:en", "paper")
        advisor, labels = prepare(nlp, map(Record, texts), journal.records, terms)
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

    def start(texts=TEXTS, senses=("river", "money"), size=sizes[0], definition=""):
        path, address = serve(texts=texts, senses=senses, definition=definition)
        browser.open(address, size)
        browser.expect("#saved", "All saved")
        return Page(browser, path)

    return start


def test_markup_stays_text_and_the_end_gives_the_command(browser, start, awkward):
    page = start(list(awkward.values()), senses=())
    for label in ("<i>river</i>", "כסף 1 sau"):
        assert browser.texts("#text p *") == ["bank"]
        direction = "rtl" if page.shown().startswith("PayPal") else "ltr"
        assert browser.each("#text p", "getComputedStyle(one).direction") == [direction]
        page.answer(f"a{label}{ENTER}", label)
    assert sorted(text for text, _ in page.saved()) == sorted(awkward.values())
    assert browser.text("#done code") == COMMAND
    browser.click("#done .copy")
    assert browser.run("() => getSelection().toString()") == COMMAND
    browser.expect("#history", "<i>river</i>")
    assert browser.each("img", "1") == []


def test_the_file_can_be_edited_meanwhile(browser, start):
    page = start(senses=["money"])
    page.answer(f"arivr{ENTER}", "rivr")
    # As sed and most editors do it, and with no last line end.
    draft = page.path.with_name("draft")
    draft.write_text(old_copy := page.path.read_text().replace("rivr", "river").rstrip())
    draft.replace(page.path)
    browser.until(lambda: browser.texts(".sense b") == ["money", "river"])
    time.sleep(PAUSE)
    for _ in range(10):
        page.answer("1", "money")
    answers = page.saved()
    assert page.labels() == ["river", *["money"] * 10]

    page.path.write_text(old_copy)
    browser.expect("#missing", "removed or changed 10 answers")
    browser.click("#restore")
    page.wait_for([label for _, label in answers])
    assert page.saved() == answers and not browser.text("#missing")


def test_an_old_copy_with_a_typo_and_a_new_line_hides_nothing(browser, start):
    page = start()
    for _ in range(2):
        page.answer("1", "river")
    old_copy = page.path.read_text()
    page.answer("1", "river")
    browser.run("() => send('rename', { term: 'bank', sense: 'river', to: 'shore' })")
    answers = page.saved()
    added = json.dumps({"text": "a bank", "spans": [{"start": 2, "end": 6, "label": "money"}]})

    page.path.write_text(old_copy.replace('"river"', '"river', 1) + added)
    browser.expect("#saved", "1 line cannot be read")
    assert "labels.jsonl:1" in browser.text("#problem") and not browser.text("#missing")
    page.path.write_text(old_copy + added)
    browser.expect("#missing", "removed or changed 3 answers")
    browser.click("#restore")
    page.wait_for(["shore", "shore", "money", "shore"])
    assert page.saved() == [*answers[:2], ("a bank", "money"), answers[2]]


def test_a_waiting_answer_goes_only_to_its_own_file(browser, start, serve):
    page = start()
    page.answer("1", "river")
    text, port = page.shown(), urlsplit(browser.driver.current_url).port
    serve.stop()
    browser.type("2")
    browser.expect("#saved", "Not saved yet. The server does not answer")
    other, _ = serve("other.jsonl", port=port)
    browser.expect("#saved", f"Start it again with --output {page.path}")
    # As if the user had closed the tab in spite of the browser's warning, and opened another.
    browser.run("() => { busy = false; location.reload(); }")
    browser.expect("#saved", "All saved in other.jsonl")
    assert other.read_text() == ""
    serve.stop()
    serve(port=port)
    page.wait_for(["river", "money"])
    assert page.saved()[-1][0] == text


def hold(browser, key):
    browser.actions().key_down(key).perform()
    for _ in range(5):
        time.sleep(0.05)
        if browser.driver.name == "firefox":
            browser.actions().key_down(key).perform()
        else:  # ChromeDriver does not mark a second press as a repeat
            name, text = ("Enter", "\r") if key == ENTER else (key, key)
            event = {"type": "keyDown", "key": name, "text": text, "autoRepeat": True}
            browser.driver.execute_cdp_cmd("Input.dispatchKeyEvent", event)
    browser.actions().key_up(key).perform()


def test_one_gesture_does_one_thing(browser, start):
    page = start()
    for _ in range(3):
        page.answer("1", "river")
    browser.click("#undo")
    page.wait_for(["river"] * 2)
    page.answer("2", "money")
    hold(browser, ENTER)
    browser.click("#skip")
    page.wait_for(labels := ["river", "river", "money", None])
    hold(browser, ENTER)
    hold(browser, " ")
    browser.actions().click(browser.element(".sense")).pause(0.12).click().perform()
    page.wait_for([*labels, "river"])
    hold(browser, "2")
    time.sleep(0.3)
    assert page.labels() == [*labels, "river", "money"]


def test_a_name_typed_too_early_is_a_name(browser, start):
    page = start(senses=["river", "animal"])
    page.answer("1", "river")
    for name in ("sushi bar", "usury", "rush", "animal"):
        actions, before = browser.actions(), page.labels()
        for letter in name:
            actions.send_keys(letter).pause(0.08)
        actions.perform()
        assert page.labels() == before
        page.answer(ENTER, name)
    page.answer("s", None)


def test_undo_and_redo(browser, start):
    page = start()
    for key, label in [("1", "river"), ("2", "money"), ("s", None)]:
        page.answer(key, label)
    answers = page.saved()
    browser.type("uu")
    page.wait_for(["river"])
    assert page.shown() == answers[1][0] and "Undone: bank → money" in browser.text("#saved")
    browser.type("r")
    page.wait_for(["river", "money"])
    browser.actions().key_down(CONTROL).send_keys("y").key_up(CONTROL).perform()
    page.wait_for(["river", "money", None])
    assert page.saved() == answers


def test_a_tab_never_undoes_anothers_answer(browser, start):
    page, driver = start(), browser.driver
    page.answer("1", "river")
    stale, address = driver.current_window_handle, driver.current_url
    browser.run(STOP_POLLING)
    driver.switch_to.new_window("tab")
    browser.open(address)
    browser.expect("#saved", "All saved")
    page.answer("2", "money")
    driver.close()
    driver.switch_to.window(stale)
    browser.type("u")
    browser.expect("#saved", "Not saved")
    browser.type("u")  # now that the refusal has brought the tab up to date
    browser.expect("#message", "made elsewhere")
    assert page.labels() == ["river", "money"]


def test_the_history_changes_one_answer(browser, start, sizes):
    page = start()
    for key, label in [("1", "river"), ("s", None), ("1", "river")]:
        page.answer(key, label)
    before, upcoming = page.saved(), page.shown()
    browser.until(lambda: len(browser.texts(".earlier")) == 3)
    browser.click(".earlier", "skipped")
    browser.until(lambda: page.shown() == before[1][0])
    browser.type("2")
    page.wait_for(["river", "money", "river"])
    browser.until(lambda: page.shown() == upcoming)

    browser.resize(sizes[1])
    browser.type("h")
    browser.until(lambda: browser.text("#close-history"))
    browser.type(before[0][0].removesuffix(" about a bank of some kind."), " river")
    browser.until(lambda: 1 <= len(browser.texts(".earlier")) <= 2)
    browser.type(DOWN * 2, ENTER)
    browser.until(lambda: page.shown() == before[0][0])
    assert "your answer" in browser.texts(".sense")[0]
    browser.click("#skip")
    page.wait_for([None, "money", "river"])
    assert [text for text, _ in page.saved()] == [text for text, _ in before]


def test_none_of_these(browser, start):
    page = start()
    page.answer("0", "*")
    assert "bank → none of these" in browser.text("#saved")
    browser.click("#none")
    page.wait_for(["*", "*"])
    browser.until(lambda: browser.texts(".earlier b") == ["none of these"] * 2)
    assert browser.texts(".sense b") == ["river", "money"]
    browser.click(".earlier")
    browser.expect("#reason", "none of these")
    browser.type("2")
    page.wait_for(["*", "money"])


def test_renaming_and_merging(browser, start):
    page = start(senses=())
    for name in ("rivr", "shore", "rivr"):
        page.answer(f"a{name}{ENTER}", name)
    for old, new, verb, labels in [
        ("rivr", "river", "Rename", ["river", "shore", "river"]),
        ("shore", "River", "Merge", ["river"] * 3),
    ]:
        browser.type("m")
        browser.until(lambda: browser.text("#renaming"))
        browser.click("#rename-sense option", old)
        browser.element("#rename-to").send_keys(new)
        assert browser.text("#rename") == verb
        browser.type(ENTER)
        page.wait_for(labels)
    assert browser.texts(".sense b") == ["river"]
    browser.click("#undo")
    page.wait_for(["river", "shore", "river"])


@pytest.mark.parametrize("screen", [0, 1], ids=["laptop", "phone"])
def test_fourteen_senses_and_long_documents(browser, start, sizes, screen, monkeypatch):
    filler = "The committee met again, and nothing much was decided.\n" * 16
    senses = [f"sense {n}" for n in range(1, 15)]
    texts = [f"{filler}Case {n} was a bank. {filler}" for n in range(10)]
    page = start(texts, senses, sizes[screen], "a definition that runs on " * 4)

    def check_in_view(*more):
        browser.until(lambda: all(map(browser.in_view, ("#text mark", "#saved", *more))))
        assert browser.run("() => document.documentElement.scrollWidth") <= sizes[screen][0]

    for keys, number in [("12", 12), (f"1{ENTER}", 1), ("7", 7), ("10", 10), (UP + ENTER, 14)]:
        page.answer(keys, f"sense {number}")
        check_in_view(".sense")
    browser.click(".sense", "sense 13")
    page.wait_for([f"sense {n}" for n in (12, 1, 7, 10, 14, 13)])
    check_in_view(".sense")
    browser.type("19")
    check_in_view("#message")
    monkeypatch.setattr("spacy_ds_wsd.workbench.senses.MAX_LABEL_CHARS", 1)
    browser.type("axy", ENTER)
    browser.expect("#saved", "Not saved. A sense needs a name")
    check_in_view("#name")
    browser.type(ESCAPE, "e 11", DOWN)
    page.answer(ENTER, "sense 11")
    page.answer("0", "sense 10")
    page.answer("n", "*")
    check_in_view("#none")


def test_a_hung_or_restarted_server_loses_nothing(browser, start, serve, monkeypatch):
    page, awake, refresh = start(), threading.Event(), Labelling.refresh
    page.answer("1", "river")
    monkeypatch.setattr(Labelling, "refresh", lambda self: awake.wait(60) and refresh(self))
    browser.expect("#saved", "The server does not answer. All your answers so far are saved")
    browser.type("1")
    browser.expect("#saved", "Not saved yet")
    awake.set()
    page.wait_for(["river"] * 2)

    text = page.shown()
    serve.stop()
    browser.type("1")
    browser.expect("#saved", "Not saved yet")
    serve(port=urlsplit(browser.driver.current_url).port)
    page.wait_for(["river"] * 3)
    assert page.saved()[-1][0] == text
    page.answer("1", "river")
