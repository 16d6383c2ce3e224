from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel

from benchmarks.common import read_senseval_word
from benchmarks.few_labels.trials import Trials, draw_share, paired_p_value
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.evaluation.few_labels import draw_per_sense
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.evaluation.rivals import Rivals
from spacy_ds_wsd.loading import new_pipeline

sense_lists = st.lists(st.integers(0, 5), min_size=1, max_size=60).map(np.array)


@pytest.fixture(scope="module")
def nlp():
    return new_pipeline("blank:en")


@given(sense_lists, st.integers(1, 9))
def test_each_sense_gives_its_count_or_all_it_has(senses, count):
    drawn = draw_per_sense(senses, count, np.random.default_rng(0))
    assert len(set(drawn)) == len(drawn)
    assert np.bincount(senses[drawn]).tolist() == np.bincount(senses).clip(max=count).tolist()


@given(sense_lists, st.floats(0, 1))
def test_a_share_has_every_sense(senses, share):
    drawn = draw_share(senses, share, np.random.default_rng(0))
    assert set(senses[drawn]) == set(senses)
    assert len(set(drawn)) == len(drawn) == max(round(share * len(senses)), len(set(senses)))


def test_the_t_test_is_paired():
    first, second = [0.5, 0.7, 0.9, 0.6], [0.4, 0.68, 0.85, 0.6]
    assert paired_p_value(first, second) == pytest.approx(ttest_rel(first, second).pvalue)
    assert paired_p_value(first, first) == 1
    assert paired_p_value(first[:1], second[:1]) is None


def test_hidden_labels_and_kept_graphs_change_no_answer(nlp, root):
    labelled = CrossValidation(nlp, read_labelled(root / "assets" / "sample.jsonl")).labelled
    trials = Trials(labelled)
    earlier, shown = (draw_per_sense(trials.senses, 3, np.random.default_rng(n)) for n in (0, 1))
    others, rest = np.delete(trials.rows, earlier), np.delete(trials.rows, shown)
    trials.answers(nlp, earlier, others, others)
    first = {mark.lemma: mark.labels for mark in labelled.marks}
    marks = [
        mark if row in shown else replace(mark, labels=first[mark.lemma])
        for row, mark in enumerate(labelled.marks)
    ]
    scrambled = Trials(replace(labelled, marks=marks))
    answers = [one.answers(nlp, shown, rest, rest).tolist() for one in (trials, scrambled)]
    assert answers[0] == answers[1]


def test_unlabelled_text_helps_on_interest(nlp, shared):
    trials = Trials(CrossValidation(nlp, read_senseval_word("interest")).labelled)
    rows, rivals = trials.rows, Rivals([trials.contexts], 10)
    scores = []
    for seed in range(3):
        shown = draw_per_sense(trials.senses, 5, np.random.default_rng(seed))
        rest, seeds = np.delete(rows, shown), trials.seeds(rows, shown)
        answers = [
            trials.answers(nlp, shown, rest, rest),
            trials.answers(nlp, shown, rest),
            rivals.propagated(rivals.graph(seeds, "js"))[rest],
            rivals.nearest_neighbour(seeds)[rest],
        ]
        scores.append([trials.accuracy(one, rest) for one in answers])
    with_text, without, propagation, bootstrapping = np.mean(scores, axis=0)
    assert with_text > without + 0.03
    assert propagation > bootstrapping
