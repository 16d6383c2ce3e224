"""The prior and the coherence, against their definitions."""

import numpy as np
import pytest
import spacy
from scipy.special import expit, logit

from spacy_ds_wsd.corpora.nltk_data import find_corpus, open_corpus
from spacy_ds_wsd.evidence.masses import Masses
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.learn.linear import unit
from spacy_ds_wsd.lexicon import linked
from spacy_ds_wsd.lexicon.database import WordNet
from spacy_ds_wsd.lexicon.inventory import Inventory
from spacy_ds_wsd.lexicon.taxonomy import name_at
from spacy_ds_wsd.lexicon.word_lists import WordList, lookup_key, read_omw
from spacy_ds_wsd.model.decisions import Decisions
from spacy_ds_wsd.sources import coherence
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.tokens import Tokens

DOG, HAMMER, GUN = "dog.n.01", "hammer.n.01", "gun.n.01"


def test_a_share_is_the_product_of_its_four_parts(tiny_downloads, monkeypatch, tmp_path):
    tiny_downloads(monkeypatch, tmp_path)
    own = [{DOG: ["x", "y"], HAMMER: ["x"], GUN: ["X"]}, {DOG: ["y"]}]
    others = [{DOG: ["p"], HAMMER: ["p"], GUN: ["q"]}, {DOG: ["r"]}]
    lists = ([WordList("", "", "", words) for words in some] for some in (own, others))
    lexicon = linked.LinkedLexicon(WordNet(open_corpus(find_corpus("wordnet"))), *lists)
    assert lexicon.inventory.senses_of(0) == [DOG, GUN, HAMMER]
    assert lexicon.forms(0) == ["x", "X"]
    parts = np.array([[9.5, 3, 0.25, 2], [5.5, 2, 1, 1], [0.5, 2, 1, 2], [9.5, 3, 0.75, 1]])
    powers = linked.COUNT, linked.LANGUAGES, linked.PART_IN_SYNSET, linked.COLEXIFIED
    shares = [lexicon.describe(sense).share for sense in range(4)]
    assert shares == pytest.approx((parts**powers).prod(axis=1))


def test_coherence_is_a_kernel_density_of_the_other_words_of_the_document():
    inventory = Inventory.from_senses({"a": "12", "b": "12"})
    vectors = np.random.default_rng(0).integers(-9, 9, (4, 3)).astype(np.int8)
    tokens, starts = Tokens(list(spacy.blank("xx").pipe(["a b", "a a"]))), np.arange(4)
    contexts = Contexts(tokens, starts, starts + 1, np.array([0, 1, 0, 0]), inventory)
    reviser = coherence.Coherence(2.0).reviser({"rows": np.arange(4), "vectors": vectors})
    said, _ = reviser(contexts, np.array([0.5, 0.5, 0.7, 0.3, 0.5, 0.5, 0.5, 0.5]), np.zeros(4))
    directions = unit(vectors.astype(float))
    near = np.exp(coherence.CONCENTRATION * directions[:2] @ directions[2:].T) @ [0.7, 0.3]
    odds = (near + coherence.PRIOR_WORDS * coherence.UNRELATED) ** 2
    assert said.singletons[:2] == pytest.approx(odds / odds.sum(), rel=1e-4)
    assert said.ignorance.tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("listed", "written"),
    [("сло́во", "Слово"), ("שָׁלוֹם", "שלום"), ("iş", "İş"), ("d' acqua", "d’acqua"), ("a_b", "a  b")],
)
def test_a_dictionary_spelling_matches_running_text(listed, written):
    assert lookup_key(listed) == lookup_key(written)


def test_offsets_name_synsets():
    assert name_at("wn:02084071n") == name_at("02084071-n") == DOG
    assert name_at("wn:00003553s") == name_at("wn:00003553a") == "emergent.s.02"
    assert name_at("wn:02084071v") is name_at("dog") is None


def test_platt_scaling_moves_only_a_clear_best_sense():
    frames, probs = Ragged(np.array([3, 1, 2])), np.array([0.06, 0.9, 0.04, 1, 0.5, 0.5])
    masses = Masses(frames, 0.8 * probs, np.full(3, 0.2))
    before = Decisions.of(masses, np.arange(6), probs, np.zeros(3), np.full(3, 0.05), np.zeros(3))
    after, best = before.calibrated(0.6, 0.4), expit(0.6 * logit(0.9) + 0.4)
    assert after.probs == pytest.approx([0.6 * (1 - best), best, 0.4 * (1 - best), 1, 0.5, 0.5])
    assert after.masses.singletons == pytest.approx(0.8 * after.probs)
    assert after.in_set.tolist() == before.in_set.tolist()


def test_lines_of_another_language_are_left_out(tmp_path):
    (tmp_path / "wikt").mkdir()
    (tmp_path / "omw").mkdir()
    lines = "# Wiktionary\tspa\turl\tCC\n1-n\tspa:lemma\tperro\n1-n\tals:lemma\tqen\n"
    (tmp_path / "wikt" / "wn-wikt-spa.tab").write_text(lines)
    (spanish,) = read_omw(tmp_path / "omw", tmp_path, {"1-n": "dog.n.01"})
    assert spanish.words == {"dog.n.01": ["perro"]}
