import json
import subprocess
import sys
from collections import defaultdict

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_ds_wsd import DataError, ModelError, meaning
from spacy_ds_wsd.lexicon.keys import supersense_of
from spacy_ds_wsd.lexicon.taxonomy import node
from spacy_ds_wsd.pipeline import bundled, meanings

RIVER = "Ducks nested on the grassy bank of the stream."


@pytest.fixture
def nltk_wordnet(shared):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader

    nltk.data.path.insert(0, str(shared / "nltk_data"))
    with pytest.warns(UserWarning, match="multilingual"):
        return WordNetCorpusReader(nltk.data.find("corpora/wordnet.zip/wordnet/"), None)


def test_every_name_key_and_supersense_is_nltks(nltk_wordnet):
    finder = bundled.bundled_model().finder
    theirs = {
        (lemma.key(), synset.name(), supersense_of(synset.name(), synset.lexname()))
        for synset in nltk_wordnet.all_synsets()
        for lemma in synset.lemmas()
    }
    ours = {
        (finder.facts(sense).key, name, finder.facts(sense).supersense)
        for sense, name in enumerate(finder.inventory.senses)
        if finder.is_exact(sense)
    }
    assert {finder.facts(sense).key for sense in finder.parents} == {None}
    assert ours <= theirs
    # NLTK also makes a key for the second of two spellings, such as "Earth" and "earth".
    assert len(ours) == len({(key.partition("%")[0], name) for key, name, _ in theirs})
    assert all(nltk_wordnet.synset(name).name() == name for name in set(finder.inventory.senses))


@pytest.mark.parametrize(("name", "size"), [("fast", 25e6), ("accurate", 55e6)])
def test_the_models_are_small_and_have_their_notices(name, size):
    assert sum(path.stat().st_size for path in (bundled.DATA / name).iterdir()) <= size
    notices = (bundled.DATA / name / "LICENSES.txt").read_text(encoding="utf-8")
    assert "WordNet 3.0 Copyright 2006" in notices and "Semantic Concordance" in notices
    assert "Apache License" in notices and "Wikinews" in notices


def test_it_loads_only_when_it_first_tags():
    code = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('ds_wsd')\n"
        "from spacy_ds_wsd.pipeline.bundled import _load\n"
        "print(_load.cache_info().currsize); nlp('a dog'); print(_load.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"0", b"1"]


def test_supersense_masses_are_sums(blank):
    token = blank(RIVER)[5]
    sums = defaultdict(float)
    for sense, mass in token._.sense_bpa.items():
        sums["*" if sense == "*" else node(sense).supersense] += mass
    assert token._.supersense_bpa == pytest.approx(sums)
    assert token._.supersense == next(iter(token._.supersense_bpa)) == "noun.object"
    assert token.doc[2]._.supersense_bpa is None


def test_meanings(blank, nltk_wordnet):
    doc = blank("The car stopped.")
    found = meaning(doc[1])
    assert found.definition == nltk_wordnet.synset("car.n.01").definition()
    assert "automobile" in found.synonyms and "car" not in found.synonyms
    assert meaning(doc.spans["senses"][0]) == meaning("car%1:06:00::") == found
    assert meaning(doc[0]) is None and meaning("no%such") is None


@pytest.mark.parametrize("command", ["tag", "explain"])
def test_commands_show_meanings(cli, shared, tmp_path, command):
    (path := tmp_path / "in.txt").write_text("The car stopped.")
    out = cli(command, path).out
    assert meaning("car%1:06:00::").definition in out and "automobile" in out


def test_without_wordnet_only_meanings_are_missing(blank, cli, monkeypatch):
    monkeypatch.setattr(meanings, "find_corpus", lambda name: None)
    with pytest.raises(DataError, match="ds-wsd download wordnet"):
        meaning(blank("The car stopped.")[1])
    assert "car.n.01" in cli("explain", "The car stopped.").out


def test_a_users_model_sits_on_top(sample_model):
    own = spacy.load(sample_model)
    both = spacy.load(sample_model, config={"components.ds_wsd.wordnet": True})
    text = "The patient was discharged with a prescription."
    assert both(text)[3]._.sense == own(text)[3]._.sense
    assert both(text)[3]._.sense in own.get_pipe("ds_wsd").labels
    assert both(text)[3]._.supersense_bpa is None
    assert (own(text)[1]._.sense, both(text)[1]._.sense) == (None, "patient.n.01")


def test_another_language_is_told_how_to_train():
    nlp = spacy.blank("de")
    nlp.add_pipe("ds_wsd")
    with pytest.raises(ModelError, match=r"ds-wsd train .* blank:de"):
        nlp("Die Bank")


WORDS = [
    "interest",
    "rates",
    "gave",
    "up",
    "-",
    "Cape",
    "Town",
    "the",
    "of",
    "\n",
    ".",
    "saw",
    "🙂",
]


@given(st.lists(st.lists(st.sampled_from(WORDS)).map(" ".join) | st.text(), max_size=4))
def test_any_text_gets_proper_masses_in_any_batch(blank, texts):
    for text, doc in zip(texts, blank.pipe(texts)):
        for token, alone in zip(doc, blank(text)):
            assert token._.sense == alone._.sense
            if bpa := token._.sense_bpa:
                assert min(bpa.values()) >= 0 and sum(bpa.values()) == pytest.approx(1)
                assert bpa == pytest.approx(alone._.sense_bpa, abs=1e-6)
                assert token._.sense in ([None] if bpa["*"] > 0.5 else token._.sense_set)


def test_raw_text_becomes_a_corpus_that_reads_back(cli, tmp_path):
    (text := tmp_path / "in.txt").write_text("AT&T <sold> the credit cards.\n\nTwo  geese flew.\n")
    assert cli("tag", text, "-o", corpus := tmp_path / "out.xml").code == 0
    key = (tmp_path / "out.key").read_text()
    assert "credit_card%1:21:00::" in key and "goose%1:05:00::" in key
    assert cli("tag", corpus, "--format", "key").out == key
    assert json.loads(cli("evaluate", corpus, "--json").out)["accuracy"] == 1
    assert "--format xml" in cli("tag", text, "--format", "key").err


def test_the_key_scores_as_evaluate_does_and_beats_the_first_sense(cli, shared):
    data = shared / "wsd-eval" / "semeval2007" / "semeval2007.data.xml"
    lines = data.with_name("semeval2007.gold.key.txt").read_text().splitlines()
    gold = {name: keys for name, *keys in map(str.split, lines)}
    answers = map(str.split, cli("tag", data, "--format", "key").out.splitlines())
    accuracy = sum(key in gold[name] for name, key in answers) / len(gold)
    summary = json.loads(cli("evaluate", data, "--json").out)
    assert summary["accuracy"] == pytest.approx(accuracy)
    assert accuracy > summary["baselines"]["most frequent sense"] + 0.05
