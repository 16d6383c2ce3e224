"""What a sense means. Only WordNet's definitions need WordNet to be installed."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, cast

from spacy.tokens import Span, Token

from ..corpora.nltk_data import find_corpus, open_corpus
from ..errors import DataError
from ..finders.base import Finder
from ..finders.lemmas import LemmaFinder
from ..lexicon.database import WordNet
from ..lexicon.keys import split_key
from ..lexicon.taxonomy import node
from ..model.explanation import Explanation
from .bundled import bundled_model
from .extensions import register_extensions
from .languages import language_model

HOW_TO_GET_DEFINITIONS = "WordNet's definitions are not installed. Run: ds-wsd download wordnet"


class _Words(NamedTuple):
    definition: str
    synonyms: tuple[str, ...]


class Meaning(_Words):
    """It unpacks as (definition, synonyms). The other attributes are those of WordNet's senses.

    exact: False where `._.sense` is only the nearest broader synset of what is meant.
    """

    exact: bool = True
    offset: str | None = None
    ili: str | None = None
    hypernyms: tuple[str, ...] = ()

    def __repr__(self) -> str:
        fields = {**self._asdict(), **vars(self)}
        return f"Meaning({', '.join(f'{name}={value!r}' for name, value in fields.items())})"


def meaning(
    target: Token | Span | str, *, definition: bool = True, language: str = "en"
) -> Meaning | None:
    """Of a tagged token or span, a synset's name or a sense key. None if there is no such sense.

    definition: without it, nothing needs to be downloaded.
    language: of a name's or a key's synonyms. A token's are in its own language.
    """
    if isinstance(target, str):
        lemma, is_key, _ = split_key(target)
        name = bundled_model().finder.sense_name(target) if is_key else target
        found = _of_synset(name, lemma, definition)
        if found is None or language == "en":
            return found
        return _with_synonyms(
            found, cast(LemmaFinder, language_model(language).finder).words_of(name)
        )
    register_extensions()
    values = target._ if isinstance(target, Token) or target._.sense_bpa else target[0]._
    if values.sense is None:
        return None
    about = values.sense_target or {}
    if parent := about.get("is_a", {}).get(values.sense):
        own = Meaning(about.get("definition", ""), tuple(about.get("synonyms", ())))
        own.hypernyms, own.exact = (parent,), parent != values.sense
        return own
    if not (values.supersense or (node(values.sense) and not about.get("definition"))):
        own = Meaning(about.get("definition", ""), tuple(about.get("synonyms", ())))
        if above := about.get("broader", {}).get(values.sense):
            own.hypernyms = tuple(above[:1])
        return own
    lemma = about.get("lemma") or split_key(values.sense_key or "")[0]
    found = _of_synset(values.sense, lemma, definition)
    return _with_synonyms(found, about["synonyms"]) if found and "synonyms" in about else found


def known_meaning(name: str, lemma: str) -> Meaning | None:
    """Of a synset, with its definition if WordNet is installed."""
    return _of_synset(name, lemma, installed_wordnet() is not None)


def with_meaning(told: Explanation, finder: Finder) -> Explanation:
    found = (
        told.sense and told.sense_key and known_meaning(told.sense, split_key(told.sense_key)[0])
    )
    if not found:
        return told
    synonyms = told.synonyms if finder.kind == LemmaFinder.kind else found.synonyms
    return replace(told, definition=found.definition or told.definition, synonyms=synonyms)


def installed_wordnet() -> WordNet | None:
    path = find_corpus("wordnet")
    return None if path is None else _open(path)


def _with_synonyms(found: Meaning, synonyms: Iterable[str]) -> Meaning:
    other = Meaning(found.definition, tuple(synonyms))
    vars(other).update(vars(found))
    return other


def _of_synset(name: str, lemma: str, definition: bool) -> Meaning | None:
    wordnet = installed_wordnet() if definition else None
    if definition and wordnet is None:
        raise DataError(
            f"{HOW_TO_GET_DEFINITIONS}\nFor all but the definition, pass definition=False."
        )
    return look_up(wordnet, name, lemma)


@lru_cache(maxsize=50_000)
def look_up(wordnet: WordNet | None, name: str, lemma: str = "") -> Meaning | None:
    """The synonyms leave out `lemma`."""
    if (synset := node(name)) is None:
        return None
    others = tuple(word for word in synset.words if word.lower() != lemma.replace("_", " "))
    found = Meaning(wordnet.define(name) if wordnet else "", others)
    found.offset, found.ili, found.hypernyms = synset.offset, synset.ili, synset.hypernyms
    return found


@cache
def _open(path: Path) -> WordNet:
    return WordNet(open_corpus(path))
