"""Inflection in languages other than English, from simplemma's dictionaries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache


@dataclass(frozen=True)
class Morphology:
    """A language without a dictionary has no inflections."""

    language: str

    @property
    def has_dictionary(self) -> bool:
        return _code(self.language) is not None

    def base(self, word: str) -> str:
        """The dictionary's lemma, in lower case. A word that is a lemma itself stays."""
        if word.casefold() in self._forms:
            return word
        lemmas = _dictionary(self.language)
        return (lemmas.get(word) or lemmas.get(word.capitalize()) or word).lower()

    def lemmas(self, word: str) -> list[str]:
        """Of a word in running text, as it is written and in lower case. Rules fill the gaps."""
        from simplemma import lemmatize

        if (code := _code(self.language)) is None:
            return []
        return [lemmatize(one, code) for one in dict.fromkeys((word, word.lower()))]

    def forms(self, word: str) -> Sequence[str]:
        """Of the word's lemma, in lower case."""
        lemma = self.base(word).casefold()
        forms = [form.lower() for form in self._forms.get(lemma, ())]
        # A form has one lemma in the dictionary, so a neighbour takes those that they share: лука
        # is a form of лук and also a lemma, which has луку and луками.
        shared = (one.lower() for form in forms for one in self._forms.get(form.casefold(), ()))
        forms += [one for one in shared if one.startswith(lemma) and len(one) <= len(lemma) + 3]
        # The dictionary also files some unrelated words under a lemma.
        return [form for form in dict.fromkeys(forms) if _alike(form.casefold(), lemma)]

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        return _by_lemma(self.language)


def _alike(form: str, lemma: str) -> bool:
    return form[:2] == lemma[:2] or SequenceMatcher(None, form, lemma).ratio() >= 0.5


def _code(language: str) -> str | None:
    from simplemma.strategies.dictionaries import dictionary_factory as factory

    code = {"hr": "hbs", "sr": "hbs"}.get(language, language)
    return code if code in factory.SUPPORTED_LANGUAGES else None


def _dictionary(language: str) -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import dictionary_factory as factory

    code = _code(language)
    return factory.DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code else {}


@lru_cache(maxsize=1)
def _by_lemma(language: str) -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, lemma in _dictionary(language).items():
        forms[lemma.casefold()].append(form)
    return dict(forms)
