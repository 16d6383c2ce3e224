import io

import pytest

from spacy_ds_wsd.corpora.all_words import write_all_words, write_key
from spacy_ds_wsd.corpora.reading import read_labelled, read_texts
from spacy_ds_wsd.corpora.records import Mark, Record, Words
from spacy_ds_wsd.errors import DataError

XML = """<corpus><text id="d0"><sentence id="d0.s0">
<wf lemma="r&amp;d" pos="NOUN">R&amp;D</wf>
<instance id="t0" lemma="take_off" pos="VERB">took off</instance>
</sentence><sentence id="d0.s1"><wf lemma="!" pos=".">!</wf></sentence></text></corpus>"""


def rewritten(records, folder):
    write_all_words(records, xml := io.StringIO(), key := io.StringIO())
    (folder / "out.data.xml").write_text(xml.getvalue(), "utf-8")
    (folder / "out.gold.key.txt").write_text(key.getvalue(), "utf-8")
    return list(read_labelled(folder / "out.data.xml"))


def content(records):
    return [(record.text, record.marks, record.words, record.group) for record in records]


def test_reading_and_writing(save, tmp_path):
    save("a.gold.key.txt", "t0 k1 k2\n")
    path = save("a.data.xml", XML)
    (record,) = read_labelled(path)
    assert (record.text, record.group) == ("R&D took off !", "d0")
    assert record.marks == [Mark(4, 12, ("k1", "k2"), "take_off", "VERB", "t0")]
    assert record.words == Words(
        ["R&D", "took off", "!"],
        [True, True, False],
        pos=["NOUN", "VERB", "PUNCT"],
        lemmas=["r&d", "take_off", "!"],
        sent_starts=[True, False, True],
    )
    assert next(read_texts(path)).marks[0].labels == ()
    assert content(rewritten([record], tmp_path)) == content([record])


def test_a_mark_over_two_tokens_is_one_instance(tmp_path):
    words = Words(["it", "took", "off"], [True, True, False])
    (record,) = rewritten([Record("it took off", [Mark(3, 11, ("k",))], words=words)], tmp_path)
    assert record.words.words == ["it", "took off"]
    assert record.marks == [Mark(3, 11, ("k",), id="d000.s000.t000")]
    for mark in (Mark(4, 7), Mark(3, 6)):
        with pytest.raises(DataError, match="inside a token"):
            rewritten([Record("it took off", [mark], words=words)], tmp_path)


def test_a_key_leaves_out_unanswered_instances():
    stream = io.StringIO()
    write_key([("t0", ["a", "b"]), ("t1", [])], stream)
    assert stream.getvalue() == "t0 a b\n"


def test_the_test_sets_round_trip(shared, tmp_path):
    records = list(read_labelled(shared / "wsd-eval" / "ALL" / "ALL.data.xml"))
    assert sum(bool(mark.labels) for record in records for mark in record.marks) == 7253
    assert content(rewritten(records, tmp_path)) == content(records)
