"""`plot --output X.html`: the picture, in which each point shows its example."""

import numpy as np

from ..evaluation.picture import Picture
from .definitions import in_words
from .excerpts import excerpt, short_places
from .pages import render

CONTEXT_CHARS = 150
# The grid that points are spread over. It has several times as many cells as a picture has points.
COLUMNS, ROWS = 88, 56
# Fewer points are drawn larger, on a coarser grid.
FEW_POINTS, COARSER = 300, 2


def picture_page(picture: Picture) -> str:
    scale = COARSER if len(picture.points) <= FEW_POINTS else 1
    size = np.array([COLUMNS, ROWS]) // scale
    # Upwards is positive, as in the other formats.
    shifted = picture.points * [1, -1] - (picture.points * [1, -1]).min(axis=0)
    # The margin leaves room for a stack at the edge.
    exact = 2 + shifted / np.maximum(shifted.max(axis=0), 1e-9) * (size - 5)
    panels, short = picture.panels(), short_places(picture.places)
    points = [
        {
            "at": at,
            "cell": cell,
            "text": excerpt(span, CONTEXT_CHARS),
            "place": short[place],
            "senses": own,
        }
        for at, cell, span, place, own in zip(
            exact.round(2).tolist(),
            spread(exact, size).tolist(),
            picture.spans,
            picture.places,
            np.array(list(panels.values())).T.tolist(),
        )
    ]
    senses = [in_words(picture.lemma, label) for label in picture.senses]
    data = {"points": points, "senses": senses, "panels": list(panels)}
    return render("picture.html", lemma=picture.lemma, size=size.tolist(), data=data)


def spread(points: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Move each of (points, 2) to the nearest free cell of a grid, so that none hides another."""
    cells = np.indices(tuple(size)).reshape(2, -1).T
    taken = np.zeros(len(cells))
    chosen = []
    for point in points:
        chosen.append((((cells - point) ** 2).sum(axis=1) + taken).argmin())
        taken[chosen[-1]] = np.inf
    return cells[chosen]
