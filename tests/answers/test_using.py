"""What downstream code does with the answers."""

import pytest
import spacy
from spacy.matcher import DependencyMatcher, Matcher
from spacy.tokens import Doc

from spacy_ds_wsd import (
    ConfigError,
    DataError,
    disambiguate,
    is_a,
    meaning,
    records,
    same_sense,
    train,
)
from spacy_ds_wsd.pipeline import meanings

DOG = {"_": {"sense_": "dog.n.01"}}
GLOSSARY = {"bank": {"senses": {"river": "the side of a river", 2: {"cues": ("loan", "cash")}}}}


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    return nlp


@pytest.fixture
def offline(monkeypatch):
    monkeypatch.setattr(meanings, "find_corpus", lambda name: None)


def with_probs(nlp, *each):
    doc = Doc(nlp.vocab, words=[f"w{at}" for at in range(len(each))])
    for token, probs in zip(doc, each):
        token._.sense_probs = probs
    return doc


def test_the_three_matchers(nlp):
    words = ["The", "dog", "barked"]
    doc = nlp(Doc(nlp.vocab, words=words, heads=[1, 2, 2], deps=["det", "nsubj", "ROOT"]))
    matcher, tree = Matcher(nlp.vocab), DependencyMatcher(nlp.vocab)
    matcher.add("DOG", [[DOG], [{"_": {"supersense_": {"IN": ["noun.animal"]}}}]])
    assert {doc[start:end].text for _, start, end in matcher(doc)} == {"dog"}
    subject = {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "dog", "RIGHT_ATTRS": DOG}
    tree.add("DOES", [[{"RIGHT_ID": "verb", "RIGHT_ATTRS": {"DEP": "ROOT"}}, subject]])
    assert [found for _, found in tree(doc)] == [[2, 1]]

    ruled = spacy.blank("en")
    ruled.add_pipe("ds_wsd")
    ruled.add_pipe("span_ruler").add_patterns([{"label": "PET", "pattern": [DOG]}])
    doc = ruled("The dog barked.")
    assert [span.text for span in doc.spans["ruler"]] == ["dog"]


def test_a_span_has_its_targets_values(nlp):
    doc = nlp("They raised interest rates.")
    span = doc.spans["senses"][-1]
    assert (span.text, span._.sense_, span._.sense_bpa) == (
        "interest rates",
        span.label_,
        doc[3]._.sense_bpa,
    )
    assert span._.supersense_bpa == doc[2]._.supersense_bpa
    assert doc[1:3]._.sense is None and doc[:1]._.sense_ == ""
    span._.sense = "mine"
    assert [token._.sense_ for token in doc[2:]] == ["mine", "mine", ""]


def test_is_a_sums_every_sense_under_a_synset(nlp, offline):
    (token, nothing) = with_probs(
        nlp, {"frank.n.02": 0.4, "dog.n.01": 0.35, "cat.n.01": 0.25}, None
    )
    kinds = "animal.n.01", "dog.n.01", "entity.n.01", "run.v.01", "river"
    assert [is_a(token, kind) for kind in kinds] == pytest.approx([0.6, 0.35, 1, 0, 0])
    assert is_a(nothing, "animal.n.01") == 0
    assert is_a(with_probs(nlp, {"paris.n.01": 1.0})[0], "city.n.01") == 1
    with pytest.raises(ConfigError, match=r"animal\.n\.99"):
        is_a(token, "animal.n.99")


def test_same_sense_sums_over_the_shared_senses(nlp, offline):
    car, auto, none, one, two = with_probs(
        nlp,
        {"car.n.01": 0.6, "car.n.02": 0.4},
        {"car.n.02": 0.7, "car.n.01": 0.3},
        None,
        {"1": 1.0},
        {"1": 1.0},
    )
    assert same_sense(car, auto) == same_sense(auto.doc[1:2], car) == pytest.approx(0.46)
    assert (same_sense(car, car), same_sense(car, none)) == (1, 0)
    assert same_sense(one, two) == 0  # one label, but of two terms


