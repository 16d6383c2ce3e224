"""The component beside others in one pipeline, and its values wherever a Doc goes."""

import copy
import json
import pickle

import pytest
import spacy
import srsly
from spacy.tokens import Doc, DocBin

from spacy_ds_wsd import records, train
from spacy_ds_wsd.pipeline.extensions import DERIVED, STORED

TEXT = "The central bank raised interest rates for the geese."


def two(spans_key, senses=("money",)):
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    own = nlp.add_pipe("ds_wsd", "own", config={"spans_key": spans_key})
    own.from_bytes(train(inventory={"interest": list(senses)}).get_pipe("ds_wsd").to_bytes())
    return nlp


def values(doc):
    def plain(value):
        return list(value) if isinstance(value, tuple) else value

    return [[plain(token._.get(name)) for name in STORED] for token in doc]


@pytest.mark.parametrize("spans_key", ["senses", "own"])
def test_two_components_keep_each_others_answers(english, spans_key):
    nlp, alone = two(spans_key), english(TEXT)
    doc = nlp(TEXT)
    expected = [token._.sense for token in alone]
    expected[4:6] = "money", None  # the later one wins, and leaves no half of a target
    for _ in range(2):
        assert [token._.sense for token in doc] == expected
        firsts = [span.text for span in alone.spans["senses"]]
        if spans_key == "own":
            assert [span.text for span in doc.spans["own"]] == ["interest"]
            assert [span._.sense for span in doc.spans["senses"]] == [
                one.label_ for one in alone.spans["senses"]
            ]
        else:
            firsts[firsts.index("interest rates")] = "interest"
        assert [span.text for span in doc.spans["senses"]] == firsts
        doc = nlp(Doc(nlp.vocab).from_bytes(doc.to_bytes()))


def test_an_abstention_does_not_replace_an_answer(english):
    doc = two("senses", senses=("s1", "s2"))(TEXT)
    assert values(doc) == values(english(TEXT)) and len(records(doc)) == len(doc.spans["senses"])


@pytest.mark.filterwarnings("error::spacy_ds_wsd.WsdWarning")
def test_merged_tokens_keep_their_senses(small_english, sample_model):
    nlp = spacy.load(small_english)
    for name in ("merge_entities", "merge_noun_chunks", "ds_wsd"):
        nlp.add_pipe(name)
    doc = nlp("The wild geese left New York for the muddy bank of the river.")
    senses = {span.text: span.label_ for span in doc.spans["senses"]}
    assert senses["The wild geese"] == doc[0]._.sense == "goose.n.01"
    assert senses["New York"].startswith("new_york.n") and senses["the muddy bank"] == "bank.n.01"
    assert nlp.get_pipe("ds_wsd").explain(doc[0]).sense == "goose.n.01"
    assert [row["text"] for row in records(doc)] == list(senses)

    own = spacy.load(sample_model).get_pipe("ds_wsd")
    doc = own(Doc(own.vocab, words=["Ducks", "like", "the muddy bank's reeds"]))
    assert len(doc) == 3 and doc[2]._.sense == "river"


@pytest.mark.parametrize("text", ["", "of the", TEXT])
def test_to_json_works_whatever_was_tagged(english, text):
    doc = english(text)
    stored = json.loads(json.dumps(doc.to_json(underscore=[*STORED, *DERIVED])))
    assert values(Doc(english.vocab).from_json(stored)) == values(doc)


def through_docbin(doc):
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(packed).get_docs(doc.vocab))


@pytest.mark.parametrize(
    "carry",
    [
        through_docbin,
        Doc.copy,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc.from_docs([doc]),
        lambda doc: doc[:].as_doc(copy_user_data=True),
    ],
)
def test_unread_and_assigned_values_are_carried(english, carry):
    doc, read = english(TEXT), english(TEXT)
    values(read)
    for one in (doc, read):
        one[3]._.sense, one[8]._.sense = "mine", None
        one[2]._.sense_probs["added"] = 0.0
    assert values(carry(doc)) == values(read) and values(read)[8][0] is None


@pytest.mark.parametrize(
    "use",
    [dict, len, sorted, copy.copy, repr, lambda d: {**d}, lambda d: {} | d, srsly.msgpack_dumps],
)
def test_user_data_acts_as_the_plain_dict_would(english, use):
    assert use(english(TEXT).user_data) == use(english(TEXT).user_data.copy())
    assert len(english(TEXT).user_data.copy()) > 20
