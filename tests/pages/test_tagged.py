"""The page of `tag --format html`, and displaCy."""

import pytest
import spacy
from spacy import displacy

from spacy_ds_wsd import train
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.errors import WsdWarning
from spacy_ds_wsd.report import tagged_page
from tests.chat_server import serving

CHOSEN = (
    "() => [...document.querySelectorAll('.target')].findIndex((one) => one.matches('.chosen'))"
)


@pytest.fixture
def tag(browser, cli, tmp_path):
    def tag(texts, *options):
        source, output = tmp_path / "a&b.txt", tmp_path / "page.html"
        source.write_text("\n".join(texts), "utf-8")
        assert cli("tag", source, *options, "-o", output).code == 0
        browser.open(output)

    return tag


def test_text_stays_text_and_the_evidence_is_the_models(browser, tag, awkward, awkward_model):
    tag(texts := [*awkward.values(), "bank", "No target."], "--model", awkward_model)
    assert browser.texts(".text") == texts
    assert browser.each(".text", "getComputedStyle(one).direction") == ["ltr", "rtl", "ltr", "ltr"]
    assert browser.texts(".text *") == ["bank"] * 3
    assert len(browser.texts(".target.sure")) == 2

    wsd = (nlp := spacy.load(awkward_model)).get_pipe("ds_wsd")
    for index, (label, text) in enumerate(awkward.items()):
        browser.each(".target", "one")[index].click()
        assert browser.text("#evidence h2") == f"bank → {label}"
        doc = nlp(text)
        explanation = wsd.explain(doc.spans["senses"][0])
        assert browser.texts(".candidate b") == list(explanation.probs)
        assert "no source prefers another" in browser.text("#why")
        assert browser.text(".agreement").endswith("agree.")
        linear = next(source for source in explanation.sources if source.name == "linear")
        clues = browser.element(".source", "The context as a whole").find_elements(
            "tag name", "bdi"
        )
        for clue, (feature, _) in zip(clues, linear.features, strict=True):
            assert feature.startswith(clue.get_attribute("textContent"))
    assert browser.each("img", "1") == []
    browser.click("#only-doubt")
    assert browser.texts(".text") == ["bank"]


def test_every_wordnet_candidate_is_defined(browser, tag, shared):
    tag(["The bank"])
    browser.click(".others summary")
    senses = browser.texts(".candidate b")
    assert len(senses) >= 10 and len(browser.texts(".candidate .definition")) == len(senses)
    assert "sloping land" in browser.element(".candidate", "bank.n.01").text
    assert "_" not in "".join(browser.texts(".source .row > :first-child"))
    assert not {"mass", "conflict"} & set(browser.element("#evidence").text.lower().split())


def test_a_sense_that_wordnet_lacks_has_its_own_definition(browser, tag, shared):
    tag(["The build failed in the cloud, so I listened to a podcast."])
    browser.click(".target", "cloud")
    own = "remote servers that store data and run software, reached over the internet"
    assert browser.text("#evidence h2") == "cloud → a kind of computer_network.n.01"
    assert browser.text(".broader") == (
        f"Here it means “{own}”. WordNet lacks this sense, and computer_network.n.01 is only the "
        "nearest broader synset."
    )
    assert browser.texts(".candidate b")[0] == "a kind of computer_network.n.01"
    assert browser.texts(".candidate .definition")[0] == own
    assert browser.element(".chosen").get_attribute("data-sense").startswith("a kind of ")
    browser.click(".target", "failed")
    assert browser.texts(".broader") == browser.texts(".asked") == []


