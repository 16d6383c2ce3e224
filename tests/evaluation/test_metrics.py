import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

from spacy_ds_wsd.evaluation.grading import Grade
from spacy_ds_wsd.evaluation.metrics import accuracy_at, ece, summarise
from spacy_ds_wsd.model.answers import Answer


def grade(gold, best, confidence=0.9, *, sense_set=None, abstains=False):
    answer = best and Answer(best, {}, {}, sense_set or [best], 0.0, confidence, 0, None)
    return Grade(0, "bank", "", tuple(gold), "", None, answer, None if abstains else best)


def test_scores_match_scikit_learn():
    gold, said = np.random.default_rng(0).choice(list("abc"), (2, 200), p=[0.6, 0.3, 0.1]).tolist()
    summary = summarise([grade(*pair) for pair in zip(gold, said)])
    assert summary["accuracy"] == pytest.approx(accuracy_score(gold, said))
    assert summary["macro_f1"] == pytest.approx(f1_score(gold, said, average="macro"))
    senses = summary["by_lemma"]["bank"]["senses"]
    for name, peer in zip(
        ("precision", "recall", "f1", "n"), precision_recall_fscore_support(gold, said)
    ):
        assert [senses[sense][name] for sense in "abc"] == pytest.approx(peer)


def test_ece_uses_fifteen_equal_bins():
    # 0.61 and 0.66 share a bin, which 0.67 is past. A confidence of 1 is in the last.
    confidence, right = np.array([0.61, 0.66, 0.67, 0.95, 1]), np.array([1, 0, 0, 1, 0], bool)
    assert ece(confidence, right) == pytest.approx((0.27 + 0.67 + 0.95) / 5)


def test_selective_accuracy_keeps_the_most_confident():
    confidence, right = np.array([0.1, 0.9, 0.8, 0.7, 0.6]), np.array([1, 1, 1, 0, 1], bool)
    assert accuracy_at(0.8, confidence, right) == 0.75


def test_unanswered_is_wrong_and_any_listed_answer_is_right():
    summary = summarise(
        [
            grade("ab", "b"),
            grade("a", "b", sense_set=["b", "a"]),
            grade("a", "a", abstains=True),
            grade("a", None),
        ]
    )
    found = [summary[name] for name in ("n", "accuracy", "answered", "set_coverage", "set_size")]
    assert found == [4, 0.25, 0.5, 0.75, 1.0]
