"""Hashed features, against the same features written out as strings."""

from itertools import product

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.attrs import LOWER, TAG
from spacy.tokens import Doc

from spacy_ds_wsd.views.features import Features, hash_keys
from spacy_ds_wsd.views.local import Patterns
from spacy_ds_wsd.views.syntax import Dependencies
from spacy_ds_wsd.views.tokens import STEM
from spacy_ds_wsd.views.topical import Topical

NLP = spacy.blank("en")
words = st.sampled_from(["bank", "Bank", "the", "river", "money", ",", "\n"])
documents = st.lists(st.lists(words, max_size=9), max_size=4)


def at(words, place):
    return words[place] if 0 <= place < len(words) else None


def topical(words, i):
    return {at(words, i + step) for step in (-2, -1, 1, 2)} - {None}


def content(words, i):
    return topical(words, i) - {"the", ","}


def positional(words, i):
    return {(step, at(words, i + step)) for step in (-2, -1, 1, 2)}


def collocations(words, i):
    runs = [(-1, 0), (0, 1), (-2, 0), (-1, 1), (0, 2)]
    return {(a, *(at(words, i + step) for step in range(a, b + 1))) for a, b in runs}


def key_sets(features):
    rows = range(len(features.targets))
    return [set(features.keys[features.targets.row(row)].tolist()) for row in rows]


@pytest.mark.parametrize(
    ("view", "oracle"),
    [
        (Topical(2), topical),
        (Topical(2, STEM, content_only=True), content),
        (Patterns.positional(LOWER, 2), positional),
        (Patterns.collocations(LOWER, 2), collocations),
    ],
)
@given(texts=documents)
def test_targets_share_as_many_keys_as_strings(contexts_of, view, oracle, texts):
    features = view(contexts_of([Doc(NLP.vocab, words) for words in texts]))
    plain = [[word.lower() for word in words if word != "\n"] for words in texts]
    expected = [oracle(row, i) for row in plain for i, word in enumerate(row) if word == "bank"]
    assert features.targets.sizes.tolist() == list(map(len, expected))
    for (keys, strings), (more_keys, more) in product(zip(key_sets(features), expected), repeat=2):
        assert len(keys & more_keys) == len(strings & more)


@pytest.mark.parametrize("view", [Patterns.collocations(TAG, 2), Topical(3, TAG), Dependencies()])
def test_a_missing_annotation_gives_no_features(contexts_of, view):
    assert key_sets(view(contexts_of([NLP("by the bank today")]))) == [set()]


def test_dependencies_name_the_head_and_the_children(contexts_of):
    words, deps = ["Rob", "\n", "the", "big", "bank"], ["ROOT", "dep", "det", "amod", "dobj"]
    doc = Doc(NLP.vocab, words, heads=[0, 0, 4, 4, 0], deps=deps)
    phrases = Dependencies().describe(contexts_of([doc]))
    expected = {"dobj of …", "dobj of rob", "det …", "det the", "amod …", "amod big"}
    assert set(phrases.values()) == expected
    assert key_sets(Dependencies()(contexts_of([NLP("a bank"), doc, doc]))) == [
        set(),
        set(phrases),
        set(phrases),
    ]


def test_patterns_are_described_in_words(contexts_of):
    contexts = contexts_of([NLP("River bank")])
    assert [*Patterns.positional(LOWER, 1).describe(contexts).values()] == ["river (-1)"]
    assert [*Patterns.collocations(LOWER, 1).describe(contexts).values()] == ["river bank"]


def test_joining_keeps_each_targets_features():
    values = np.arange(6, dtype=np.uint64).reshape(2, 3)
    odd, even = (Features.from_matrix(values, values % 2 == rest) for rest in (1, 0))
    assert key_sets(Features.join([odd, even])) == [set(row) for row in hash_keys(values).tolist()]


def test_subsets_share_one_computation(contexts_of):
    contexts, sizes = contexts_of([NLP("bank a bank b bank")]), []

    def compute(batch):
        sizes.append(len(batch))
        return batch.starts * 10

    assert contexts.take(np.array([2, 0])).take(np.array([0])).cached("k", compute).tolist() == [40]
    assert contexts.take(np.array([1])).cached("k", compute).tolist() == [20]
    assert contexts.part(np.array([1])).cached("other", compute).tolist() == [20]
    assert sizes == [3, 1]
