"""Scores for `spacy train` and `spacy evaluate`."""

from collections.abc import Iterable
from typing import Any

from spacy.training import Example

from ..training.examples import gold_marks


def score_senses(examples: Iterable[Example], spans_key: str) -> dict[str, Any]:
    """Only marked targets count. The span scores are the ones that `spacy evaluate` prints."""
    marked = answered = right = 0
    for example in examples:
        for mark in gold_marks(example, spans_key):
            if not mark.labels:
                continue
            marked += 1
            span = example.predicted.char_span(mark.start, mark.end, alignment_mode="expand")
            decided = [token for token in span or () if token._.sense is not None]
            if decided:
                answered += 1
                right += bool({decided[0]._.sense, decided[0]._.sense_key} & set(mark.labels))
    if not marked:
        return {"sense_acc": None}
    return {
        "sense_acc": right / marked,
        f"spans_{spans_key}_p": right / max(answered, 1),
        f"spans_{spans_key}_r": right / marked,
        f"spans_{spans_key}_f": 2 * right / (answered + marked),
    }
