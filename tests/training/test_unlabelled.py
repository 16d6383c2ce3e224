"""Learning from raw text, by every route."""

import warnings
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin

from spacy_ds_wsd import ConfigError, Masses, WsdError, WsdWarning, train
from spacy_ds_wsd.config.presets import block
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.plugins import Source
from spacy_ds_wsd.sources.naive_bayes import NaiveBayes
from spacy_ds_wsd.sources.sense_graph import SenseGraph
from spacy_ds_wsd.sources.shares import RawPrior, Shares
from spacy_ds_wsd.views.contexts import Contexts
from spacy_ds_wsd.views.topical import Topical

# Labels have each sense's first words only. The raw text ties those to its other words.
WORDS = {
    "river": ["water", "mud", "reed", "heron", "otter", "willow", "ferry"],
    "money": ["loan", "cash", "clerk", "vault", "cheque", "fee", "teller"],
}
ISLAND = ["pilot", "wing", "rudder", "cockpit", "runway"]
TOPIC = {"topical_views": {"words": block("TopicalWords")}, "local_views": {}}


def texts(words):
    return [f"{a} {b} bank {c}" for a, b, c in product(words, repeat=3) if a < b < c]


RAW = [text for words in WORDS.values() for text in texts(words)]


@pytest.fixture(scope="module")
def labels(labels_file):
    return labels_file(
        *(
            f"{first} [bank|{sense}] {second}"
            for sense, words in WORDS.items()
            for first, second in product(words[:2], words[2:4])
        )
    )


def with_propagation(**settings):
    return {"sources": {"prior": block("Prior"), "propagation": block("Propagation", **settings)}}


def model(nlp):
    return nlp.get_pipe("ds_wsd").trained


def evidence(nlp, text):
    """The masses that propagation alone gives the text's target."""
    (prediction,) = nlp.get_pipe("ds_wsd").predict([nlp.make_doc(text)])
    ensemble = prediction.model.ensemble
    targets = prediction.targets
    places = targets.starts, targets.ends, targets.lemmas
    masses, _ = ensemble.evidence(Contexts(prediction.tokens, *places, ensemble.inventory))
    return masses.of_sources(list(ensemble.sources).index("propagation"))


def knows_the_unlabelled_words(nlp):
    answers = [nlp(f"{words[-1]} bank {words[-2]}")[1]._.sense for words in WORDS.values()]
    return answers == list(WORDS)


@pytest.mark.parametrize("config", ["paper", "default"])
@pytest.mark.parametrize("codes", [("qx", "zv"), ("zv", "qx")])
def test_raw_text_teaches_words_that_no_label_has(labels, config, codes):
    # Both ways round, so that nothing but the raw text can say what a code means.
    raw = [text for code, words in zip(codes, WORDS.values()) for text in texts([*words, code])]
    nlp = train(labels, config=config, unlabelled=raw)
    assert [nlp(f"{code} bank")[1]._.sense for code in codes] == list(WORDS)


def test_the_command_a_spacy_config_and_python_give_one_model(
    cli, root, labels, gold_docs, tmp_path
):
    raw = tmp_path / "raw.txt"
    lines = [*reversed(RAW), *RAW]
    raw.write_text("\n".join(["No term here.", "", *lines]), "utf-8")
    assert cli("train", labels, "--unlabelled", raw, "--output", tmp_path / "cli").code == 0
    docs = gold_docs(spacy.blank("en"), list(srsly.read_jsonl(labels)))
    DocBin(docs=docs).to_disk(data := tmp_path / "train.spacy")
    paths = {"paths.train": str(data), "paths.dev": str(data), "paths.unlabelled": str(raw)}
    spacy_train(root / "configs" / "default.cfg", tmp_path / "spacy", overrides=paths)
    raw.unlink()
    expected = train(labels, unlabelled=iter(lines))("ferry bank fee")[1]._.sense_bpa
    for folder in ("cli", "spacy/model-best"):
        nlp = spacy.load(tmp_path / folder)
        assert knows_the_unlabelled_words(nlp)
        assert nlp("ferry bank fee")[1]._.sense_bpa == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("distance", ["cosine", "js"])
def test_an_example_that_no_label_reaches_gets_total_ignorance(labels, distance):
    config = with_propagation(**TOPIC, distance=distance)
    nlp = train(labels, config=config, unlabelled=[*RAW, *texts(ISLAND)])
    assert evidence(nlp, "pilot bank wing").ignorance == 1
    assert evidence(nlp, "unheard bank of").ignorance == 1
    assert evidence(nlp, "ferry bank otter").ignorance == 0


