"""A term is found however it is encoded, and whatever the tokenizer joins it to."""

import json
import unicodedata

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd import train

TERMS = {
    "bank": "river",
    "café": "shop",
    "Crohn's": "disease",
    "n/v/d": "symptoms",
    "PT": "test",
    "heart attack": "infarction",
}


@pytest.fixture(scope="module")
def nlp(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.json"
    path.write_text(json.dumps({term: [sense] for term, sense in TERMS.items()}))
    return train(inventory=path, closed=True)


def found(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    return [(text[span.start_char : span.end_char], span.id_) for span in doc.spans["senses"]]


@pytest.mark.parametrize(
    ("text", "words", "lemma"),
    [
        ("a cafe\u0301 here", ["cafe\u0301"], "café"),
        ("has Crohn’s now", ["Crohn’s"], "Crohn's"),
        ("has Crohnʼs now", ["Crohnʼs"], "Crohn's"),
        ("the ba\u00adnk", ["ba\u00adnk"], "bank"),
        ("the \u200bbank\u200b.", ["bank"], "bank"),
        ("the ｂａｎｋ", ["ｂａｎｋ"], "bank"),
        ("the <b>bank</b> here", ["bank"], "bank"),
        ("<td>bank</td><td>banks</td>", ["bank", "banks"], "bank"),
        ("the _bank_ and **bank**", ["bank", "bank"], "bank"),
        ("<i>heart attack</i>", ["heart attack"], "heart attack"),
        ("denies n/v/d.", ["n/v/d"], "n/v/d"),
        ("two PTs, PT=12, 80%PT and INR/PT:3", ["PTs", "PT", "PT", "PT"], "PT"),
        ("pts, PT-12, PT12, pt=12", [], ""),
        ("river_bank_id, embankment, a@bank.org, https://example.org/bank/", [], ""),
    ],
)
def test_found_with_true_offsets(nlp, text, words, lemma):
    assert found(nlp, text) == [(word, lemma) for word in words]


@given(st.lists(st.sampled_from([*TERMS, *"<>/=_*.' \n\u200b\u0301é", "b", "12"]), max_size=12))
def test_any_mix_keeps_its_text_and_is_stable(nlp, parts):
    doc = nlp("".join(parts))
    first = [(span.start_char, span.end_char) for span in doc.spans["senses"]]
    again = nlp.get_pipe("ds_wsd")(doc)
    assert doc.text == "".join(parts)
    assert [(span.start_char, span.end_char) for span in again.spans["senses"]] == first


def test_cutting_a_token_keeps_other_annotations(nlp, small_english):
    tagged = spacy.load(small_english)
    doc = tagged("In Paris <b>bank</b> staff met Mary Smith.")
    doc.spans["mine"] = [doc.char_span(31, 41, "name")]
    entities = [one.text for one in doc.ents]
    doc = nlp.get_pipe("ds_wsd")(doc)
    assert [span.text for span in doc.spans["senses"]] == ["bank"]
    assert [(span.text, span.label_) for span in doc.spans["mine"]] == [("Mary Smith", "name")]
    assert [one.text for one in doc.ents] == entities and len(list(doc.sents)) == 1


@pytest.mark.filterwarnings("error")
def test_labels_that_differ_only_in_form_are_one_term(labels_file):
    decomposed = unicodedata.normalize("NFD", "café")
    lines = "a [café|shop|café]", f"hot [{decomposed}|drink|{decomposed}]", "[PT|test]=12"
    nlp = train(labels_file(*lines, f"<b>[{decomposed}|drink]</b>"))
    assert nlp.get_pipe("ds_wsd").trained.ensemble.inventory.lemmas == ["café", "pt"]
    assert found(nlp, "PT=9") == [("PT", "pt")]


def test_russian_inflections_are_found_and_evaluate_shows_the_misses(
    cli, root, tmp_path, labels_file
):
    model, test = tmp_path / "model", root / "assets" / "russian-test.csv"
    cli("train", root / "assets" / "russian.csv", "--base", "blank:ru", "--output", model)
    scores = json.loads(cli("evaluate", test, "--model", model, "--json").out)
    assert scores["found"] == 1 and scores["end_to_end"] == scores["accuracy"] > 0.7

    missed = labels_file("Дверь и [ключ|от замка|ключ]", "Дверь и [кулюч|от замка|ключ]")
    scores = json.loads(cli("evaluate", missed, "--model", model, "--json").out)
    assert (scores["accuracy"], scores["found"], scores["end_to_end"]) == (1, 0.5, 0.5)
    assert "50.0% of the targets" in cli("evaluate", missed, "--model", model).out


def test_each_word_of_a_term_inflects_and_labels_need_no_lemma(labels_file):
    lines = "по [железной дороге|путь|железная дорога]", "у [замка|крепость]", "с [замком|запор]"
    nlp = train(labels_file(*lines), base="blank:ru")
    doc = nlp("Дверь с замками у железных дорог")
    assert [token.text for token in doc if token._.sense_bpa] == ["замками", "железных", "дорог"]
    assert set(doc[2]._.sense_probs) == {"крепость", "запор"}
