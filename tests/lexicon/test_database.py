import warnings
import zipfile

import pytest

from spacy_ds_wsd.corpora.nltk_data import find_corpus, open_corpus
from spacy_ds_wsd.errors import DataError
from spacy_ds_wsd.lexicon.base import Relation
from spacy_ds_wsd.lexicon.database import Sense, Synset, WordNet
from spacy_ds_wsd.lexicon.taxonomy import node

BROADER = Relation.BROADER
TINY = {
    "LICENSE": "Made up for a test.\n",
    "lexnames": "00\tadj.all\t3\n01\tnoun.toy\t1\n",
    "data.noun": "  1 A notice.\n"
    '00000010 01 n 02 Top 0 spinner 0 001 @ 00000020 n 0000 | a toy that spins; "my top"  \n'
    "00000020 01 n 01 top 1 000 | a lid  \n",
    "data.adj": "00000010 00 a 01 top(a) 0 000 | highest  \n"
    "00000020 00 s 01 top 0 001 & 00000010 a 0000 | very good  \n",
    "index.noun": "spinner n 1 0 1 0 00000010\ntop n 2 1 @ 2 1 00000020 00000010\n",
    "index.adj": "top a 2 1 & 2 0 00000010 00000020\n",
    "index.sense": "spinner%1:01:00:: 00000010 1 0\ntop%1:01:00:: 00000010 2 0\n"
    "top%1:01:01:: 00000020 1 7\ntop%3:00:00:: 00000010 1 0\ntop%5:00:00:top:00 00000020 2 0\n",
    "noun.exc": "topps top\ntopps spinner\n",
    **dict.fromkeys(["data.verb", "data.adv", "index.verb", "index.adv"], ""),
    **dict.fromkeys(["verb.exc", "adj.exc", "adv.exc"], ""),
}


@pytest.fixture
def tiny(tmp_path):
    with zipfile.ZipFile(tmp_path / "wordnet.zip", "w") as archive:
        for name, text in TINY.items():
            archive.writestr(f"wordnet/{name}", text)
    return WordNet(open_corpus(tmp_path / "wordnet.zip"))


def test_synsets(tiny):
    assert tiny.synsets[0] == Synset(
        "top.n.02",
        "n",
        "noun.toy",
        ["Top", "spinner"],
        "a toy that spins",
        ["my top"],
        [(BROADER, 1)],
        [],
    )
    assert [(synset.name, synset.pos, synset.lemmas) for synset in tiny.synsets[2:]] == [
        ("top.a.01", "a", ["top"]),
        ("top.s.01", "a", ["top"]),
    ]


def test_senses_are_in_rank_order(tiny):
    assert tiny.senses["top", "n"] == [
        Sense("top%1:01:01::", 1, 7, "top"),
        Sense("top%1:01:00::", 0, 0, "Top"),
    ]


def test_exceptions(tiny):
    assert tiny.exceptions["n"] == {"topps": ["top", "spinner"]}


def test_a_definition_parses_no_other_synset(tiny):
    assert [tiny.define(name) for name in ("top.n.02", "top.s.01")] == [
        "a toy that spins",
        "very good",
    ]
    assert "synsets" not in vars(tiny)
    for name in ("top.n.03", "zzz.n.01"):
        with pytest.raises(KeyError):
            tiny.define(name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataError, match=r"index\.noun"):
        WordNet(tmp_path).define("top.n.01")


def test_every_name_and_key_is_nltks(shared, monkeypatch):
    nltk = pytest.importorskip("nltk", minversion="3.10")
    from nltk.corpus.reader import WordNetCorpusReader

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):  # only other languages need it
            return None

    monkeypatch.setattr(nltk.data, "path", [str(shared / "nltk_data")])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        theirs = Reader(nltk.data.find("corpora/wordnet.zip/wordnet/"), None)
    ours = WordNet(open_corpus(find_corpus("wordnet")))

    expected = {synset.name(): synset for synset in theirs.all_synsets()}
    assert len(ours.synsets) == len(expected) == 117_659
    for synset in ours.synsets:
        other = expected[synset.name]
        assert synset.lemmas == other.lemma_names()
        assert synset.lexname == other.lexname()
        assert (synset.definition, synset.examples) == (other.definition(), other.examples())

    names = {s.key: ours.synsets[s.synset].name for senses in ours.senses.values() for s in senses}
    keys = {lemma.key(): name for name, synset in expected.items() for lemma in synset.lemmas()}
    assert len(names) == 206_941
    assert names.items() <= keys.items()
    # One sense serves both spellings where a synset has, say, "Earth" and "earth".
    for key in keys.keys() - names.keys():
        lemmas = [name.lower() for name in expected[keys[key]].lemma_names()]
        assert lemmas.count(key.partition("%")[0]) > 1

    bank = [ours.synsets[sense.synset] for sense in ours.senses["bank", "n"]]
    assert [synset.name for synset in bank] == [s.name() for s in theirs.synsets("bank", "n")]
    above = [ours.synsets[index].name for symbol, index in bank[0].relations if symbol is BROADER]
    assert above == ["slope.n.01"]
    assert ours.exceptions["n"]["geese"] == ["goose"]
    for name in list(names.values())[::20]:
        theirs, listed = expected[name], node(name)
        assert ours.define(name) == theirs.definition()
        assert listed.offset == f"{theirs.offset():08}-{theirs.pos().replace('s', 'a')}"
        above = theirs.hypernyms() + theirs.instance_hypernyms()
        assert set(listed.hypernyms) == {one.name() for one in above}