def test_only_gold_labels_are_held_out_and_none_reaches_itself(labels_file):
    lines = [f"{word} [bank|{sense}]" for sense, words in WORDS.items() for word in words]
    raw = [f"{word} bank {word}{n}" for words in WORDS.values() for word in words for n in "ab"]
    config = with_propagation(**TOPIC, min_count=1, latent=0.0)
    nlp = train(labels_file(*lines), config=config, unlabelled=raw)
    # Each label has an island of its own, so a hidden one could be known only by a leak.
    held_out = model(nlp).ensemble.held_out
    assert len(held_out) == len(lines)
    assert (
        held_out.masses.ignorance[list(model(nlp).ensemble.sources).index("propagation")] == 1
    ).all()
    assert nlp("ferry bank")[1]._.sense == "river"
    assert nlp("fee bank")[1]._.sense == "money"


@pytest.mark.parametrize("criterion", ["W", "D", "Y"])
def test_auto_takes_the_distance_of_lower_entropy(labels, criterion, monkeypatch):
    seen, entropy = {}, SenseGraph.entropy

    def spy(graph, asked):
        assert asked == criterion
        return seen.setdefault(graph.distance, entropy(graph, asked))

    used, spread = set(), SenseGraph.spread
    monkeypatch.setattr(SenseGraph, "entropy", spy)
    monkeypatch.setattr(
        SenseGraph, "spread", lambda g, n, *a: used.add((g.distance, len(n))) or spread(g, n, *a)
    )
    config = with_propagation(**TOPIC, distance="auto", criterion=criterion)
    train(labels, config=config, unlabelled=[*RAW, "mud loan ferry fee bank otter"])
    assert seen["cosine"] != seen["js"]
    # Only the chosen graph is run on the folds, which have fewer than all eight labels.
    assert {distance for distance, n_labels in used if n_labels < 8} == {min(seen, key=seen.get)}


def test_the_encoder_joins_the_graph_and_is_not_needed_to_tag(tiny_encoder, root):
    raw = (root / "assets" / "notes.txt").read_text("utf-8").splitlines()
    encoder, sample = tiny_encoder().block, root / "assets" / "sample.jsonl"
    plain, joined = (
        train(sample, config=with_propagation(vectors=share), encoder=encoder, unlabelled=raw)
        for share in (0.0, 0.8)
    )
    assert model(joined).encoder is None
    text = "We sat on the bank."
    assert not np.allclose(evidence(plain, text).singletons, evidence(joined, text).singletons)


def test_an_inventorys_cues_seed_the_graph_without_any_label(tmp_path):
    senses = "".join(f"    {sense}:\n      cues: [q{sense}]\n" for sense in WORDS)
    (inventory := tmp_path / "terms.yml").write_text(f"bank:\n  senses:\n{senses}", "utf-8")
    raw = [f"q{sense} {text}" for sense, words in WORDS.items() for text in texts(words[:5])]
    nlp = train(inventory=inventory, unlabelled=[*raw, *RAW])
    assert knows_the_unlabelled_words(nlp)
    assert evidence(nlp, "ferry bank willow").singletons.max() > 0.7
    assert len(model(nlp).ensemble.held_out) == 0


@pytest.mark.parametrize("common", WORDS)
def test_a_common_sense_gets_back_the_share_that_another_source_takes(labels, common):
    class Biased(Source):
        """Stands for a propagation that favours the rare sense."""

        needs, weight = "unlabelled", 1.0

        def fit(self, training):
            return {}

        def load(self, arrays):
            def predict(contexts):
                rare = np.array(contexts.inventory.senses)[contexts.senses] != common
                # Silent on the labelled examples, so that it keeps its weight.
                raw = np.full(len(contexts), len(contexts.tokens.docs) != 8)
                return Masses.from_scores(contexts.frames, 70.0 * rare, raw)

            return predict

    nlp = new_pipeline("blank:en")
    data = CrossValidation(nlp, read_labelled(labels))
    sources = {"words": NaiveBayes(Topical(5), 0.1, 1.0), "shares": Shares(1.0)}
    raw = [f"{words[0]} bank {words[2]}" for words in WORDS.values()] * 200
    raw += [f"{WORDS[common][0]} bank {WORDS[common][2]}"] * 600

    def boosts(**more):
        trainer = replace(data.trainer, sources=sources | more)
        fitted = trainer.fit(data.labelled, data.whole, np.arange(8), map(nlp.make_doc, raw))
        scores = fitted.ensemble.arrays["sources/shares/scores"]
        return dict(zip(fitted.ensemble.inventory.senses, np.exp(scores)))

    assert boosts() == pytest.approx(dict.fromkeys(WORDS, 1), abs=0.02)
    # 800 examples and 10 of smoothing are its due, and it gets only the 10.
    assert boosts(biased=Biased()) == pytest.approx(
        dict.fromkeys(WORDS, 1) | {common: 81}, rel=0.02
    )


