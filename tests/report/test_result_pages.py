"""The pages of `tag --format html` and `--report`, and displaCy."""

import pytest
import spacy
from spacy import displacy

from spacy_ds_wsd import train
from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.report import tagged_page


@pytest.fixture(scope="module")
def labels(awkward, labels_file):
    lines = [text.replace("bank", f"[bank|{label}]") for label, text in awkward.items()]
    return lambda *more: labels_file(*(f"{line} {n}" for line in lines for n in range(6)), *more)


@pytest.fixture(scope="module")
def model(labels, tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    train(labels()).to_disk(folder)
    return folder


def directions(locator):
    return locator.evaluate_all("all => all.map(one => getComputedStyle(one).direction)")


def test_the_tagged_page(page, expect, cli, awkward, model, tmp_path):
    texts = [*awkward.values(), "bank", "No target."]
    source, output = tmp_path / "a&b.txt", tmp_path / "page.html"
    source.write_text("\n".join(texts), "utf-8")
    assert cli("tag", source, "--model", model, "--format", "html", "-o", output).code == 0
    page.goto(output.as_uri())
    assert page.locator(".text").all_text_contents() == texts
    assert directions(page.locator(".text")) == ["ltr", "rtl", "ltr", "ltr"]
    expect(page.locator(".text *")).to_have_text(["bank"] * 3)
    expect(page.locator(".target.sure")).to_have_count(2)

    wsd = (nlp := spacy.load(model)).get_pipe("ds_wsd")
    for index, (label, text) in enumerate(awkward.items()):
        page.locator(".target").nth(index).click()
        expect(page.locator("#evidence h2")).to_have_text(f"bank → {label}")
        doc = nlp(text)
        sources = wsd.explain(doc.spans["senses"][0][0]).sources
        linear = next(source for source in sources if source.name == "linear")
        shown = page.locator(".source", has_text="linear →")
        assert shown.locator(".clue bdi").all_text_contents() == [w for w, _ in linear.features]
        widths = shown.locator(".masses i").evaluate_all(
            "all => all.map(one => one.offsetWidth / one.parentNode.offsetWidth)"
        )
        assert widths[0] == pytest.approx(linear.masses[label], abs=0.01)
    expect(page.locator("img")).to_have_count(0)

    page.check("#only-doubt")
    expect(page.locator(".text:visible")).to_have_text(["bank"])
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_page_that_is_too_long_says_where_it_stops(cli, model, tmp_path, monkeypatch):
    monkeypatch.setattr(tagged_page, "MAX_TARGETS", 3)
    (tmp_path / "a.txt").write_text("bank and bank\n" * 3)
    with pytest.warns(WsdWarning, match=r"stops at .*a\.txt:2"):
        html = cli("tag", tmp_path / "a.txt", "--model", model, "--format", "html").out
    assert html.count("<mark") == 3
    assert "The page stops at" in html


def test_senses_render_in_displacy(page, expect, sample_model, tmp_path):
    doc = spacy.load(sample_model)("The boat drifted to the muddy bank of the river.")
    html = displacy.render(doc, style="span", page=True, options={"spans_key": "senses"})
    (tmp_path / "displacy.html").write_text(html, "utf-8")
    page.goto((tmp_path / "displacy.html").as_uri())
    expect(page.locator(".spans > span")).to_have_text(["bank river"])
