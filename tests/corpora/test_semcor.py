from recipes.english.semcor import read_semcor
from spacy_ds_wsd.corpora.nltk_data import find_corpus, open_corpus
from spacy_ds_wsd.corpora.records import Mark

XML = """<contextfile><context><p><s>
<wf pos="NNP" lemma="person" lexsn="1:03:00::" pn="person">Ann_Lee</wf>
<wf pos="VB" lemma="take_off" lexsn="2:38:00::;2:38:01::">took_off</wf>
<punc>.</punc></s><s><wf pos="RB">Twice</wf></s></p></context></contextfile>"""


def test_compounds_are_split_and_names_are_not_marked(save, tmp_path):
    save("brown1/tagfiles/br-x01.xml", XML)
    (record,) = read_semcor(tmp_path)
    assert (record.text, record.group) == ("Ann Lee took off . Twice", "brown1/br-x01")
    keys = ("take_off%2:38:00::", "take_off%2:38:01::")
    assert record.marks == [Mark(8, 16, keys, "take_off", "VERB")]
    assert record.words.tags == ["NNP", "NNP", "VB", "VB", ".", "RB"]
    assert record.words.pos == ["PROPN", "PROPN", "VERB", "VERB", "PUNCT", "ADV"]
    assert record.words.sent_starts == [True, False, False, False, False, True]


def test_the_whole_corpus(shared):
    sizes = [len(record.marks) for record in read_semcor(open_corpus(find_corpus("semcor")))]
    assert (len(sizes), sum(sizes)) == (352, 225_395)
