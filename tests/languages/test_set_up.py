"""`ds-wsd download` for a language, from OMW's lists or from WN-LMF."""

import gzip
from importlib.util import find_spec

import pytest
import spacy

from spacy_ds_wsd import meaning
from spacy_ds_wsd.errors import ModelError, WsdWarning
from spacy_ds_wsd.lexicon.languages import LANGUAGES
from spacy_ds_wsd.views.encoder import OnnxEncoder


@pytest.fixture
def home(tiny_downloads, monkeypatch, tmp_path):
    tiny_downloads(monkeypatch, tmp_path / "home")
    return tmp_path / "home"


@pytest.fixture
def lmf(root, unavailable):
    if find_spec("wn") is None:
        unavailable('needs wn: pip install ".[wn]"')
    return root / "assets" / "italian-lexicon.xml"


def senses(language, text):
    nlp = spacy.blank(language)
    nlp.add_pipe("ds_wsd", config={"closed": True})  # the tiny encoder knows few words
    doc = nlp(text)
    return [(span.text, span.label_) for span in doc.spans["senses"]]


def test_before_the_set_up_the_error_gives_the_command(home, cli):
    with pytest.raises(ModelError, match="ds-wsd download it"):
        senses("it", "cane")
    assert not home.exists()
    done = cli("download", "it")
    assert (done.code, done.out) == (0, "") and "Tiny (CC0)" in done.err
    assert senses("it", "cane") == [("cane", "dog.n.01")]


def test_a_second_language_encodes_no_gloss_again(home, cli, monkeypatch):
    cli("download", "it")
    lengths, encode = [], OnnxEncoder.encode
    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    with monkeypatch.context() as patch:
        patch.setattr(
            OnnxEncoder, "encode", lambda e, some: lengths.extend(map(len, some)) or encode(e, some)
        )
        assert cli("download", "de").code == 0
    assert max(lengths, default=1) == 1  # stop words
    expected = [("Hunde", "dog.n.01"), ("arbeiten", "work.v.01"), ("Arbeiten", "work.n.01")]
    assert senses("de", "Hunde arbeiten beim Arbeiten") == expected


def test_a_word_of_several_characters_is_found_without_a_segmenter(home, cli):
    cli("download", "zh")
    assert [text for text, _ in senses("zh", "狗和蜗牛缓慢地走")] == ["狗", "蜗牛", "缓慢"]


def test_damaged_files_are_made_again(home, cli):
    cli("download", "it")
    for path in [*home.glob("vectors/*/*"), home / "languages/it/words.json.gz"]:
        path.write_bytes(path.read_bytes()[:20])
    with pytest.raises(ModelError, match=r"(?s)damaged.*ds-wsd download it"):
        senses("it", "cane")
    assert cli("download", "it").code == 0
    assert senses("it", "cane") == [("cane", "dog.n.01")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("en", "comes with the package"), ("yo", "languages: af"), ("wordnet -o x", "for a language")],
)
def test_a_wrong_request_is_refused(home, cli, arguments, message):
    done = cli("download", *arguments.split())
    assert done.code == 1 and message in done.err and not home.exists()


def test_spacy_has_every_language():
    assert all(spacy.util.get_lang_class(code).lang == code for code in LANGUAGES)


def test_a_lexicon_with_ilis_and_definitions(home, cli, lmf, tmp_path):
    (packed := tmp_path / "mini.xml.gz").write_bytes(gzip.compress(lmf.read_bytes()))
    assert cli("download", "it", "--lexicon", packed, "--output", tmp_path / "out").code == 0
    assert not (home / "languages").exists()
    nlp = spacy.load(tmp_path / "out")
    assert nlp("Il cagnolino abbaia")[1]._.sense == "dog.n.01"
    assert nlp("Le chiocciole del giardino")[1]._.sense == "snail.n.01"
    own = nlp("La chiocciola di un indirizzo email")[1]
    assert (own._.sense, own._.supersense) == ("mini-at-sign", None)
    assert meaning(own).definition.startswith("il simbolo")


def test_a_lexicon_that_wn_has_installed(home, cli, lmf, tmp_path, monkeypatch):
    import wn

    (tmp_path / "wn").mkdir()
    monkeypatch.setattr(wn.config, "_data_directory", tmp_path / "wn")
    monkeypatch.setattr(wn.config, "_dbpath", tmp_path / "wn" / "wn.db", raising=False)
    assert wn.config.database_path.parent == tmp_path / "wn"
    assert "python -m wn download mini:1" in cli("download", "it", "--lexicon", "mini:1").err
    wn.add(lmf, progress_handler=None)
    assert cli("download", "it", "--lexicon", "mini:1").code == 0
    assert senses("it", "lumache e fucili") == [("lumache", "snail.n.01")]


def test_a_synset_with_no_ili_and_no_definition_is_left_out(lmf, tmp_path):
    from spacy_ds_wsd.corpora.lmf import read_lmf

    (path := tmp_path / "x.xml").write_text(lmf.read_text("utf-8").replace("i46360", ""), "utf-8")
    with pytest.warns(WsdWarning, match="1 of 4 synsets.*mini-dog"):
        (words,) = read_lmf(str(path), "it")
    assert set(words.words) == {"hammer.n.01", "snail.n.01", "mini-at-sign"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</Lexicon>", "", "line 28"),
        ('language="it"', 'language="fr"', "It has: fr"),
        ('<Lemma writtenForm="cane" partOfSpeech="n"/>', "", "cannot be read as WN-LMF"),
        ("<?xml", "", "cannot be read as WN-LMF"),
    ],
)
def test_a_bad_lexicon_gives_one_error(home, cli, lmf, tmp_path, old, new, message):
    (path := tmp_path / "x.xml").write_text(lmf.read_text("utf-8").replace(old, new), "utf-8")
    done = cli("download", "it", "--lexicon", path)
    assert done.code == 1 and message in done.err and str(path) in done.err and not home.exists()
