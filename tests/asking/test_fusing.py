"""`ask` as a plain function."""

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd import ConfigError, WsdWarning, train
from spacy_ds_wsd.asking.reliability import BEST_RELIABILITY, Tally, fused
from spacy_ds_wsd.evidence.masses import Masses
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.model.decisions import Decisions

DOUBTFUL, CLEAR = "Zorblat saw the bank today.", "The bank gave us a loan in cash."


def saying(answer, heard=None):
    def ask(questions):
        if heard is not None:
            heard.extend(questions)
        return [answer] * len(questions)

    return ask


def bank(nlp, text):
    return next(token for token in nlp(text) if token.text == "bank")


@given(
    st.lists(st.floats(0.01, 1), min_size=1, max_size=5),
    st.floats(0, 0.9),
    st.floats(0, 0.95),
    st.integers(0, 5),
)
def test_fusion_is_dempsters_rule_on_sets(odds, unlisted, reliability, answer):
    size, probs, one = len(odds), np.array(odds) / sum(odds), np.ones(1)
    answer %= size + 1  # the last is "none of these"
    masses = Masses(Ragged(np.array([size])), probs, 0 * one)
    own = Decisions.of(masses, np.arange(size), probs, 0 * one, one / 2, unlisted * one)
    new = fused(own, np.arange(size) == answer, np.array([answer == size]), reliability)

    chances, frame = [*(probs * (1 - unlisted)), unlisted], frozenset(range(size + 1))
    kept = own.confidence[0]
    ours = {frozenset([at]): kept * chance for at, chance in enumerate(chances)} | {frame: 1 - kept}
    joint = np.zeros(size + 1)
    for first, mass in ours.items():
        for second, other in {frozenset([answer]): reliability, frame: 1 - reliability}.items():
            for at in (both := first & second):
                joint[at] += mass * other * (chances[at] if len(both) > 1 else 1)
    got = [*(new.probs * (1 - new.unlisted)), *new.unlisted]
    assert got == pytest.approx(joint / joint.sum(), abs=1e-9)


def test_only_the_doubtful_are_asked_about(nlp):
    wsd, heard = nlp.get_pipe("ds_wsd"), []
    sure, unsure = (bank(nlp, text)._.sense_probs for text in (CLEAR, DOUBTFUL))
    wsd.ask = saying(loser := min(unsure, key=unsure.get), heard)
    assert bank(nlp, CLEAR)._.sense_probs == sure and not heard
    token = bank(nlp, DOUBTFUL)
    assert token._.sense == loser and sum(token._.sense_bpa.values()) == pytest.approx(1)
    (question,) = heard
    assert (question.span.doc, question.span.start, question.lemma) == (token.doc, 3, "bank")
    assert question.senses == {"river": "the land beside a stream", "money": "a firm that lends"}
    assert f"asked ask, reliability 0.70: {loser}\n    offered" in str(wsd.explain(token))


def test_none_of_these_is_an_answer_unless_the_list_is_closed(nlp):
    wsd = nlp.get_pipe("ds_wsd")
    wsd.ask = saying("*")
    token = bank(nlp, DOUBTFUL)
    assert token._.sense is None and token._.sense_bpa["*"] > 0.5
    assert "ask was asked" in wsd.explain(token).reason
    wsd.closed = True
    assert bank(nlp, DOUBTFUL)._.sense is not None


@pytest.mark.parametrize("answer", [None, "piggy bank", 3, ["river"]])
def test_anything_but_an_offered_sense_leaves_our_answer(nlp, answer, recwarn):
    before = bank(nlp, DOUBTFUL)._.sense_bpa
    nlp.get_pipe("ds_wsd").ask = saying(answer)
    assert [doc[3]._.sense_bpa for doc in nlp.pipe([DOUBTFUL] * 3, batch_size=2)] == [before] * 3
    bank(nlp, DOUBTFUL)
    told = [str(one.message)[:27] for one in recwarn if one.category is WsdWarning]
    assert told == ["3 question(s) got no answer"] * (answer is not None)


def test_too_few_answers_are_an_error(nlp):
    nlp.get_pipe("ds_wsd").ask = lambda questions: []
    with pytest.raises(ConfigError, match="0 answers to 1"):
        nlp(DOUBTFUL)


def test_the_order_of_wordnets_senses_says_nothing_of_our_guess():
    nlp, heard = spacy.blank("en"), []
    wsd = nlp.add_pipe("ds_wsd", config={"ask_below": 1})
    wsd.ask = saying(None, heard)
    list(nlp.pipe(f"{n} muddy river bank" for n in range(60)))
    asked = [one for one in heard if one.lemma == "bank"]
    assert len({list(one.senses).index("bank.n.01") for one in asked}) > 6
    assert all(asked[0].senses.values())


def test_luck_earns_no_reliability():
    assert Tally(11, 8, 36).reliability < 0.01
    assert Tally(36, 8, 36).reliability == BEST_RELIABILITY
    assert 0.2 < Tally(24, 8, 36).reliability < 0.4


def test_labels_refine_the_reliability_and_it_is_saved_without_the_function(tmp_path):
    data = [
        {"text": f"{label} bank {n}", "spans": [{"start": 6, "end": 10, "label": label}]}
        for n in range(20)
        for label in ("river", "money")
    ]
    train(data, ask=(stubborn := saying("river"))).to_disk(tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    wsd = nlp.get_pipe("ds_wsd")
    assert wsd.ask is None
    wsd.ask, wsd.ask_below = stubborn, 1
    assert wsd.explain(bank(nlp, DOUBTFUL)).asked.reliability < 0.2