def test_meaning_takes_a_name(nlp, shared):
    dog = meaning("dog.n.01")
    assert (dog.offset, dog.ili, dog.hypernyms[0]) == ("02084071-n", "i46360", "canine.n.02")
    definition, synonyms = dog
    assert definition.startswith("a member of the genus Canis") and "domestic dog" in synonyms
    assert meaning("dog.n.99") is None


def test_only_a_definition_needs_the_download(nlp, cli, offline, tmp_path):
    assert meaning(nlp("The dog barked.")[1], definition=False).ili == "i46360"
    (path := tmp_path / "in.txt").write_text("The car stopped.\nThe car left.\n")
    done = cli("tag", path)
    assert "automobile" in done.out and done.err.count("ds-wsd download wordnet") == 1


def test_a_users_sense_has_its_inventorys_definition(offline):
    own = train(inventory=GLOSSARY)
    doc = Doc(own.vocab).from_bytes(own("The bank of the river.").to_bytes())
    assert meaning(doc[1]) == ("the side of a river", ()) and meaning(doc[1]).ili is None
    assert disambiguate("A loan from the bank.", "bank", nlp=own).sense == "2"


@pytest.mark.parametrize("word", ["food", "person", "animal"])
def test_a_word_is_filed_under_the_class_that_it_heads(nlp, word):
    token = nlp(f"We saw the {word}.")[3]
    assert token._.supersense == next(iter(token._.supersense_bpa)) == f"noun.{word}"


def test_disambiguate_takes_a_word_a_lemma_or_offsets(nlp):
    text = "Geese nested on the riverbank, and on the muddy bank of the river."
    assert (
        disambiguate(text, "BANK").sense
        == disambiguate(text, (48, 52), nlp=nlp).sense
        == "bank.n.01"
    )
    assert disambiguate(text, "goose").text == "Geese"
    assert disambiguate(text, "the").reason
    for wrong in ("swan", "", (60, 99), (5, 5)):
        with pytest.raises(DataError):
            disambiguate(text, wrong)


def test_records_have_one_row_a_target(sample_model):
    own = spacy.load(
        sample_model, config={"components.ds_wsd": {"min_confidence": 1.0, "wordnet": True}}
    )
    rows = records(own.pipe(["", "The bank in Cape Town"]))
    assert [(row["doc"], row["text"], row["start"], row["lemma"]) for row in rows] == [
        (1, "bank", 4, "bank"),
        (1, "Cape Town", 12, "cape_town"),
    ]
    assert rows[0]["sense"] is None and 0 < rows[0]["confidence"] < 1


def test_train_takes_python_values(root, sample, gold_docs, results):
    assets, text = root / "assets", "We fished from the bank."
    notes = (assets / "notes.txt").read_text("utf-8").splitlines()
    from_files = train(assets / "sample.jsonl", unlabelled=assets / "notes.txt")
    from_dicts = train(iter(sample), unlabelled=[{"text": line} for line in notes])
    blank = spacy.blank("en")
    from_docs = train(gold_docs(blank), unlabelled=blank.pipe(notes))
    assert results(from_files(text)) == results(from_dicts(text)) == results(from_docs(text))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"data": [{"text": "a bank"}, {"text": "a", "spans": [{"start": 0, "end": 9}]}]},
            "item 2: ",
        ),
        ({"data": [3]}, "item 1: "),
        ({"inventory": {"bank": {"sense": []}}}, "inventory, near 'sense'"),
    ],
)
def test_a_wrong_value_is_named(given, message):
    with pytest.raises(DataError, match=message):
        train(**given)


def test_a_part_of_a_text_and_a_word_inside_an_expression():
    doc = spacy.blank("en").add_pipe("ds_wsd")(
        spacy.blank("en")("We moved our servers to the cloud.")
    )
    assert [row["text"] for row in records(doc[2:5])] == ["servers"]
    assert is_a(doc[6], "cloud computing") > 0.5
    assert disambiguate("cheap credit cards", "card").sense == "credit_card.n.01"
