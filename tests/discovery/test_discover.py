"""From raw text to a draft glossary."""

import csv

import openpyxl
import pytest

from spacy_ds_wsd import ConfigError, discover, meaning, train
from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.discovery.definitions import defined_in
from spacy_ds_wsd.discovery.excerpts import Sample

DEFINED = [
    "Open a pull request (PR) for each change. A reviewer merges the PR into the branch.",
    "Small Pull Requests (PRs) are merged sooner. Rebase the PR before the review.",
    "Each pull-request (PR) runs the tests.",
    "She works in public relations (PR). Good PR brings the brand press coverage.",
]
RIVER = [
    "Ducks nested on the muddy bank of the river.",
    "Reeds grow along the river bank, by the water.",
    "We fished from the grassy bank of the stream.",
    "The boat drifted to the far bank of the river.",
    "Flood water rose over the bank of the stream.",
    "Willows line the steep bank of the river.",
    "An otter slid down the muddy bank into the water.",
    "The river burst its bank after the rain.",
]
MONEY = [
    "The bank lent money to the firm.",
    "She opened a savings account at the bank.",
    "The bank raised the interest on loans.",
    "He paid the cash into his bank account.",
    "The bank lent them money for a mortgage.",
    "Customers took their money out of the bank.",
    "The bank charges a fee on each loan.",
    "Investors put their savings in the bank.",
]
JARGON = [
    f"The frobnicator {does} the log files on the server."
    for does in ("reads", "writes", "rotates", "deletes", "copies")
]
TEXTS = [*DEFINED, *RIVER, *MONEY, *JARGON]
GERMAN = [
    *(f"Der Flansch am Rohr ist {wie}." for wie in ("rostig", "alt", "undicht", "neu")),
    "Das Deutsche Rote Kreuz (DRK) hilft.",
]


@pytest.fixture(scope="module")
def draft():
    return discover(iter(TEXTS))


@pytest.fixture
def corpus(tmp_path):
    (path := tmp_path / "texts.txt").write_text("\n".join(TEXTS))
    return path


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We use a write-ahead log (WAL) here.", [("WAL", "write-ahead log")]),
        ("The TTL (time to live) ran out.", [("TTL", "time to live")]),
        ("Ask the Office of Fair Trading (OFT, 2010).", [("OFT", "Office of Fair Trading")]),
        ("An electrocardiogram (ECG) was taken.", [("ECG", "electrocardiogram")]),
        ("It tests theory of\nmind (ToM).", [("ToM", "theory of mind")]),
        ("She flew to Lyon (France) by night (UTC).", []),
        ("It is very important (VI), as shown (see below).", []),
        ("a pull request (often shortened to PR)", [("PR", "pull request")]),
        ("the open data model (OD model)", [("OD", "open data")]),
        ("by Acme Data, Inc. (ADI)", [("ADI", "Acme Data, Inc.")]),
        ("Use **continuous integration** (`CI`) daily.", [("CI", "continuous integration")]),
        ("a _virtual machine_ [VM] has a disk", [("VM", "virtual machine")]),
        ("with two-factor authentication (2FA)", [("2FA", "two-factor authentication")]),
        ("a merge request (MR or patch)", [("MR", "merge request")]),
        ('the CLI (short for "command line interface")', [("CLI", "command line interface")]),
        ("an extensible data format (XDF)", [("XDF", "extensible data format")]),
        ("the World Wide Widget Council (W3C)", [("W3C", "World Wide Widget Council")]),
    ],
)
def test_definitions_of_abbreviations(text, expected):
    assert [(one.short, one.long) for one in defined_in(text)] == expected


def test_a_dotted_abbreviation_has_its_uses():
    draft = discover(["The United States (U.S.) team won. The U.S. coach spoke."])
    assert draft["U.S."]["senses"]["United States"]["count"] == 2


def test_variants_are_merged_and_other_long_forms_are_senses(draft):
    senses = draft["PR"]["senses"]
    assert [(label.lower(), one["count"]) for label, one in senses.items()] == [
        ("pull request", 5),
        ("public relations", 2),
    ]
    assert "Good PR brings the brand press coverage." in senses["public relations"]["examples"]


def test_jargon_ranks_above_ordinary_words(draft):
    terms = list(draft)
    assert terms.index("frobnicator") < terms.index("river") and "the" not in terms
    (sense,) = draft["frobnicator"]["senses"].values()
    assert sense["count"] == len(JARGON) and set(sense["examples"]) == set(JARGON)


def test_the_order_of_the_texts_changes_no_term_or_sense(draft):
    assert list(discover([*DEFINED, *reversed(TEXTS[len(DEFINED) :])]).items()) == [*draft.items()]


