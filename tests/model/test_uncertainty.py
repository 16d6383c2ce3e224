"""Probabilities, sets and ignorance, on texts drawn from a known distribution."""

import numpy as np
import pytest
import spacy
from sklearn.metrics import roc_auc_score

from spacy_ds_wsd import train
from spacy_ds_wsd.evaluation.metrics import ece

SENSES = "abc"


def draw(random, sense):
    """Six words either side, each from the sense's own vocabulary or, more often, from any."""
    topics = np.where(random.random(12) < 0.25, sense, random.choice(list(SENSES), 12))
    words = [f"{topic}{number}" for topic, number in zip(topics, random.integers(0, 30, 12))]
    return " ".join(words[:6]), " ".join(words[6:])


@pytest.fixture(scope="module")
def model(labels_file, tmp_path_factory):
    random, folder = np.random.default_rng(0), tmp_path_factory.mktemp("drawn")
    lines = [f" [bank|{sense}] ".join(draw(random, sense)) for sense in SENSES * 400]
    train(labels_file(*lines)).to_disk(folder)
    return folder


def tagged(model, texts, **settings):
    nlp = spacy.load(model, config={"components": {"ds_wsd": settings}})
    return [doc[6]._ for doc in nlp.pipe(texts)]


@pytest.fixture(scope="module")
def test_set():
    random, gold = np.random.default_rng(1), SENSES * 700
    return [" bank ".join(draw(random, sense)) for sense in gold], gold


@pytest.mark.parametrize("combiner", ["Learned", "Dempster"])
def test_sets_hold_the_true_sense_at_the_chosen_rate(model, test_set, combiner):
    texts, gold = test_set
    for coverage in (0.85, 0.95):
        block = {"@misc": f"ds_wsd.{combiner}.v1"}
        found = tagged(model, texts, coverage=coverage, combiner=block)
        covered = np.mean([sense in one.sense_set for sense, one in zip(gold, found)])
        assert covered == pytest.approx(coverage, abs=0.035)
        assert all(one.sense == one.sense_set[0] for one in found)


def test_probabilities_are_calibrated(model, test_set):
    texts, gold = test_set
    found = tagged(model, texts)
    right = np.array([sense == one.sense for sense, one in zip(gold, found)])
    assert 0.6 < right.mean() < 0.85
    assert ece(np.array([one.sense_probs[one.sense] for one in found]), right) < 0.05


def test_ignorance_finds_an_unseen_sense_better_than_the_top_probability(model, test_set):
    random = np.random.default_rng(2)
    unseen = [" bank ".join(draw(random, "z")) for _ in range(300)]
    found, is_new = tagged(model, test_set[0][:300] + unseen), np.arange(600) >= 300
    by_ignorance = roc_auc_score(is_new, [one.sense_bpa["*"] for one in found])
    by_probability = roc_auc_score(is_new, [-one.sense_probs[one.sense] for one in found])
    assert by_ignorance > max(0.7, by_probability)


def test_reliability_is_accuracy_on_examples_not_trained_on(labels_file):
    # The labels are noise, which every view can nevertheless learn by heart.
    senses = np.random.default_rng(0).choice(["a", "b"], 200)
    lines = [f"w{i} v{i % 50} [bank|{sense}]" for i, sense in enumerate(senses)]
    nlp = train(labels_file(*lines, *lines), config="paper")
    reports = nlp.get_pipe("ds_wsd").explain(nlp("w1 v1 bank")[2]).sources
    assert max(report.reliability for report in reports) < 0.62
