"""The page of `evaluate --report` and `cv --report`."""

import json

import pytest

from spacy_ds_wsd import train
from spacy_ds_wsd.errors import WsdWarning

DIRECTION = "getComputedStyle(one).direction"


@pytest.fixture
def report(browser, cli, tmp_path):
    """Runs a command, opens its report, and returns what `--json` printed."""

    def report(*arguments):
        done = cli(*arguments, "--json", "--report", tmp_path / "report.html")
        assert done.code == 0, done.err
        browser.open(tmp_path / "report.html")
        return json.loads(done.out)

    return report


@pytest.mark.parametrize("command", ["evaluate", "cv"])
def test_the_figures_and_errors(browser, report, awkward, awkward_labels, awkward_model, command):
    (markup, first), (hebrew, second) = awkward.items()
    wrong = first.replace("bank", f"[bank|{hebrew}]"), second.replace("bank", f"[bank|{markup}]")
    options = ("--model", awkward_model) if command == "evaluate" else ("--folds", 7)
    summary = report(command, awkward_labels(*wrong), *options)
    assert browser.text("#accuracy") == f"{12 / 14:.1%}"
    assert browser.text("#ece") == f"{summary['ece']:.3f}"
    assert browser.texts(".matrix td") == ["6", "1", "1", "6"]
    assert set(browser.texts(".matrix th b")) == set(awkward)
    dots = browser.each("#calibration circle title", "one.textContent")
    assert sum(int(dot.split()[0]) for dot in dots) == 14
    assert len(browser.element("#coverage polyline").get_attribute("points").split()) == 14
    linear = browser.element("#sources tr", "linear").text
    assert f"{summary['baselines']['linear']:.1%}" in linear
    errors = dict(browser.each("#errors .text", f"[one.textContent, {DIRECTION}]"))
    assert errors == {first: "ltr", second: "rtl"}
    assert browser.each("img", "1") == []


def test_thresholds_and_equal_terms(browser, report, root, sample_model, sizes):
    data = root / "assets" / "sample-test.jsonl"
    everything = report("evaluate", data, "--model", sample_model)
    row = everything["for_precision"]["0.99"]
    cells = browser.texts("#thresholds tr:nth-child(4) td")
    assert cells[:2] == ["For 99% precision", f"{row['threshold']:g}"]
    assert (cells[2], cells[4]) == (f"{row['precision']:.1%}", f"{row['answered']:.1%}")

    least = next(row["threshold"] for row in everything["thresholds"] if row["answered"] < 1)
    summary = report("evaluate", data, "--model", sample_model, "--min-confidence", least)
    assert 0 < summary["answered"] < 1
    assert browser.text("#precision") == f"{summary['precision']:.1%}"
    combined = [f"{everything['accuracy']:.1%}", f"{summary['precision']:.1%}"]
    assert browser.texts("#sources .total td")[1:3] == combined
    assert "(no answer)" in browser.texts(".matrix th")
    browser.click("#error-kind option", "Unanswered")
    browser.expect("#error-count", f"{round(40 * (1 - summary['answered']))} of")
    browser.resize(sizes[1])
    assert browser.run("() => document.documentElement.scrollWidth") <= sizes[1][0]


@pytest.fixture(scope="module")
def many_terms(labels_file, tmp_path_factory):
    """Term n has n + 1 errors. The last term has only two examples, both wrong."""
    names = [f"term{n}" for n in range(58)]
    label = "a label that is the same for a long while, and then ends in {}".format
    right = [f"{kind} [{name}|{label(kind)}]" for name in names for kind in ("red", "blue")]
    folder = tmp_path_factory.mktemp("many")
    train(labels_file(*right, *right), config="paper", folds=2).to_disk(folder)
    wrong = [
        f"red [{name}|{label('blue')}]" for n, name in enumerate(names[:-1]) for _ in range(n + 1)
    ]
    return folder, labels_file(*right[:-2], *wrong, *[f"blue [term57|{label('red')}]"] * 2)


