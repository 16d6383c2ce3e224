"""On the labelling page, keys do what the user meant."""

import time
from urllib.parse import urlsplit

from tests.pages.conftest import ENTER, ESCAPE, SHIFT

# Firefox's driver has no input method, so its events are made in the page.
COMPOSE = """(text) => {
  const press = (key) => document.activeElement.dispatchEvent(
    new KeyboardEvent("keydown", { key, isComposing: true, bubbles: true, cancelable: true }));
  document.execCommand("insertText", false, text);
  press("Escape");
  press("Enter");
}"""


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


def test_names_and_commands(browser, start):
    page = start(senses=["river", "rope or cord", "bank part"])
    for keys, label in [
        ("animal", "animal"),
        ("rope", "rope or cord"),
        ("a3D shape", "3D shape"),
        ("ariver", "river"),
        ("/sun", "sun"),
        ("money", "money"),
        ("/art", "art"),
    ]:
        page.answer(keys + ENTER, label)
    browser.type("/r", ENTER)
    browser.expect("#message", "More than one sense matches")
    browser.type("ope")
    assert browser.text("#naming button") == "Enter Choose rope or cordShift-Enter New sense: rope"
    before = page.labels()
    browser.actions().key_down(SHIFT).send_keys(ENTER).key_up(SHIFT).perform()
    page.wait_for([*before, "rope"])
    text = page.saved()[-1][0]
    browser.type("u1")
    page.wait_for([*before, "river"])
    assert page.saved()[-1][0] == text
    browser.type("ss")
    page.wait_for([*before, "river", None, None])


def test_a_name_that_starts_with_a_command_is_asked_about(browser, start):
    page = start(senses=["river", "money", "slope"])
    text = page.shown()
    browser.type("3D shape")
    page.wait_for(["slope"])
    browser.type(ENTER)
    assert browser.text(":focus") == "Undo that, and type “3D shape”"
    browser.type(ENTER)
    page.wait_for([])
    page.answer(ENTER, "3D shape")
    assert page.saved()[0][0] == text

    browser.type("sun")
    browser.until(lambda: browser.text("#take-back") == "Undo that, and type “sun”")
    page.wait_for(["3D shape"])
    browser.type(ENTER)
    browser.click("#take-back")
    browser.until(lambda: browser.each("#name", "one.value") == ["sun"])
    page.answer(ENTER, "sun")

    page.answer("1", "river")
    page.answer(f"dog{ENTER}{ENTER}", "dog")
    assert page.labels() == ["3D shape", "sun", "river", "dog"]


def test_a_new_term_takes_text_at_once_even_composed(browser, start):
    page = start(senses=())
    page.answer(f"/3D sun{ENTER}", "3D sun")
    browser.run(
        """() => document.body.dispatchEvent(
          new KeyboardEvent("keydown", { key: "Process", code: "KeyS", bubbles: true }))"""
    )
    if browser.driver.name == "firefox":
        browser.run(COMPOSE, "河岸")
    else:
        command = browser.driver.execute_cdp_cmd
        command("Input.imeSetComposition", {"text": "he", "selectionStart": 2, "selectionEnd": 2})
        command("Input.dispatchKeyEvent", {"type": "keyDown", "key": "Enter", "text": "\r"})
        command("Input.insertText", {"text": "河岸"})
    assert browser.text("#new-sense") == "Enter New sense: 河岸"
    page.answer(ENTER, "河岸")
    assert page.labels() == ["3D sun", "河岸"]

    browser.type("/half")
    browser.click("#undo")
    page.wait_for(["3D sun"])
    assert browser.each("#name", "one.value") == [""]


def test_keys_and_undo_outlast_the_server(browser, start, serve):
    page = start(senses=())
    page.answer(f"river{ENTER}", "river")
    page.answer(f"/money{ENTER}", "money")
    page.answer("1", "river")
    first, address = page.saved()[0][0], browser.driver.current_url

    def open_first():
        browser.until(lambda: browser.texts(".earlier b") == page.labels()[::-1])
        browser.click(".earlier:last-child")
        browser.until(lambda: page.shown() == first)

    open_first()
    browser.type("2")
    page.wait_for(["money", "money", "river"])
    browser.until(lambda: browser.texts(".earlier b") == ["river", "money", "money"])
    serve.stop()
    open_first()
    browser.type("1")
    assert "cannot be changed yet" in browser.text("#message")
    serve(senses=(), port=urlsplit(address).port)
    browser.expect("#senses", "your answer")
    assert page.labels() == ["money", "money", "river"]

    browser.open(address)
    browser.until(lambda: browser.texts(".sense b") == ["river", "money"])
    browser.type(ESCAPE, "u")
    page.wait_for(["river", "money", "river"])
