"""The page of `plot --output X.html`."""

import sys


def test_each_stacked_point_shows_its_own_example(
    browser, cli, awkward, awkward_labels, tmp_path, monkeypatch
):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    markup, hebrew = awkward
    data = awkward_labels(*[f"the same [bank|{markup}]"] * 4)
    assert cli("plot", data, "--per-sense", 2, "-o", tmp_path / "a.html").code == 0
    browser.open(tmp_path / "a.html")
    assert len(browser.each(".point.seed", "1")) == 4
    assert browser.texts("#legend bdi")[:2] == [markup, hebrew]
    shown = {}
    for point in browser.each(".point", "one"):
        browser.actions().click(point).perform()
        shown[browser.text(".place").split()[0]] = browser.text("aside .text")
    assert len(shown) == 16 and shown["labels.jsonl:7"] == f"{awkward[hebrew]} 0"
    assert len(browser.texts("#stack button")) >= 3
    browser.click("#spread")
    assert len(set(browser.each(".point", "one.getAttribute('transform')"))) <= 13
    browser.click("#panels button", "labels shown")
    assert browser.each(".point:not(.seed)", "one.getAttribute('fill')") == ["#b4bac4"] * 12
    places = set()
    for key in "\ue012\ue014\ue013\ue015":  # the arrows
        browser.type(key)
        places.add(browser.text(".place"))
    assert len(places) > 1 and browser.each("img", "1") == []