def test_every_term_and_error_can_be_reached(browser, report, many_terms):
    model, data = many_terms
    report("evaluate", data, "--model", model)
    assert len(browser.texts("#terms tbody tr")) == 58
    assert browser.texts("#terms tbody button")[0] == "term56"
    browser.click("#terms th button", "Accuracy")
    browser.click("#terms tbody button")
    assert "term57" in browser.text("#matrix-title")
    assert [label[-4:] for label in browser.texts(".matrix th b")] == [" red", "blue"]
    assert browser.each(".matrix th", "one.scrollWidth <= one.clientWidth") == [True] * 5
    last = len(data.read_text().splitlines())
    assert browser.texts("#errors .place") == [f"labels.jsonl:{last - 1}", f"labels.jsonl:{last}"]

    browser.element("#term-filter").send_keys("TERM49")
    browser.click("#terms tbody button")
    browser.click(".matrix td button", "50")
    browser.click("#more-errors")
    assert browser.texts("#errors mark") == ["term49"] * 50
    browser.click("#narrowed")
    browser.element("#error-filter").send_keys("blue term57")
    browser.expect("#error-count", "2 of 1,655")


def test_a_search_replaces_the_chosen_term(browser, report, labels_file):
    lines = [
        f"{kind} {n} [{term}|{kind}]"
        for term in ("bank", "banker", "line")
        for kind in ("red", "blue")
        for n in range(6)
    ]
    wrong = [f"red [{term}|blue]" for term in ("bank", "banker", "line")]
    report("cv", labels_file(*lines, *wrong, "blue [banker|red]"), "--folds", 3)
    everything = browser.texts("#errors mark")
    assert set(everything) == {"bank", "banker", "line"}

    def search(text):
        browser.element("#term-filter").send_keys("\ue003" * 10, text)  # after backspaces

    for also_a_cell in (False, True):
        search("")
        browser.click("#terms tbody button", "line")
        if also_a_cell:
            browser.click(".matrix td button")
        search("Bank")
        assert browser.text("#matrix-title") == "Which senses of “bank” are confused"
        assert browser.texts("#terms .chosen button") == ["bank"]
        assert browser.texts("#errors mark") == ["bank"] * everything.count("bank")
    search("<b>x")
    assert browser.text("#no-term") == "No term matches “<b>x”."
    assert not browser.element("#confusions").is_displayed()
    assert browser.texts("#errors mark") == []
    search("")
    assert browser.text("#no-term") == "" and browser.element("#confusions").is_displayed()
    assert browser.texts("#errors mark") == everything
    browser.element("#error-filter").send_keys("nowhere")
    browser.expect("#error-count", "No error matches")


def test_errors_in_files_of_one_name_differ(browser, report, labels_file, sample_model):
    files = [labels_file("Reeds line the muddy river [bank|finance].") for _ in range(2)]
    report("evaluate", *files, "--model", sample_model)
    assert browser.texts("#errors .place") == [f"{one.parent.name}/labels.jsonl:1" for one in files]


def test_a_report_where_raw_text_gives_no_answer(browser, report, labels_file, sample_model):
    report("evaluate", labels_file("The river [bnak|river|bank]."), "--model", sample_model)
    assert browser.texts("#thresholds .wanted .figure") == ["No threshold reaches it"] * 3


def test_senses_are_defined_and_errors_cite_their_own_line(browser, report, shared, tmp_path):
    words = [
        '<wf lemma="the" pos="DET">the</wf>',
        '<instance id="d0.t{}" lemma="bank" pos="NOUN">bank</instance>',
    ]
    lines = [
        "<corpus>",
        '<text id="d0">',
        "<sentence>",
        *words,
        *words,
        "</sentence></text></corpus>",
    ]
    data = tmp_path / "a.data.xml"
    data.write_text("\n".join(lines).format(0, 1))
    (tmp_path / "a.gold.key.txt").write_text("d0.t1 bank%1:04:00::\n")
    report("evaluate", data)
    assert browser.text("#errors .place") == "a.data.xml:7 · id d0.t1"
    assert "a flight maneuver" in browser.text("#errors article")
    assert len(browser.texts(".matrix .meaning")) == 2
    assert browser.texts("#parts td")[:3] == ["NOUN", "1", "0.0%"]


def test_an_inventory_defines_and_warnings_are_shown(browser, report, labels_file, root):
    lines = [f"{n} [ban|{sense}|bank]k" for n in range(2) for sense in ("river", "finance")]
    inventory = root / "assets" / "inventory.yml"
    with pytest.warns(WsdWarning, match="inside a token"):
        summary = report("cv", labels_file(*lines), "--folds", 2, "--inventory", inventory)
    assert "inside a token" in summary["warnings"][0]
    assert summary["warnings"][0] in browser.text(".warning")
    assert "the sloping ground" in browser.text(".matrix .meaning")
