from collections import Counter
from itertools import islice

import numpy as np
import pytest

from spacy_ds_wsd.corpora.records import Mark, Record
from spacy_ds_wsd.errors import ConfigError, DataError, WsdWarning
from spacy_ds_wsd.workbench import pool as pools

RIVER, MONEY = "muddy river bank water {}", "cash loan bank account {}"


def marked(text, label):
    start = text.index("bank")
    return Record(text, [Mark(start, start + 4, (label,))])


def suggested(advisor, labels, number=None):
    rows = islice(advisor.rank(advisor.assess(advisor.fit(labels)), labels), number)
    return [advisor.pool.record(row) for row in rows]


def test_from_zero_labels_each_term_and_each_kind_of_context_gets_a_turn(advise):
    texts = [kind.format(n) for kind in (RIVER, MONEY) for n in range(6)]
    advisor, labels = advise([*texts, "a bat flew", "a bat hit"], "bank", "bat")
    assert advisor.fit(labels) is None
    records = suggested(advisor, labels, 4)
    assert Counter(record.marks[0].lemma for record in records) == {"bank": 3, "bat": 1}
    assert {record.text.split()[0] for record in records} == {"muddy", "cash", "a"}


def test_what_the_labels_do_not_explain_comes_first(advise):
    known = [marked(kind.format(n), kind[:4]) for kind in (RIVER, MONEY) for n in range(5)]
    texts = [kind.format(n) for kind in (RIVER, MONEY, "planes {} bank steeply") for n in (7, 8)]
    advisor, labels = advise(texts, labelled=known)
    assert suggested(advisor, labels, 1)[0].text.startswith("planes")
    model = advisor.fit(labels)
    assessment = advisor.assess(model)
    answers = [assessment.answer(row) for row in range(10, 16)]
    assert [answer.best for answer in answers[:4]] == ["mudd", "mudd", "cash", "cash"]


def test_labels_that_were_only_memorised_do_not_raise_the_estimate(advise):
    coins = np.random.default_rng(0).choice(["heads", "tails"], 60).tolist()
    known = [marked(f"a{n} b{n} bank c{n} d{n}", coin) for n, coin in enumerate(coins)]
    advisor, labels = advise(["a bank"], labelled=known)
    model = advisor.fit(labels)
    assessment = advisor.assess(model)
    assert [assessment.answer(row).best for row in labels] == coins
    assert advisor.progress(assessment, labels).accuracy[0] < 0.7


def test_a_model_that_has_met_one_sense_is_not_believed(advise):
    advisor, labels = advise(["the bank shut"], labelled=[marked("river bank", "river")])
    assessment = advisor.assess(advisor.fit(labels))
    assert assessment.answer(1) is None
    assert advisor.estimate(assessment, advisor.progress(assessment, labels)) is None


def test_duplicates_and_labelled_texts_are_not_asked_about(advise):
    texts = ["The bank shut.", "the BANK shut.", "Two banks merged.", "A river bank."]
    advisor, labels = advise(texts, labelled=[marked("A river bank.", "river")])
    assert sorted(r.text for r in suggested(advisor, labels)) == [texts[0], texts[2]]


def test_a_long_document_gives_an_excerpt_that_is_known_again(advise):
    text = " ".join(f"w{n}" if n != 500 else "bank" for n in range(1000))
    advisor, _ = advise([text], "bank")
    record = advisor.pool.record(0, ("river",))
    (mark,) = record.marks
    assert (record.text[mark.start : mark.end], record.group) == ("bank", "texts:1")
    assert len(record.text) < len(text) / 4
    assert suggested(*advise([text], labelled=[record])) == []


def test_a_term_of_several_words(advise):
    (record,) = suggested(*advise(["Its hot dogs sell.", "A hot day."], "hot dog"))
    assert record.marks == [Mark(4, 12, (), "hot dog")]


def test_terms_that_are_missing(advise):
    with pytest.raises(ConfigError, match="--term"):
        advise(["a bank"])
    with pytest.raises(ConfigError, match="needs a word"):
        advise(["a bank"], " ")
    with pytest.raises(DataError, match="no occurrence of 'bat'"):
        advise(["a bank"], "bat")
    with pytest.warns(WsdWarning, match="no occurrence of 'bat'"):
        advise(["a bank"], "bank", "bat")


def test_reading_stops_at_the_limit_and_says_so(advise, monkeypatch):
    monkeypatch.setattr(pools, "MAX_OCCURRENCES", 10)
    with pytest.warns(WsdWarning, match="Stopped reading at texts:1001"):
        advisor, _ = advise([f"bank {n}" for n in range(1001)], "bank")
    assert len(advisor.pool) == 1000
