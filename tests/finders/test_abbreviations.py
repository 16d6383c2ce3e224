"""An abbreviation is not the ordinary word with the same letters."""

import pytest
import spacy

from spacy_ds_wsd import train

TEXT = "Ms Lee waited 30 ms at the ATMs, as MS had struck. The atms list it."


def targets(nlp):
    return [token.text for token in nlp(TEXT) if token._.sense]


def test_a_word_labelled_only_in_capitals_needs_them(labels_file, tmp_path):
    labels = labels_file("She has [MS|disease].", "HE HAS [MS|disease].", "An [ATM|machine] broke.")
    train(labels).to_disk(tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    assert targets(nlp) == ["ATMs", "MS"]
    assert "only in capitals" in str(nlp.get_pipe("ds_wsd").explain(nlp(TEXT)[0]))


@pytest.mark.parametrize(
    "lines", [("She has [MS|disease].", "hx of [ms|disease]"), ("SHE HAS [MS|disease].",)]
)
def test_other_labels_match_any_case(labels_file, lines):
    assert targets(train(labels_file(*lines))) == ["Ms", "ms", "MS"]


@pytest.mark.parametrize(("forms", "found"), [("[]", ["MS"]), ("[ms]", ["Ms", "ms", "MS"])])
def test_an_inventory_decides_by_its_spelling(tmp_path, forms, found):
    (path := tmp_path / "terms.yml").write_text(
        f"MS: {{forms: {forms}, senses: [disease, degree]}}"
    )
    assert targets(train(inventory=path)) == found


def test_a_long_word_in_capitals_is_no_abbreviation(labels_file):
    nlp = train(labels_file("[DISCHARGE|release]: home today"))
    assert nlp("On discharge")[1]._.sense == "release"


@pytest.mark.parametrize(("term", "count"), [("MS", 1), ("ms", 2)])
def test_suggest_follows_the_spelling_of_its_term(cli, labels_file, tmp_path, term, count):
    (raw := tmp_path / "raw.txt").write_text("Signs of MS came early.\nIt took 30 ms in all.\n")
    labels = labels_file("She has [MS|disease].")
    done = cli("suggest", raw, "--term", term, "--labelled", labels)
    assert len(done.out.splitlines()) == count
