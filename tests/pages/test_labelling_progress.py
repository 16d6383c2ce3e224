"""The labelling page's estimate, its list of terms, its review and its layouts."""

from urllib.parse import urlsplit

import pytest

from spacy_ds_wsd.corpora.records import LABELLER, Mark, Record
from tests.pages.conftest import ENTER, ESCAPE, TEXTS

# Of an element's text against its own background, as WCAG defines it.
CONTRAST = """(selector) => {
  const style = getComputedStyle(document.querySelector(selector));
  const [low, high] = [style.color, style.backgroundColor].map((colour) => {
    const [r, g, b] = colour.match(/\\d+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  }).sort();
  return high / low;
}"""
WORDS_FOR = """async (estimate) => {
  receive({ ...(await request("/state")).state, estimate }, { expected: true });
  return document.getElementById("estimate").textContent;
}"""
DARKEN = """() => {
  const dark = [...document.styleSheets[0].cssRules].find((one) => /dark/.test(one.conditionText));
  dark.media.mediaText = "all";
}"""


@pytest.mark.filterwarnings("ignore:The text has no occurrence")
def test_the_terms_steer_the_questions(browser, start):
    words = [f"term{n}" for n in range(60)]
    texts = [f"Case {n} is a {word}." for word in words for n in range(3)]
    page = start([*texts, "A rare one."], words=[*words, "rare", "<b>unseen"])
    browser.until(lambda: len(browser.texts("button.term")) in (40, 41))
    browser.element("#term-search").send_keys("rar")
    browser.until(lambda: browser.texts(".term b") == ["rare"])
    browser.click(".term")
    browser.expect("#scope", "Only rare")
    assert browser.text("#saved") == "✓ All saved in labels.jsonl"
    browser.click("#all-terms")
    browser.until(lambda: not browser.text("#scope"))
    browser.click(".term")
    browser.expect("#scope", "Only rare")
    page.answer("1", "river")
    assert page.saved() == [("A rare one.", "river")] and not browser.text("#scope")
    browser.expect(".term .kind", "done")

    browser.element("#term-search").send_keys("x")
    browser.expect("#terms", "No term matches")
    browser.element("#term-search").send_keys("\ue003" * 4)
    browser.until(lambda: browser.text("[aria-current=true] b") == browser.text("#question bdi"))
    assert browser.in_view("[aria-current=true]")
    browser.click("#terms .control")
    browser.until(lambda: len(browser.texts("button.term")) == 62)
    browser.click("#term-kind option", "Never occur (1)")
    browser.until(lambda: browser.texts(".term") == ["<b>unseennever occurs"])

    for gain, words in [(0.021, "gain about 2.1 points"), (0.004, "may be time to stop")]:
        estimate = {"accuracy": 0.7, "low": 0.64, "high": 0.75, "before": 0.6, "gain": gain}
        said = browser.run(WORDS_FOR, estimate)
        assert said.startswith("70%90% interval: 64% to 75%Before any label: 60%.")
        assert words in said


def test_a_models_labels_are_reviewed(browser, start):
    proposed = [
        Record(f"A bank, case {n}.", [Mark(2, 6, ("money",))], fields={LABELLER: "<i>big-1"})
        for n in range(3)
    ]
    page = start(labelled=proposed)
    browser.type(ENTER)
    browser.click("#review", "Review 3 labels")
    browser.expect("#proposal", "The model <i>big-1 proposes money")
    assert browser.texts(".sense.proposed b") == ["money"]
    assert "your answer" not in browser.text("#senses") and "0 labelled" in browser.text("#total")
    page.answer(ENTER, "money")
    page.answer("1", "river")
    assert "1 left" in browser.text("#scope")
    page.answer(ENTER, "money")
    assert not browser.text("#scope") and not browser.text("#proposal")
    assert "big-1" not in page.path.read_text()


def test_skips_alone_give_no_command(browser, start):
    page = start(TEXTS[:2], senses=())
    browser.type(ESCAPE, "ss")
    page.wait_for([None, None])
    assert "nothing to train" in browser.text("#cannot-train") and not browser.text("code")
    browser.until(lambda: browser.texts(".earlier mark"))
    browser.run(DARKEN)
    assert browser.run(CONTRAST, ".earlier mark") >= 4.5


@pytest.mark.parametrize("size", [(375, 667), (667, 375)], ids=["upright", "sideways"])
def test_a_small_touch_screen(browser, start, serve, size):
    senses = [f"sense {n}" for n in range(1, 15)]
    page = start(senses=senses, size=size, definition="a definition that runs on " * 4)
    assert browser.in_view(f".sense:nth-child({9 if size[0] == 375 else 4})")
    browser.tap(".sense", "sense 2")
    page.wait_for(["sense 2"])
    browser.tap("#open-terms")
    browser.until(lambda: browser.in_view("#estimate") and "1 label" in browser.text(".term"))
    browser.expect("#status", "up to date")
    browser.tap(".term")
    browser.expect("#scope", "Only bank")
    serve.stop()
    browser.tap("#skip")
    browser.expect("#saved", "Not saved yet")
    assert all(map(browser.in_view, ("#saved", "#text mark", ".sense", "#open-terms")))
    serve(senses=senses, port=urlsplit(browser.driver.current_url).port)
    page.wait_for(["sense 2", None])
