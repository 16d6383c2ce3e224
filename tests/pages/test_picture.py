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


def test_places_and_wordnet_senses_can_be_read(browser, cli, labels_file, tmp_path, shared):
    data = labels_file(*["the [bank|bank%1:17:01::]", "a [bank|bank%1:14:00::]"] * 2)
    for name, text in {"a/x.txt": "A bank.", "b/x.txt": "No.\nA bank.", "b/y.txt": "Banks"}.items():
        (file := tmp_path / "raw" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    options = "--per-sense", 1, "--unlabelled", tmp_path / "raw", "-o", tmp_path / "a.html"
    assert cli("plot", data, *options).code == 0
    browser.open(tmp_path / "a.html")
    legend = dict(zip(browser.texts("#legend bdi:not(.meaning)"), browser.texts(".meaning")))
    assert legend["bank.n.01"].startswith("sloping land")
    assert "banking company: a financial" in legend["depository_financial_institution.n.01"]
    places = set()
    for point in browser.each(".point", "one"):
        browser.actions().click(point).perform()
        places.add(browser.text(".place bdi"))
        assert "%1" not in browser.text("aside")
    labelled = {f"labels.jsonl:{line}" for line in range(1, 5)}
    assert places == {*labelled, "a/x.txt:1", "b/x.txt:2", "y.txt:1"}