@pytest.mark.parametrize(("common", "least", "most"), [(40, 0.95, 1), (195, 0, 0.1)])
def test_uneven_labels_keep_their_prior(labels_file, common, least, most):
    """The answers lean to one sense whatever the text, which EM would take for a shift."""
    rare = 40 if common == 40 else 5
    lines = [f"a{n} [bank|finance]" for n in range(common)]
    lines += [f"b{n} [bank|river]" for n in range(rare)]
    nlp = new_pipeline("blank:en")
    data = CrossValidation(nlp, read_labelled(labels_file(*lines)))
    rows, raw = np.arange(len(lines)), [nlp.make_doc(f"c{n} bank") for n in range(1000)]
    finder = data.trainer.finder(data.labelled, rows)
    training = data.trainer.training(finder, data.labelled, data.whole, rows, raw)
    river = np.array(finder.inventory.senses) == "river"
    counts = np.where(river, rare, common) + 0.5
    probs = (counts * np.where(river, 3, 1))[training.unlabelled.senses]
    scores = RawPrior(1.0, 5.0).correct(training, probs, probs)["scores"]
    share = training.contexts.inventory.frames.normalise(counts * np.exp(scores))[river].item()
    assert least < share < most


def test_past_the_limit_a_sample_is_used(labels):
    with pytest.warns(WsdWarning, match="70 distinct unlabelled examples. Propagation uses 50"):
        nlp = train(labels, config=with_propagation(max_examples=50), unlabelled=RAW)
    assert knows_the_unlabelled_words(nlp)


@pytest.mark.parametrize(
    ("raw", "warning"),
    [([], "none of the terms"), (["Nothing."], "none of the"), (["mud bank reed"], "No label was")],
)
def test_useless_text_warns_and_leaves_the_labels_in_charge(labels, raw, warning):
    with pytest.warns(WsdWarning, match=warning):
        nlp = train(labels, unlabelled=raw)
    expected = train(labels)("mud bank fee")[1]._.sense_bpa
    assert nlp("mud bank fee")[1]._.sense_bpa == pytest.approx(expected, abs=0.05)


@given(
    st.lists(st.lists(st.sampled_from(["bank", "mud", "fee", ".", "\n"]), max_size=4), max_size=5),
    st.sampled_from(["paper", "default"]),
    st.integers(1, 3),
)
@settings(max_examples=15)
def test_any_scrap_of_data_gives_valid_masses(labels_file, raw, config, n_labels):
    lines = ["[bank|a]", "[bank|b]", "mud [bank|a]"][:n_labels]
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        warnings.simplefilter("ignore", WsdWarning)
        nlp = train(labels_file(*lines), config=config, unlabelled=map(" ".join, raw))
        assert sum(nlp("fee bank")[1]._.sense_bpa.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "settings",
    [{"distance": "euclid"}, {"criterion": "Z"}, {"k": 0}, {"vectors": 0.9}, {"balance": 2.0}],
)
def test_a_bad_setting_is_named(labels, settings):
    with pytest.raises(ConfigError, match=next(iter(settings))):
        train(labels, config=with_propagation(**settings), unlabelled=RAW)


def test_text_that_cannot_be_used_is_an_error(cli, labels, tmp_path):
    with pytest.raises(ConfigError, match="No source uses unlabelled text"):
        train(labels, config={"sources": {"prior": block("Prior")}}, unlabelled=RAW)
    with pytest.raises(WsdError, match="int"):
        train(labels, unlabelled=[3])
    result = cli("train", labels, "--unlabelled", tmp_path / "gone.txt", "-o", tmp_path / "model")
    assert result.code == 1 and "gone.txt" in result.err
    assert not (tmp_path / "model").exists()


def test_an_inventory_leaves_the_weight_of_propagation_as_documented(root):
    assets = root / "assets"
    nlp = train(inventory=assets / "inventory.yml", unlabelled=assets / "notes.txt")
    ensemble = nlp.get_pipe("ds_wsd").trained.ensemble
    assert dict(zip(ensemble.sources, ensemble.held_out.defaults))["propagation"] == 0.3
