from collections import Counter
from pathlib import Path

import pytest

from spacy_ds_wsd.corpora.inventory import read_inventory
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.errors import DataError, WsdWarning
from spacy_ds_wsd.lexicon.glossary import SenseEntry, Term

ASSETS = Path(__file__).parents[2] / "assets"
EXPECTED = Term("no", ("no", "nos"), (SenseEntry("01", "a number", ("1", "on")), SenseEntry("NA")))
YAML = """
no:
  forms: [nos]
  senses:
    01: {definition: a number, cues: [1, on]}
    NA:
"""
JSON = """{"terms": [{\n\t"term": "no", "forms": "nos", "senses": [
\t{"label": "01", "definition": "a number", "cues": [1, "on"]}, {"label": "NA", "cues": null}]}]}"""
TABLE = "Terms\nTerm;Sense;Forms;Definition;Cues\nno;01;nos;a number;1, on\n;NA\n"


@pytest.mark.parametrize(("name", "text"), [("a.yml", YAML), ("a.json", JSON), ("a.csv", TABLE)])
def test_every_format_gives_the_same_terms(save, name, text):
    assert read_inventory(save(name, text)) == [EXPECTED]


def test_short_forms(save):
    assert read_inventory(save("a.yml", "a: [x, y]\nb:\n  senses: {z: the last}\n")) == [
        Term("a", ("a",), (SenseEntry("x"), SenseEntry("y"))),
        Term("b", ("b",), (SenseEntry("z", "the last"),)),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yml", YAML.replace("cues", "clues"), ":5: .*'clues'"),
        ("a.yml", YAML.replace("NA", "01"), ":6: '01' is given twice"),
        ("a.yml", "a: [x]\nb:\n", ":2: 'b' has no senses"),
        ("a.yml", "a: [x\n", ":2: not valid YAML"),
        ("a.yml", "a: &x [y]\nb: *x\n", ":2: aliases"),
        ("a.yml", "[" * 1000, "limit of 100"),
        ("a.yml", "", "no terms"),
    ],
)
def test_mistakes_are_named(save, name, text, cause):
    with pytest.raises(DataError, match=cause):
        read_inventory(save(name, text))


def test_a_repeated_sense_is_one_and_capitals_make_another_term(save):
    terms = read_inventory(save("a.csv", TABLE + ";NA\nNO;x\n"))
    assert terms == [EXPECTED, Term("NO", ("NO",), (SenseEntry("x"),))]


@pytest.mark.parametrize(("name", "size"), [("sample.jsonl", 20), ("sample-test.jsonl", 5)])
def test_the_sample_agrees_with_its_inventory(name, size):
    terms = {term.lemma: term for term in read_inventory(ASSETS / "inventory.yml")}
    counts = Counter()
    for record in read_labelled(ASSETS / name):
        for mark in record.marks:
            assert record.text[mark.start : mark.end].lower() in terms[mark.lemma].forms
            counts[mark.lemma, mark.labels[0]] += 1
    assert set(counts) == {(t.lemma, sense.label) for t in terms.values() for sense in t.senses}
    assert min(counts.values()) == size


def test_an_accent_stored_two_ways_is_one_term(save):
    (term,) = read_inventory(save("a.csv", "term,sense\ncaf\u00e9,drink\ncafe\u0301,place\n"))
    assert [sense.label for sense in term.senses] == ["drink", "place"]


@pytest.mark.parametrize("heading", ["Définition", "DEFINITIONS", "Meaning"])
def test_other_headings_of_the_definition(save, heading):
    (term,) = read_inventory(save("a.csv", f"term;sense;{heading}\navocat;fruit;poire\n"))
    assert term.senses[0].definition == "poire"


def test_a_column_that_may_hold_the_definitions_is_not_dropped_in_silence(save):
    with pytest.warns(WsdWarning, match="nothing is read from 'Erklärung'"):
        read_inventory(save("a.csv", "term;sense;Erklärung\nBank;Sitz;ein Möbel\n"))