def test_a_named_words_uses_are_parted_into_senses(corpus):
    found = discover(corpus, terms=["bank", "absent"])
    assert list(found) == ["bank"]
    senses = found["bank"]["senses"]
    assert list(senses)[:2] == ["bank.n.01", "depository_financial_institution.n.01"]
    assert len(senses) <= 6 and sum(one["count"] for one in senses.values()) == len(RIVER + MONEY)
    for examples in (set(one["examples"]) for one in senses.values()):
        assert examples <= set(RIVER) or examples <= set(MONEY)
    assert "money" in senses["depository_financial_institution.n.01"]["cues"]
    nlp = train(inventory=found)
    for text, alike in [("The bank of the river fell.", RIVER), ("The bank gave a loan.", MONEY)]:
        assert senses[nlp(text)[1]._.sense]["examples"][0] in alike


def test_another_language():
    found = discover(GERMAN, terms=["DRK", "Flansch"], base="blank:de")
    assert list(found["DRK"]["senses"]) == ["Deutsche Rote Kreuz"]
    assert [one["count"] for one in found["Flansch"]["senses"].values()] == [4]


def test_a_german_noun_can_be_jargon():
    assert "Flansch" in discover(GERMAN, base="blank:de")


@pytest.mark.parametrize("texts", [[], ["", " \n"], ["..."]])
@pytest.mark.parametrize("terms", [None, ["bank"]])
def test_no_text_gives_no_terms(texts, terms):
    assert discover(texts, terms=terms) == {}


def test_an_empty_term_is_refused():
    with pytest.raises(ConfigError, match="needs a word"):
        discover(TEXTS, terms=[" "])


def test_a_sample_is_bounded_whatever_the_order():
    first, second = Sample(300), Sample(300)
    for one, other in zip(TEXTS * 2, reversed(TEXTS * 2)):
        first.add(one)
        second.add(other)
    assert first.passages == second.passages
    assert 200 < len("".join(first.passages)) <= 300 and first.share < 0.5


@pytest.mark.parametrize("name", ["draft.csv", "draft.xlsx"])
def test_the_table_reads_as_the_function_returns_it(cli, corpus, draft, tmp_path, name):
    done = cli("discover", corpus, "--output", table := tmp_path / name)
    assert f"{len(draft)} term(s)" in done.err
    assert read_inventory(table) == read_inventory(draft)


@pytest.mark.filterwarnings("error::spacy_ds_wsd.errors.WsdWarning")
def test_train_and_label_read_the_table_unchanged(cli, corpus, flask, monkeypatch, tmp_path):
    table, model, shown = tmp_path / "draft.csv", tmp_path / "model", []
    done = cli("discover", corpus, "-o", table, "--term", "PR", "--term", "absent")
    assert "no occurrence of 'absent'" in done.err
    assert "Read 1 term(s) and 2 sense(s)" in cli("train", "--inventory", table, "-o", model).err
    told = cli("explain", "The brand hired a PR firm for the press.", "--model", model).out
    assert "PR → public relations" in told

    def look(server):
        shown.append(server.app.test_client().get("/state").text)
        server.server_close()

    monkeypatch.setattr("werkzeug.serving.BaseWSGIServer.serve_forever", look)
    cli("label", corpus, "--inventory", table, "-o", tmp_path / "labels.jsonl", "--port", 0)
    assert "public relations" in shown[0]


def test_formulas_stay_text(cli, tmp_path):
    (path := tmp_path / "texts.txt").write_text(formula := "=1+1 in a pull request (PR)")
    for name in ("draft.csv", "draft.xlsx"):
        cli("discover", path, "-o", tmp_path / name)
        assert read_inventory(tmp_path / name)[0].senses[0].examples == (formula,)
    (row,) = csv.DictReader((tmp_path / "draft.csv").read_text("utf-8-sig").splitlines())
    assert row["examples"] == f"'{formula}"
    cell = openpyxl.load_workbook(tmp_path / "draft.xlsx").active["F2"]
    assert (cell.value, cell.data_type) == (formula, "s")


@pytest.mark.parametrize(
    ("name", "cause"),
    [("new.csv", "No terms were found"), ("new.yml", "name a .csv"), ("old.csv", "--overwrite")],
)
def test_the_command_writes_nothing_after_a_mistake(cli, tmp_path, name, cause):
    (tmp_path / "empty.txt").touch()
    (old := tmp_path / "old.csv").write_text("term,sense\nPR,edited\n")
    done = cli("discover", tmp_path / "empty.txt", "-o", tmp_path / name)
    assert done.code == 1 and cause in done.err
    assert not [*tmp_path.glob("new.*")] and "edited" in old.read_text()


def test_a_synset_that_is_its_own_parent_is_exact():
    nlp = train(inventory={"bank": {"senses": {"bank.n.01": {"is_a": "bank.n.01"}}}}, closed=True)
    assert meaning(nlp("a bank")[1], definition=False).hypernyms == ("slope.n.01",)


def test_names_and_pieces_of_words_are_no_jargon():
    said = "Zorb Quillas won't fix the frobnicator on day {}, and we told Zorb Quillas so."
    assert [t for t in discover(map(said.format, range(6))) if t != "day"] == ["frobnicator"]
