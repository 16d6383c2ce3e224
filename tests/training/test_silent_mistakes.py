"""Training either does what was meant, or says what is wrong."""

import json

import pytest
import spacy

from spacy_ds_wsd import DataError, records, train
from spacy_ds_wsd.corpora.limits import MAX_SENSES

BANKS = [f"{words} [bank|{sense}|bank]" for sense, words in (("river", "muddy"), ("money", "rich"))]


def test_a_base_keeps_its_other_terms(cli, root, labels_file, tmp_path):
    train(inventory=root / "assets" / "glossary.csv").to_disk(base := tmp_path / "base")
    labels = labels_file("six weeks of [PT|rehab]", "the muddy [bank|river]")
    assert cli("train", labels, "--base", base, "-o", tmp_path / "new").code == 0
    old, new = spacy.load(base), spacy.load(tmp_path / "new")
    text = "Chemotherapy put her MM into remission."
    assert new(text)[3]._.sense_probs == old(text)[3]._.sense_probs is not None
    assert [new(one)[1]._.sense for one in ("of PT", "muddy bank")] == ["rehab", "river"]


@pytest.mark.parametrize(
    "stray", ["by [the|river|bank] bank", "The bank lent us money [1|money|bank]."]
)
def test_a_label_that_is_not_on_its_term_is_an_error_with_its_line(labels_file, stray):
    with pytest.raises(DataError, match=r"labels\.jsonl:3"):
        train(labels_file(*BANKS, stray))


def test_a_footnote_in_a_table_is_no_target(tmp_path):
    rows = "The muddy [bank].,river,bank", "The bank lent us money [1].,money,bank"
    (path := tmp_path / "labels.csv").write_text("\n".join(["text,sense,term", *rows]))
    assert [row["text"] for row in records(train(path)("Table 1 shows a bank."))] == ["bank"]


def test_inflections_and_listed_forms_are_not_stray(labels_file):
    labels = labels_file("two [geese|bird|goose]", "an [MI|attack|infarction]", *BANKS)
    inventory = {"infarction": {"forms": ["MI"], "senses": {"attack": "of the heart"}}}
    assert train(labels, inventory=inventory)("the geese")[1]._.sense == "bird"


def test_every_label_is_counted(cli, labels_file, monkeypatch, tmp_path):
    monkeypatch.setattr("spacy_ds_wsd.training.trainer.JUDGED_SENSES", 20)
    labels = labels_file(*(f"w{number} {line}" for number in range(15) for line in BANKS))
    result = cli("train", labels, "-o", tmp_path / "model")
    assert "30 label(s)" in result.out + result.err


def test_an_inventory_keeps_to_the_limit_of_senses():
    with pytest.raises(DataError, match=r"1,?000"):
        train(inventory={"bank": [f"sense {number}" for number in range(MAX_SENSES + 1)]})


def test_a_glossarys_most_frequent_sense_is_that_of_the_data(cli, labels_file, tmp_path):
    train(inventory={"bank": ["aaa", "zzz"]}).to_disk(tmp_path / "model")
    labels = labels_file("a [bank|aaa]", "b [bank|zzz]", "c [bank|zzz]", "d [bank|zzz]")
    result = cli("evaluate", labels, "--model", tmp_path / "model", "--json")
    assert json.loads(result.out)["baselines"]["most frequent sense"] == 0.75
