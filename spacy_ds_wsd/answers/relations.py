"""How likely a sense is to be of some kind, or the same as another. Neither needs a download."""

import re

from spacy.tokens import Span, Token

from ..errors import ConfigError
from ..lexicon.taxonomy import lineage, node
from ..pipeline.extensions import register_extensions

_SYNSET_NAME = re.compile(r"\S+\.[nvasr]\.\d+")


def is_a(target: Token | Span, kind: str) -> float:
    """The probability that the sense is the synset `kind`, or lies under it. 0 for no target.

    `kind` may also be the label of one of your own senses.
    """
    probs = _probs(target)
    if kind not in probs and _SYNSET_NAME.fullmatch(kind) and node(kind) is None:
        raise ConfigError(f"WordNet 3.0 has no synset named {kind!r}.")
    return min(sum((chance for sense, chance in probs.items() if kind in lineage(sense)), 0.0), 1.0)


def same_sense(a: Token | Span, b: Token | Span) -> float:
    """The probability that two targets have one sense, if their evidence is independent.

    Synonyms share WordNet's senses. A label of your own is one sense only within its term.
    """
    first, second = _probs(a), _probs(b)
    if not (first and second):
        return 0.0
    if a.doc is b.doc and _start(a) == _start(b):
        return 1.0
    one_term = _lemma(a) == _lemma(b)
    shared = (sense for sense in first if sense in second and (one_term or node(sense)))
    return min(sum((first[sense] * second[sense] for sense in shared), 0.0), 1.0)


def _probs(target: Token | Span) -> dict[str, float]:
    register_extensions()
    return target._.sense_probs or {}


def _start(target: Token | Span) -> int:
    start = target.idx if isinstance(target, Token) else target.start_char
    return start - (target._.sense_target or {"before": 0})["before"]


def _lemma(target: Token | Span) -> str:
    return (target._.sense_target or {"lemma": target.text.lower()})["lemma"]
