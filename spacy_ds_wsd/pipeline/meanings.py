"""WordNet's definitions and synonyms, where it is installed."""

from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..corpora.nltk_data import find_corpus, open_corpus
from ..errors import DataError
from ..lexicon.database import WordNet
from ..model.explanation import Explanation
from .annotation import register_extensions


class Meaning(NamedTuple):
    definition: str
    synonyms: tuple[str, ...]


def meaning(target: Token | Span | str) -> Meaning | None:
    """Of a tagged token or span, or of a sense key. None if it has no WordNet sense."""
    if isinstance(target, Span):
        target = target[0]
    if isinstance(target, Token):
        register_extensions()
        target = target._.sense_key
    if target is None:
        return None
    if (wordnet := installed_wordnet()) is None:
        raise DataError("Definitions and synonyms need WordNet. Run: ds-wsd download wordnet")
    return look_up(wordnet, str(target))


def with_meaning(explanation: Explanation) -> Explanation:
    key = explanation.sense_key
    found = meaning(key) if key and installed_wordnet() else None
    return replace(explanation, **found._asdict()) if found else explanation


def installed_wordnet() -> WordNet | None:
    path = find_corpus("wordnet")
    return None if path is None else _open(path)


@lru_cache(maxsize=50_000)
def look_up(wordnet: WordNet, sense_key: str) -> Meaning | None:
    try:
        definition, synonyms = wordnet.describe(sense_key)
    except KeyError:
        return None
    return Meaning(definition, tuple(word.replace("_", " ") for word in synonyms))


@cache
def _open(path: Path) -> WordNet:
    return WordNet(open_corpus(path))
