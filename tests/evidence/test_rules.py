"""The closed forms, against mass functions held on the whole power set."""

from collections import defaultdict
from functools import reduce

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from spacy_ds_wsd.evidence.masses import Masses
from spacy_ds_wsd.evidence.ragged import Ragged
from spacy_ds_wsd.evidence.rules import add_weights, average, dempster


@st.composite
def stacks(draw, least=0):
    """Masses of a few sources on a few targets, many of them exactly 0 or 1."""
    sizes = draw(st.lists(st.integers(1, 5), min_size=1, max_size=4))
    frames = Ragged(sizes)
    share = st.just(least) | st.integers(least, 20)
    sources = []
    for _ in range(draw(st.integers(1, 4))):
        shares = [draw(st.lists(share, min_size=n + 1, max_size=n + 1)) for n in sizes]
        rows = [np.array(row if any(row) else [*row[:-1], 1], dtype=float) for row in shares]
        rows = [row / row.sum() for row in rows]
        singletons = np.concatenate([row[:-1] for row in rows])
        sources.append(Masses(frames, singletons, np.array([row[-1] for row in rows])))
    return Masses.stack(sources)


def focal_sets(masses, target):
    singletons = masses.singletons[masses.frames.row(target)]
    sets = defaultdict(float, {frozenset([c]): mass for c, mass in enumerate(singletons)})
    sets[frozenset(range(len(singletons)))] += masses.ignorance[target]
    return dict(sets)


def conjoin(first, second):
    joint = defaultdict(float)
    for a, mass_a in first.items():
        for b, mass_b in second.items():
            joint[a & b] += mass_a * mass_b
    return joint


def by_source(stack, target):
    return [focal_sets(stack.of_sources(i), target) for i in range(len(stack.ignorance))]


@given(stacks())
def test_dempsters_rule_matches_the_power_set(stack):
    fused, conflict = dempster(stack)
    for target in range(len(stack.frames)):
        joint = reduce(conjoin, by_source(stack, target))
        assert conflict[target] == pytest.approx(joint.pop(frozenset(), 0), abs=1e-12)
        if kept := sum(joint.values()):
            assert focal_sets(fused, target) == pytest.approx(
                {s: m / kept for s, m in joint.items()}
            )
        else:
            assert fused.ignorance[target] == 1
            assert not fused.singletons[fused.frames.row(target)].any()


@given(stacks())
def test_averaging_matches_the_power_set(stack):
    for target in range(len(stack.frames)):
        each = by_source(stack, target)
        expected = {focal: np.mean([one[focal] for one in each]) for focal in each[0]}
        assert focal_sets(average(stack), target) == pytest.approx(expected)


@given(stacks())
def test_belief_plausibility_and_pignistic_match_their_definitions(stack):
    masses = stack.of_sources(0)
    for flat, (target, sense) in enumerate(zip(masses.frames.rows, masses.frames.slots)):
        sets = focal_sets(masses, target).items()
        assert masses.belief()[flat] == pytest.approx(sum(m for s, m in sets if s <= {sense}))
        assert masses.plausibility()[flat] == pytest.approx(sum(m for s, m in sets if sense in s))
        shares = sum(m / len(s) for s, m in sets if sense in s)
        assert masses.pignistic()[flat] == pytest.approx(shares)


@given(stacks(), st.floats(0, 1))
def test_discounting_moves_a_share_to_the_frame(stack, reliability):
    masses = stack.of_sources(0)
    discounted = masses.discount(np.full(len(masses.frames), reliability))
    for target, size in enumerate(masses.frames.sizes):
        expected = {focal: reliability * m for focal, m in focal_sets(masses, target).items()}
        expected[frozenset(range(size))] += 1 - reliability
        assert focal_sets(discounted, target) == pytest.approx(expected)


@given(stacks())
def test_total_ignorance_changes_nothing(stack):
    masses = stack.of_sources(0)
    fused, conflict = dempster(Masses.stack([masses, Masses.vacuous(masses.frames)]))
    assert fused.singletons == pytest.approx(masses.singletons)
    assert conflict == pytest.approx(0)


@given(stacks(least=1), st.floats(0, 2))
def test_adding_weights_is_dempsters_rule_and_a_softmax(stack, beta):
    frames = stack.frames
    assume(len(stack.ignorance) > 1)
    trust = beta * np.linspace(0.5, 1, stack.ignorance.size).reshape(stack.ignorance.shape)
    fused, conflict = add_weights(stack, trust)
    expected, clash = dempster(Masses.from_weights(frames, stack.weights() * frames.spread(trust)))
    assert fused.singletons == pytest.approx(expected.singletons, abs=1e-9)
    assert fused.ignorance == pytest.approx(expected.ignorance)
    assert conflict == pytest.approx(clash, abs=1e-9)
    logits = (np.log(stack.plausibility()) * frames.spread(trust)).sum(axis=0)
    assert frames.normalise(fused.plausibility()) == pytest.approx(frames.softmax(logits))


def test_certain_sources_that_disagree_do_not_underflow():
    stack = Masses(Ragged([2]), np.array([[1.0, 0.0], [0.0, 1.0]]), np.zeros((2, 1)))
    fused, conflict = add_weights(stack, np.array([[50.0], [40.0]]))
    assert fused.singletons == pytest.approx([1, 0])
    assert conflict == pytest.approx([1])


def test_scores_become_a_softmax_or_ignorance():
    scores = np.array([1000, 1000 + np.log(3), 5, 7])
    masses = Masses.from_scores(Ragged([2, 2]), scores, np.array([True, False]))
    assert masses.singletons == pytest.approx([0.25, 0.75, 0, 0])
    assert masses.ignorance.tolist() == [0, 1]


def test_masses_must_fit_their_frames():
    with pytest.raises(ValueError, match="do not fit"):
        Masses(Ragged([2]), np.zeros(3), np.ones(1))
