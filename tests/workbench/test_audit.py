import json

import pytest

from spacy_ds_wsd.corpora.options import ReadOptions
from spacy_ds_wsd.lexicon.glossary import SenseEntry, Term
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.workbench.audit import audit

HEADER = "text,label,word,start,end,lemma"
CLEAN = [f"{kind} [bank] {n},{kind}" for n in range(8) for kind in ("river", "money")]
NEXT = len(CLEAN) + 2


@pytest.fixture(scope="module")
def nlp():
    return new_pipeline("blank:en")


@pytest.fixture
def check(nlp, tmp_path):
    def check(rows, terms=(), dispute=False, name="a.csv"):
        path = tmp_path / name
        path.write_text("\n".join([HEADER, *rows] if name == "a.csv" else rows), "utf-8")
        return audit(nlp, [path], ReadOptions(), terms, dispute=dispute)

    return check


def found(result):
    return [(one.severity, one.kind, int(one.place.rpartition(":")[2])) for one in result.findings]


def test_clean_data_has_no_findings(check):
    result = check([*CLEAN, "river [Banks],river,,,,bank"], dispute=True)
    assert (result.n_labels, result.findings, result.disputed) == (len(CLEAN) + 1, [], [])


@pytest.mark.parametrize(
    ("row", "severity", "kind", "words"),
    [
        ("the bank,river,,4,7,bank", "error", "boundary", "cover 'ban'"),
        ("the shore,river,bank", "error", "unreadable", "is not a word of"),
        ("bank to bank,river,bank", "error", "unreadable", "occurs 2 times"),
        ("the [bank],River", "error", "spelling", "differs from 'river'"),
        ("the [bank],ri ver", "error", "spelling", "differs from 'river'"),
        ("river [bank] 0,money", "error", "conflict", "a.csv:2"),
        ("river [bank] 0,river", "warning", "duplicate", "a.csv:2"),
        ("planes [bank],tilt", "warning", "few-examples", "has 1 example"),
        ("the [bank],", "warning", "unlabelled", "leaves it out"),
        ("the bank,river,,0,3,bank", "error", "other-word", "is on 'the', which is not a form"),
    ],
)
def test_each_fault_is_found_on_its_line(check, row, severity, kind, words):
    result = check([*CLEAN, row])
    assert found(result) == [(severity, kind, NEXT)]
    assert words in result.findings[0].message


def test_none_of_these_is_no_fault_and_no_sense(check):
    assert check([*CLEAN, "blood [bank],*"]).findings == []
    assert found(check([*CLEAN[::2], "blood [bank],*"])) == [("warning", "one-sense", 2)]


def test_labels_that_differ_in_how_an_accent_is_stored(check):
    rows = [row.replace(",river", ",rivi\u00e8re") for row in CLEAN]
    assert found(check([*rows, "a [bank],rivie\u0300re"])) == [("error", "spelling", NEXT)]


def test_an_inventory_says_which_senses_and_forms_to_expect(check):
    term = Term("bank", ("bank", "shore"), (SenseEntry("river"), SenseEntry("tilt")))
    result = check([*CLEAN, "the [shore],river,,,,bank"], [term])
    assert found(result) == [("warning", "few-examples", 2), ("warning", "unlisted", 3)]


def test_a_wrong_label_is_disputed(check):
    (disputed,) = check([*CLEAN, "river [bank] 9,money"], dispute=True).disputed
    assert (disputed.place.rpartition(":")[2], disputed.answer.best) == (str(NEXT), "river")


def test_data_too_thin_to_learn_from(check):
    assert [one.kind for one in check(["a [bank],"]).findings] == ["unlabelled", "no-labels"]
    spans = [{"start": 0, "end": 7, "label": "a"}, {"start": 4, "end": 7, "label": "b"}]
    result = check([json.dumps({"text": "hot dog", "spans": spans})], dispute=True, name="a.jsonl")
    assert {"overlap", "one-sense", "not-validated"} <= {one.kind for one in result.findings}
