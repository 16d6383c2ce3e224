"""The labelling page's list of terms."""

from collections import Counter
from typing import Any

import numpy as np

from ..corpora.locate import fold
from .labelling import Labelling

# A term is done at this expected accuracy. It often has an unlisted sense from this share on.
DONE, OFTEN = 0.95, 0.2


def term_list(
    labelling: Labelling, search: str, only: str, limit: int, current: str
) -> dict[str, Any]:
    """By the errors that they are expected to cause. Those that never occur come last.

    only: "open", "done", "absent" or "unlisted". current: it is listed even past the limit.
    """
    pool, advice = labelling.pool, labelling.refitter.advice
    progress, left = advice.progress, pool.per_term(labelling.is_open)
    absent = [term for term in labelling.advisor.absent if term not in pool.by_lemma]
    names = [*pool.lemmas, *absent]
    columns = progress.occurrences, left, progress.accuracy, progress.errors * (left > 0)
    table = np.pad(np.array([*columns, progress.unlisted]), ((0, 0), (0, len(absent))))
    occurrences, left, accuracy, errors, unlisted = table
    done = (occurrences > 0) & ((left == 0) | (accuracy >= DONE))
    kinds = {
        "open": (occurrences > 0) & ~done,
        "done": done,
        "absent": occurrences == 0,
        "unlisted": unlisted >= OFTEN,
    }
    order = np.lexsort((-occurrences, -errors))
    found = order[kinds[only][order]].tolist() if only in kinds else order.tolist()
    if wanted := fold(search):
        found = [at for at in found if wanted in fold(names[at])]
    labels = Counter(pool.lemma(row) for row, given in labelling.labels.items() if given)
    answered = np.append(pool.per_term(advice.assessment.places >= 0), np.zeros(len(absent)))
    return {
        "items": [
            {
                "term": names[at],
                "occurrences": int(occurrences[at]),
                "labels": labels[names[at]],
                "left": int(left[at]),
                "accuracy": accuracy[at] if answered[at] and occurrences[at] else None,
                "errors": errors[at],
                "kinds": [kind for kind, holds in kinds.items() if holds[at]],
            }
            for at in [*found[:limit], *(at for at in found[limit:] if names[at] == current)]
        ],
        "found": len(found),
        "counts": {kind: int(holds.sum()) for kind, holds in kinds.items()},
    }
