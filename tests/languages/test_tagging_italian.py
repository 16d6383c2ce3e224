"""A tiny Italian, set up by `ds-wsd download it`."""

import json
import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_ds_wsd import is_a, meaning, same_sense, train

BARKS, FIRES = "Il cane abbaia in giardino.", "Il cane del fucile spara."


@pytest.fixture
def nlp(italian):
    nlp = spacy.blank("it")
    nlp.add_pipe("ds_wsd", config={"closed": True})  # the tiny encoder knows few words
    return nlp


def found(doc):
    return {span.text: span.label_ for span in doc.spans["senses"]}


def test_the_context_decides(nlp):
    assert nlp(BARKS)[1]._.sense == "dog.n.01"
    assert nlp(FIRES)[1]._.sense == "hammer.n.01"


def test_senses_are_shared_with_english(nlp):
    english = spacy.blank("en")
    english.add_pipe("ds_wsd")
    cane, dog = nlp(BARKS)[1], english("The dog barked at the cat.")[1]
    assert same_sense(cane, dog) > 0.7 > 0.3 > same_sense(nlp(FIRES)[1], dog)
    assert is_a(cane, "animal.n.01") == pytest.approx(cane._.sense_probs["dog.n.01"])
    assert (cane._.supersense, cane._.sense_key[:5]) == ("noun.animal", "dog%1")
    assert meaning(cane, definition=False).ili == "i46360"


def test_synonyms_are_italian_and_stay_with_a_saved_doc(nlp, cli, tmp_path):
    saved = DocBin(docs=[nlp("Una lumaca.")], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    assert meaning(doc[1], definition=False).synonyms == ("chiocciola",)
    assert nlp.get_pipe("ds_wsd").explain(doc[1]).synonyms == ("chiocciola",)
    by_name = meaning("snail.n.01", definition=False, language="it")
    assert (by_name.synonyms, by_name.ili) == (("chiocciola", "lumaca"), "i45553")
    assert meaning("snail.n.01", definition=False).synonyms == ("snail",)
    assert meaning(nlp(BARKS)[1], definition=False).synonyms == ()
    (tmp_path / "in.txt").write_text("Una lumaca.")
    assert (
        "chiocciola" in cli("tag", tmp_path / "in.txt", "--base", "blank:it", "--format", "csv").out
    )


def test_inflections_and_expressions_are_found(nlp):
    doc = nlp("I CANI lavorano lentamente con le armi  da fuoco, sul corso d’acqua.")
    assert list(found(doc)) == ["CANI", "lavorano", "lentamente", "armi  da fuoco", "corso d’acqua"]


def test_an_expression_stays_within_its_document(nlp):
    assert [found(doc) for doc in nlp.pipe(["arma da", "fuoco"])] == [{}, {}]


def test_a_stop_word_is_a_target_only_if_it_is_a_content_word(nlp):
    doc = nlp("la lavoro sono")
    assert all(token.is_stop for token in doc)
    assert list(found(doc)) == ["lavoro"]


def test_a_word_has_each_part_of_speech_unless_a_tagger_says(nlp):
    def senses(word, pos=None, lemma=""):
        doc = nlp(Doc(nlp.vocab, [word], pos=pos and [pos], lemmas=[lemma]))
        return set(doc[0]._.sense_probs or ())

    assert senses("rosa") == {"rose.n.01", "colored.a.01"}
    assert senses("rosa", "NOUN") == {"rose.n.01"}
    assert senses("la", "NOUN") == {"music.n.01"}
    assert senses("Roma", "PROPN") == {"rome.n.01"}
    assert senses("xyz", "VERB", "lavorare") == {"work.v.01"}
    assert senses("Rosa", "PROPN") == senses("sono", "AUX") == senses("cane", "VERB") == set()


def test_explain_says_why_a_word_is_skipped(nlp):
    explain = nlp.get_pipe("ds_wsd").explain
    reasons = [explain(token).reason for token in nlp("la bicicletta 12")]
    assert "function word" in reasons[0] and "number" in reasons[2]
    assert reasons[1] == "it is not listed in Tiny or Wiktionary"
    verb = Doc(nlp.vocab, ["cane"], pos=["VERB"])[0]
    assert "not listed as a verb" in explain(verb).reason


@pytest.mark.parametrize(
    ("word", "fitting"), [("lumaca", "slow giardino"), ("cane", "abbaia giardino")]
)
def test_ignorance_rises_where_no_listed_sense_fits(nlp, word, fitting):
    fits, strange = (nlp(f"{word} {rest}")[0]._.sense_bpa["*"] for rest in (fitting, "email posta"))
    assert strange > 2 * fits


def test_evaluate_reads_offsets_and_counts_what_is_not_listed_as_wrong(italian, cli, tmp_path):
    rows = [
        ("cani", "cane", "wn:02084071n"),
        (
            "armi_da_fuoco",
            "armo_da_fuoco",
            f"wn:{meaning('gun.n.01', definition=False).offset[:8]}n",
        ),
        ("lumaca", "lumaca", "wn:00001740n"),
        ("bicicletta", "bicicletta", "wn:02834778n"),
    ]
    texts = (
        f'<text id="{at}"><sentence><instance id="t{at}" lemma="{lemma}" pos="NOUN">{word}'
        "</instance></sentence></text>"
        for at, (word, lemma, _) in enumerate(rows)
    )
    (tmp_path / "x.data.xml").write_text(f'<corpus lang="it">{"".join(texts)}</corpus>')
    (tmp_path / "x.gold.key.txt").write_text("".join(f"t{i} {r[2]}\n" for i, r in enumerate(rows)))
    scores = json.loads(
        cli("evaluate", tmp_path / "x.data.xml", "--base", "blank:it", "--json").out
    )
    figures = [scores[name] for name in ("n", "accuracy", "answered", "end_to_end")]
    assert figures == [4, 0.5, 0.75, 0.5]


def test_a_saved_or_pickled_pipeline_gives_the_same(nlp, results, tmp_path):
    nlp.to_disk(tmp_path)
    for other in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert results(other(FIRES)) == results(nlp(FIRES))


def test_a_glossary_gets_the_same_encoder_and_wordnet_takes_the_rest(italian, tmp_path):
    inventory = {"cane": {"senses": {"pet": "an animal that barks", "part": "a gun that fires"}}}
    train(inventory=inventory, base="blank:it", config="encoder").to_disk(tmp_path)
    nlp = spacy.load(tmp_path, config={"components.ds_wsd.wordnet": True})
    assert found(nlp(BARKS)) == {"cane": "pet"}
    assert found(nlp(FIRES)) == {"cane": "part", "fucile": "gun.n.01"}


PIECES = [
    "cane",
    "arma",
    "da",
    "fuoco",
    "d'",
    "_",
    " ",
    "\n",
    ".",
    "\u0301",
    "\u200b",
    "İ",
    "x" * 200,
]


def test_any_text_is_tagged_and_a_batch_changes_nothing(nlp, results):
    texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map(" ".join)

    @given(st.lists(texts, max_size=3))
    def check(batch):
        for text, doc in zip(batch, nlp.pipe(batch)):
            assert results(doc, 4) == results(nlp(text), 4)
            assert all(sum(s._.sense_bpa.values()) == pytest.approx(1) for s in doc.spans["senses"])
            assert len(nlp.get_pipe("ds_wsd").explain_all(list(doc))) == len(doc)

    check()
