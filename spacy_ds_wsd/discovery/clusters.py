"""Word sense induction: k-means on a word's uses, and then merging the clusters that are alike."""

import warnings
from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ..evidence.arrays import Floats, Ints
from ..learn.linear import unit

MOST_SENSES, FIRST_CLUSTERS = 6, 10
# Two clusters are one sense if their topics, and their WordNet senses, have at least these cosines.
SAME_TOPIC, SAME_SENSES = 0.85, 0.5
# The mean cosine that a sense's uses are taken to have with each other, where it has few.
USUAL_COSINE, PRIOR_PAIRS = 0.3, 2.0
# A cluster with less of the uses than this joins its nearest.
LEAST_SHARE = 0.04
# A word that the user did not ask about probably has one sense, though it has many topics. So its
# clusters must be larger, and their uses less alike than this mean cosine.
UNASKED_SHARE, UNASKED_USES, UNRELATED = 0.1, 3, 0.08


def cluster(topics: Floats, queries: Floats, votes: Floats, asked: bool) -> Ints:
    """Each use's sense, numbered from the largest.

    topics: (uses, width), the words around each. queries: the same from the network, if any.
    votes: (uses, WordNet senses), its confidence in its best sense.
    asked: whether the user named the word.
    """
    from sklearn.cluster import KMeans

    topics = unit(topics)
    points = np.hstack([*(unit(one - one.mean(axis=0)) for one in (topics, queries)), votes])
    if len(points) <= 2 * FIRST_CLUSTERS:
        labels = np.arange(len(points))
    else:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # it may find fewer distinct points than clusters
            labels = KMeans(FIRST_CLUSTERS, n_init=3, random_state=0).fit_predict(points)
    groups = [np.flatnonzero(labels == one) for one in np.unique(labels)]
    least = LEAST_SHARE * len(points) if asked else max(UNASKED_SHARE * len(points), UNASKED_USES)
    while len(groups) > 1:
        smallest = min(range(len(groups)), key=lambda at: len(groups[at]))
        too_small = len(groups[smallest]) < least
        pairs = [
            one for one in combinations(range(len(groups)), 2) if smallest in one or not too_small
        ]
        likeness = _likeness(topics, votes, groups, asked)
        first, second = max(pairs, key=likeness.__getitem__)
        if likeness[first, second] < 1 and len(groups) <= MOST_SENSES and not too_small:
            break
        groups[first] = np.append(groups[first], groups.pop(second))
    for number, group in enumerate(sorted(groups, key=lambda one: (-len(one), one.min()))):
        labels[group] = number
    return labels


def _likeness(topics: Floats, votes: Floats, groups: Sequence[Ints], asked: bool) -> Floats:
    """(groups, groups): at least 1 where two are one sense.

    The topics' cosines are corrected for attenuation, so that small clusters do not seem distinct.
    """
    sizes = np.array([len(group) for group in groups])
    sums, tallies = (
        np.array([one[group].sum(axis=0) for group in groups]) for one in (topics, votes)
    )
    products = sums @ sums.T
    within = (products.diagonal() - sizes + PRIOR_PAIRS * USUAL_COSINE) / (
        sizes * (sizes - 1) + PRIOR_PAIRS
    )
    within = np.maximum(within, 1e-3)
    across = products / np.outer(sizes, sizes)
    topic = across / np.sqrt(np.outer(within, within)) / SAME_TOPIC
    # Doubt is shared out as all the votes are, so that it does not part two clusters.
    usual = (tallies.sum(axis=0) + 1e-9) / (tallies.sum(axis=0) + 1e-9).sum()
    shares = np.sqrt(tallies / sizes[:, None] + np.outer(1 - tallies.sum(axis=1) / sizes, usual))
    topic = topic if asked else np.maximum(topic, across / UNRELATED)
    return np.minimum(topic, shares @ shares.T / SAME_SENSES)
