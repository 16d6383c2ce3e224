"""The page of `ds-wsd label`, by real keys and clicks."""

import json
import threading
import time
from urllib.parse import urlsplit

import pytest

from spacy_ds_wsd.workbench.labelling import Labelling
from tests.pages.conftest import COMMAND, CONTROL, DOWN, ENTER, ESCAPE, UP

STOP_POLLING = """() => {
  const real = window.fetch;
  window.fetch = (path, options) => (options.method ? real(path, options) : new Promise(() => {}));
}"""


def test_markup_stays_text_and_the_end_gives_the_command(browser, start, awkward):
    page = start(list(awkward.values()), senses=())
    for label in ("<i>river</i>", "כסף 1 sau"):
        assert browser.texts("#text p *") == ["bank"]
        direction = "rtl" if page.shown().startswith("PayPal") else "ltr"
        assert browser.each("#text p", "getComputedStyle(one).direction") == [direction]
        page.answer(f"/{label}{ENTER}" if page.labels() else label + ENTER, label)
    assert sorted(text for text, _ in page.saved()) == sorted(awkward.values())
    assert browser.text("#done code") == COMMAND
    browser.click("#done .copy")
    assert browser.run("() => getSelection().toString()") == COMMAND
    browser.expect("#history", "<i>river</i>")
    assert browser.each("img", "1") == []


def test_the_file_can_be_edited_meanwhile(browser, start):
    page = start(senses=["money"])
    page.answer(f"/rivr{ENTER}", "rivr")
    # As sed and most editors do it, and with no last line end.
    draft = page.path.with_name("draft")
    draft.write_text(old_copy := page.path.read_text().replace("rivr", "river").rstrip())
    draft.replace(page.path)
    browser.until(lambda: browser.texts(".sense b") == ["money", "river"])
    time.sleep(0.9)  # the page refuses an answer straight after it has changed by itself
    for _ in range(3):
        page.answer("1", "money")
    answers = page.saved()
    assert page.labels() == ["river", *["money"] * 3]

    page.path.write_text(old_copy)
    browser.expect("#missing", "removed or changed 3 answers")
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
    browser.run("() => { busy = null; location.reload(); }")
    browser.expect("#saved", "All saved in other.jsonl")
    assert other.read_text() == ""
    serve.stop()
    serve(port=port)
    page.wait_for(["river", "money"])
    assert page.saved()[-1][0] == text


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
    browser.until(lambda: browser.text("#close-panel"))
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
        page.answer(f"/{name}{ENTER}" if page.labels() else name + ENTER, name)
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
    browser.type("/xy", ENTER)
    browser.expect("#saved", "Not saved. A sense needs a name")
    check_in_view("#name")
    browser.type(ESCAPE, "/11", DOWN)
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
