"""Saying that no listed sense is meant."""

import json

import numpy as np
import pytest
import spacy

from spacy_ds_wsd import DataError, records, train
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.sources.prior import learned_smoothing

DEFINITIONS = {
    "branch": "a line of development in a version control repository, made of commits",
    "commit": "a snapshot of the files in a repository, with its author and log message",
    "hook": "a script that the version control program runs on a commit or push",
    "head": "a reference to the latest commit of a branch in the repository",
    "bare repository": "a repository with no working directory of checked-out files",
}
SOFTWARE = {term: {"senses": {f"git {term}": text}} for term, text in DEFINITIONS.items()}
OAK = "A bird sat on a branch of the oak tree."
PT = {"PT": ["physical therapy", "prothrombin time"]}


@pytest.fixture(scope="module")
def software():
    return train(inventory=SOFTWARE)


def senses(nlp, text):
    return [row["sense"] for row in records(nlp(text))]


def test_an_everyday_word_needs_evidence_of_the_field(software):
    assert senses(software, "Push your changes to a new branch of the repository.") == [
        "git branch"
    ]
    doc = software(OAK)
    (row,) = records(doc)
    assert (row["sense"], row["reason"], len(doc.spans["senses"])) == (None, "unlisted", 0)
    assert (
        row["confidence"] == pytest.approx(1 - doc[5]._.sense_bpa["*"]) and row["ignorance"] > 0.5
    )
    assert doc[5]._.sense_probs == {"git branch": 1}
    assert "none of" in str(software.get_pipe("ds_wsd").explain(doc[5])).lower()


def test_the_rest_of_the_document_is_evidence(software):
    vague = "Yesterday my sister made another branch, and it looked quite nice to everyone at home."
    manual = (
        " Clone the repository, edit the source files, and merge the pull request on the server."
    )
    assert senses(software, vague) == [None]
    assert senses(software, vague + manual * 3) == ["git branch"]


def test_a_special_term_and_a_bare_text_keep_their_only_sense(software):
    assert senses(software, "The farmer spoke of a bare repository.") == ["git bare repository"]
    assert senses(train(inventory={"PR": ["pull request"]}), "Merge the PR.") == ["pull request"]
    assert senses(train(inventory={"branch": ["b1"]}), OAK) == ["b1"]  # nothing is known of it


def test_labelling_one_term_of_a_base_keeps_its_field(software, labels_file, tmp_path):
    software.to_disk(tmp_path / "base")
    labels = labels_file("Push the commit to a new [branch|git branch] of the repository.")
    assert senses(train(labels, base=tmp_path / "base"), OAK) == [None]


def test_a_variant_of_a_long_form_is_no_other_sense():
    nlp = train(inventory={"MAC": ["media access control", "message authentication code"]})
    assert senses(nlp, "The medium access control (MAC) layer.") == ["media access control"]


def test_rest_does_not_tie_an_abbreviation_to_the_field():
    code = {"senses": {"code": "message authentication code, made with a key"}, "rest": "wordnet"}
    nlp = train(inventory={**SOFTWARE, "MAC": code})
    assert senses(nlp, "Verify the MAC with the secret key before decrypting.") == ["code"]


def test_closed_always_gives_the_best_sense(software, cli, tmp_path):
    software.to_disk(folder := tmp_path / "model")
    closed = spacy.load(folder, config={"components.ds_wsd.closed": True})
    assert [(row["sense"], row["confidence"]) for row in records(closed(OAK))] == [
        ("git branch", 1)
    ]
    (text := tmp_path / "oak.txt").write_text(OAK)
    assert "unlisted" in cli("tag", text, "--model", folder, "--format", "csv").out
    assert "unlisted" not in cli("tag", text, "--model", folder, "--format", "csv", "--closed").out


def test_an_unlisted_long_form_withholds_all_its_mentions():
    nlp = train(inventory=PT)
    assert senses(nlp, "Portuguese Telecom (PT) rose. Her knee needs PT.") == [None, None]
    assert senses(nlp, "Physical therapy (PT) helps. PT rose.") == ["physical therapy"] * 2
    assert senses(nlp, "She has exercises for her knee (PT) every week.") == ["physical therapy"]


@pytest.fixture
def taught(tmp_path):
    places = "pm [PT] on the west coast", "am [PT] in Seattle", "pm [PT], which is Pacific time"
    rows = [f'"The call starts at {hour} {place}",PT,*' for hour in (2, 5, 9) for place in places]
    rows += [
        f"Her {part} improved with [PT] exercises,PT,physical therapy" for part in ("knee", "hip")
    ]
    (path := tmp_path / "labels.csv").write_text("\n".join(["text,term,sense", *rows]))
    return path


def test_labels_teach_it(taught, cli, tmp_path):
    text = "The show starts at 7 pm PT on the west coast."
    assert senses(train(inventory=PT), text) != [None]
    nlp = train(taught, inventory=PT)
    assert senses(nlp, text) == [None] and set(nlp(text)[6]._.sense_probs) == set(PT["PT"])
    assert senses(nlp, "His back improved with PT exercises.") == ["physical therapy"]
    assert "*" not in nlp.get_pipe("ds_wsd").labels
    nlp.to_disk(tmp_path / "model")
    figures = json.loads(cli("evaluate", taught, "--model", tmp_path / "model", "--json").out)
    assert (figures["n"], figures["accuracy"], figures["withheld"]) == (11, 1, 0)


def test_an_inventory_cannot_list_it():
    with pytest.raises(DataError, match=r"\*"):
        train(inventory={"PT": ["physical therapy", "*"]})


def test_raw_text_tells_how_much_of_a_term_is_unlisted():
    def unlisted(raw):
        nlp = train(inventory={"PT": ["physical therapy"]}, unlabelled=raw)
        return nlp("They talked about PT again for an hour on Monday.")[3]._.sense_bpa["*"]

    clinic = [
        f"Knee exercises and massage in PT session {number} eased pain." for number in range(30)
    ]
    market = [
        f"Shares of the phone company PT rose {number} euros in Lisbon." for number in range(30)
    ]
    assert unlisted(clinic) < unlisted(None) < 0.5 < unlisted(market)


def test_wordnet_takes_what_is_withheld():
    rest = {term: {**entry, "rest": "wordnet"} for term, entry in SOFTWARE.items()}
    manual = [f"Merge branch {number} into the repository, and commit." for number in range(40)]
    for raw in (None, manual):
        nlp = train(inventory=rest, unlabelled=raw)
        assert senses(nlp, OAK) == ["branch.n.02"]
        assert senses(nlp, "She fell on the ice and hurt her head.") == ["head.n.01"]
        assert senses(nlp, manual[0]) == ["git branch", "git commit"]


def test_the_prior_learns_how_far_a_corpus_keeps_to_one_sense():
    frames = Ragged(np.full(30, 5))
    keeps, spreads = (np.tile(counts, 30) for counts in ([6, 0, 0, 0, 0], [2, 1, 1, 1, 1]))
    assert 10 * learned_smoothing(frames, keeps).max() < learned_smoothing(frames, spreads).min()
