import pytest

from benchmarks.common import read_senseval_word
from spacy_ds_wsd.corpora.reading import ReadOptions, read_labelled, read_texts
from spacy_ds_wsd.corpora.records import Mark, Words
from spacy_ds_wsd.errors import DataError

PLAIN = """<?xml version="1.0" encoding="iso-8859-1" ?>
<!DOCTYPE corpus SYSTEM "absent.dtd">
<corpus><lexelt item="open.v">
<instance id="i1"><context>
AT&amp;T ,  a café :  they <head>opened</head> it and <head>opened</head> more .
</context></instance>
</lexelt></corpus>"""
TAGGED = """<corpus><lexelt item="hard-a"><instance id="i1">
<answer senseid="H1"/><answer senseid="U"/><context>
 <wf pos="DT">a</wf> bare <s/> <head> <wf pos="JJ">harder</wf></head>
 <compound> <wf pos="JJ">to-find</wf> </compound>
</context></instance></lexelt></corpus>"""


def test_tagged(save):
    (record,) = read_labelled(save("hard.pos", TAGGED))
    assert record.text == "a bare harder to-find"
    assert record.words == Words(
        ["a", "bare", "harder", "to-find"], [True, True, True, False], ["DT", "", "JJ", "JJ"]
    )
    assert record.marks == [Mark(7, 13, ("H1", "U"), "hard", "ADJ", "i1")]


def test_plain_with_the_key_beside_it(save):
    save("LS.test.key.gz", "open.v i1 7 U\n")
    path = save("LS.test.gz", PLAIN, "latin-1")
    (record,) = read_labelled(path)
    assert record.text == "AT&T , a café : they opened it and opened more ."
    assert record.marks == [Mark(21, 27, ("7", "U"), "open", "VERB", "i1")]
    assert (record.place, record.words) == (f"{path}:4", None)
    assert next(read_texts(path)).marks[0].labels == ()


def test_a_line_far_down_is_numbered_exactly(save):
    path = save("a.xml", PLAIN.replace("<instance", "\n" * 70_000 + "<instance"), "latin-1")
    assert [record.place for record in read_texts(path)] == [f"{path}:70004"]


def test_a_named_key(save, targets):
    path = save("a.xml", PLAIN, "latin-1")
    options = ReadOptions(key=save("answers", "open.v i1 9\n"))
    assert targets(read_labelled(path, options)) == [("opened", "9")]
    with pytest.raises(DataError, match="answers no instance"):
        list(read_labelled(path, ReadOptions(key=save("other", "shut.v i2 9\n"))))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TAGGED.replace("bare", "AT&T"), ":3: not valid XML"),
        (TAGGED.replace("head>", "b>"), ":1: .*<head>"),
        (TAGGED[:-12], ":5: not valid XML"),
        ("<html><p>a</p></html>", ":1: expected Senseval XML"),
    ],
)
def test_bad_xml(save, content, cause):
    with pytest.raises(DataError, match=cause):
        list(read_labelled(save("a.xml", content)))


@pytest.mark.parametrize(
    ("word", "size", "senses"),
    [("interest", 2368, 6), ("line", 4146, 6), ("hard", 4333, 3), ("serve", 4378, 4)],
)
def test_the_four_words(shared, targets, word, size, senses):
    found = targets(read_senseval_word(word))
    assert len(found) == size
    assert len({label for _, label in found}) == senses
    assert all(form.startswith(word[:4]) for form, _ in found)


@pytest.mark.parametrize(("part", "size"), [("train", 7860), ("test", 3944)])
def test_senseval_3(shared, part, size):
    records = list(read_labelled(shared / "senseval3-lexical-sample" / f"EnglishLS.{part}.gz"))
    marks = [mark for record in records for mark in record.marks]
    assert len(marks) == size and all(mark.labels for mark in marks)
    assert len({mark.lemma for mark in marks}) == 57
    assert all(r.text[r.marks[0].start : r.marks[0].end].isalpha() for r in records)
