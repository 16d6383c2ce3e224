import json

import pytest
from spacy.tokens import Doc


def token_at(doc, start):
    return next(token for token in doc if token.idx == start)


def tag(nlp, marked):
    """The first token between the brackets, and the text between them."""
    before, _, rest = marked.partition("[")
    inside, _, after = rest.partition("]")
    return token_at(nlp(before + inside + after), len(before)), inside


# Model-labelled.
@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("He opened a savings account at the [bank].", "depository_financial_institution.n.01"),
        ("Ducks nested on the grassy [bank] of the stream.", "bank.n.01"),
        ("The cat caught three [mice] in the barn.", "mouse.n.01"),
        ("[Wolves] hunt deer in the forest.", "wolf.n.01"),
        ("She [taught] algebra to the class.", "teach.v.01"),
        ("TRUCK [PLANT] HIRES MORE WORKERS", "plant.n.01"),
        ("The [plant] has green leaves and deep roots.", "plant.n.02"),
        ("They flew to [New Zealand] in May.", "new_zealand.n.01"),
        ("Both [credit cards] had expired.", "credit_card.n.01"),
        ("He [gave up] smoking last year.", "discontinue.v.01"),
        ("The firm [laid off] forty workers.", "furlough.v.01"),
        ("Her [mothers-in-law] never met.", "mother-in-law.n.01"),
    ],
)
def test_targets_are_found_whole_and_get_their_sense(english, text, sense):
    token, words = tag(english, text)
    (span,) = [one for one in token.doc.spans["senses"] if one.start == token.i]
    assert (span.text, span.label_) == (words, sense)
    assert {one._.sense for one in span} == {sense}


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("She sat [in] the garden.", "function word"),
        ("We found [it] there.", "function word"),
        ("They [will] arrive soon.", "auxiliary"),
        ("She [has] finished the book.", "auxiliary"),
        ("The [snerkle] was heavy.", "does not know"),
        ("Visit [https://example.org/plant] today.", "address"),
        ("It cost [400] dollars.", "number"),
    ],
)
def test_other_words_are_left_alone_with_a_reason(english, text, reason):
    token, _ = tag(english, text)
    assert token._.sense is None and token._.sense_bpa is None
    assert reason in english.get_pipe("ds_wsd").explain(token).reason


def test_everyday_cases(english, shared):
    for line in (shared / "cases" / "everyday.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        token = token_at(english(case["text"]), case["start"])
        assert token._.sense in (case["senses"] or [None]), case


@pytest.mark.parametrize(
    ("pos", "part"), [("NOUN", "n"), ("VERB", "v"), ("ADJ", "a"), ("ADV", "r")]
)
def test_a_given_part_of_speech_decides(blank, pos, part):
    doc = blank(Doc(blank.vocab, ["the", "well", "is", "dry"], pos=["DET", pos, "AUX", "ADJ"]))
    assert {sense.split(".")[-2].replace("s", "a") for sense in doc[1]._.sense_probs} == {part}


def test_a_participle_may_be_an_adjective_but_a_finite_verb_may_not(blank):
    def sense(tag):
        words, pos = ["a", "happily", "married", "pair"], ["DET", "ADV", "VERB", "NOUN"]
        return blank(Doc(blank.vocab, words, pos=pos, tags=["DT", "RB", tag, "NN"]))[2]._.sense

    assert (sense("VBN"), sense("VBD")) == ("married.a.01", "marry.v.01")


def test_without_a_tagger_the_context_picks_the_part_of_speech(blank):
    assert tag(blank, "They [book] the rooms early.")[0]._.sense_key.startswith("book%2")
    assert tag(blank, "They read the [book] twice.")[0]._.sense_key.startswith("book%1")


def test_a_verb_is_not_taken_for_its_adjective(tagged):
    assert tag(tagged, "The team is [made up] of students.")[0]._.sense_key.startswith("make_up%2")


def test_an_expression_does_not_run_into_the_next_document(blank):
    first, second = blank.pipe(["We saw the cape", "town was quiet"])
    assert "cape_town.n.01" not in (first[-1]._.sense, second[0]._.sense)