def test_a_rival_reading_has_its_own_definitions_too(shared):
    nlp = spacy.blank("en")
    finder = nlp.add_pipe("ds_wsd").models[0].finder
    ids = finder.inventory.frames.row(finder.inventory.index["stream.v"])
    lacking = {
        (finder.inventory.senses[one], finder.facts(one).definition)
        for one in range(ids.start, ids.stop)
        if not finder.is_exact(one)
    }
    (shown,) = tagged_page.explained_documents(nlp, [Record("It is streaming")])
    senses = shown.targets[-1]["senses"]
    assert lacking and lacking <= {(name, told) for name, _, told, exact in senses if not exact}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("<i>river</i>", "answered <i>river</i>. Its reliability is taken as"),
        ("*", "answered “none of these”."),
        (None, "gave no usable answer."),
    ],
)
def test_who_was_asked_and_what_was_answered(browser, awkward_model, tmp_path, answer, words):
    def oracle(questions):
        return [answer] * len(questions)

    oracle.name = "<b>oracle</b>"
    nlp = spacy.load(awkward_model)
    nlp.get_pipe("ds_wsd").ask = oracle
    page = tagged_page.tagged_page([tagged_page.explained_documents(nlp, [Record("bank")])])
    (tmp_path / "page.html").write_text(page, "utf-8")
    browser.open(tmp_path / "page.html")
    assert browser.text(".asked").startswith(f"<b>oracle</b> was asked, and {words}")


def test_a_server_that_was_asked_is_named(browser, tag, awkward_model, tmp_path, monkeypatch):
    monkeypatch.setenv("DS_WSD_HOME", str(tmp_path))
    with serving() as server:
        tag(["bank"], "--model", awkward_model, "--ask", server.url, "--ask-model", "tiny")
    assert "tiny" in browser.text(".asked b") and "was asked, and answered" in browser.text(
        ".asked"
    )


@pytest.fixture(scope="module")
def defined_model(root, tmp_path_factory):
    folder, assets = tmp_path_factory.mktemp("defined"), root / "assets"
    train(assets / "sample.jsonl", inventory=assets / "inventory.yml").to_disk(folder)
    return folder


def test_abstentions_and_the_key_for_doubt(browser, tag, defined_model, root, sizes):
    sure = "We moored the boat in the reeds by the muddy bank of the river."
    tag(
        [*[sure] * 30, "bank", *[sure] * 30, "bank"],
        "--model",
        defined_model,
        "--min-confidence",
        0.9,
    )
    assert "the sloping ground" in browser.texts(".candidate .definition")[0]
    assert len(browser.texts(".target.abstained")) == 2 and not browser.texts(".target.doubtful")
    assert browser.text(".sample.abstained") == "2 abstained"
    for size in sizes:
        browser.resize(size)
        for key, index in [("n", 30), ("n", 61), ("n", 30), ("p", 61)]:
            browser.type(key)
            assert browser.run(CHOSEN) == index
            assert browser.in_view(".chosen") and browser.in_view("#evidence h2")
    assert "needs 90%" in browser.text("#why")
    assert browser.run("() => document.documentElement.scrollWidth") <= sizes[1][0]
    for _ in range(12):  # Shift-Tab
        browser.actions().key_down("\ue008").send_keys("\ue004").key_up("\ue008").perform()
        assert browser.in_view(".chosen")
    assert browser.run(CHOSEN) == 49


def test_a_page_that_is_too_long_says_where_it_stops(cli, awkward_model, tmp_path, monkeypatch):
    monkeypatch.setattr(tagged_page, "MAX_TARGETS", 3)
    (tmp_path / "a.txt").write_text("bank and bank\n" * 3)
    with pytest.warns(WsdWarning, match=r"stops at .*a\.txt:2"):
        html = cli("tag", tmp_path / "a.txt", "--model", awkward_model, "--format", "html").out
    assert html.count("<mark") == 3
    assert "The page stops at" in html


def test_senses_render_in_displacy(browser, sample_model, tmp_path):
    doc = spacy.load(sample_model)("The boat drifted to the muddy bank of the river.")
    html = displacy.render(doc, style="span", page=True, options={"spans_key": "senses"})
    (tmp_path / "displacy.html").write_text(html, "utf-8")
    browser.open(tmp_path / "displacy.html")
    assert browser.text(".spans > span").split() == ["bank", "river"]
