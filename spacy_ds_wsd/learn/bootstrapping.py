"""Nearest-neighbour bootstrapping, which Niu, Ji and Tan (2005) draw beside propagation.

`seeds` holds a sense for each labelled example, and `UNKNOWN` for the others.
"""

import numpy as np

from ..evidence.arrays import Floats, Ints

UNKNOWN = -1


def bootstrap_neighbours(distances: Floats, seeds: Ints) -> Ints:
    """Add the example nearest to a labelled one, until none is nearer than two senses' seeds are.

    The rest take the sense of their nearest labelled example.
    """
    known = np.flatnonzero(seeds != UNKNOWN)
    across = distances[np.ix_(known, known)][seeds[known, None] != seeds[known]]
    limit = across.min(initial=np.inf)
    waiting = seeds == UNKNOWN
    labels = np.where(waiting, seeds[known[distances[known].argmin(axis=0)]], seeds)
    gaps = np.where(waiting, distances[known].min(axis=0), np.inf)
    while gaps[added := gaps.argmin()] < limit:
        waiting[added], gaps[added] = False, np.inf
        nearer = waiting & (distances[added] < gaps)
        labels[nearer], gaps[nearer] = labels[added], distances[added, nearer]
    return labels
