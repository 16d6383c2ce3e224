"""Pipelines and their results survive every way that spaCy has of moving them."""

import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_ds_wsd import ConfigError, ModelError, train
from spacy_ds_wsd.loading import open_pipeline, save_pipeline

TEXTS = ["The bank pays interest.", "", "No target.", "Discharge from the wound, by the river bank"]


@pytest.fixture(scope="module")
def nlp(root):
    return train(root / "assets" / "sample.jsonl")


def through_disk(nlp, folder):
    nlp.to_disk(folder)
    return spacy.load(folder)


def through_bytes(nlp, _):
    return spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())


def through_pickle(nlp, _):
    return pickle.loads(pickle.dumps(nlp))


def through_sourcing(nlp, _):
    other = spacy.blank("en")
    other.add_pipe("ds_wsd", source=nlp)
    return other


@pytest.mark.parametrize("move", [through_disk, through_bytes, through_pickle, through_sourcing])
def test_a_moved_pipeline_answers_the_same(nlp, results, tmp_path, move):
    expected = list(map(results, nlp.pipe(TEXTS)))
    moved = move(nlp, tmp_path)
    assert list(map(results, moved.pipe(TEXTS))) == expected
    assert moved.get_pipe("ds_wsd").to_bytes() == nlp.get_pipe("ds_wsd").to_bytes()


def test_a_pickle_works_in_a_fresh_process(nlp):
    script = (
        "import pickle, sys; print(pickle.load(sys.stdin.buffer)('muddy river bank')[2]._.sense)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(nlp), capture_output=True
    )
    assert done.stdout.split() == [b"river"], done.stderr.decode()


def test_a_model_brings_its_sources_to_any_component(root, results):
    paper = train(root / "assets" / "sample.jsonl", sources="paper")
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd").from_bytes(paper.get_pipe("ds_wsd").to_bytes())
    assert results(nlp(TEXTS[0])) == results(paper(TEXTS[0]))


def by_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(data).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "move",
    [
        by_docbin,
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc.from_docs([doc]),
        lambda doc: doc.copy(),
    ],
)
def test_a_moved_doc_keeps_its_results(nlp, results, move):
    doc = nlp(TEXTS[0])
    assert results(move(doc)) == results(doc)


def test_results_survive_json_slicing_and_joining(nlp):
    doc = nlp(TEXTS[0])
    bpa = doc[1]._.sense_bpa
    as_json = doc.to_json(underscore=["sense", "sense_bpa", "sense_set"])
    assert Doc(nlp.vocab).from_json(as_json)[1]._.sense_bpa == bpa
    assert doc[1:].as_doc(copy_user_data=True)[0]._.sense_bpa == bpa
    assert Doc.from_docs([nlp("Well ."), doc])[3]._.sense_bpa == bpa


def test_two_processes_answer_as_one(nlp, results):
    both = nlp.pipe(TEXTS * 3, n_process=2, batch_size=2)
    assert list(map(results, both)) == list(map(results, nlp.pipe(TEXTS * 3)))


def test_saving_replaces_a_model_but_no_other_files(nlp, tmp_path):
    save_pipeline(nlp, tmp_path)
    save_pipeline(nlp, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ConfigError, match=r"notes\.txt"):
        save_pipeline(nlp, tmp_path)
    assert (tmp_path / "notes.txt").read_text() == "mine"


@pytest.mark.filterwarnings("ignore:.*was trained in the language")
def test_a_model_opens_on_another_base(sample_model):
    moved = open_pipeline(sample_model, "blank:de")
    assert moved.lang == "de"
    assert moved("muddy river bank")[2]._.sense == "river"
    with pytest.raises(ModelError, match="ds-wsd download de"):
        open_pipeline(sample_model, "blank:de", wordnet=True)("Bank")
