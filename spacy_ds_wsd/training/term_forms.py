"""Gathering the forms of a user's terms, from their labels, their lexicon and the language."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..finders.atoms import key_of
from ..finders.limits import word_class
from ..finders.terms import Terms
from ..lexicon.base import Description, Form, Lexicon
from ..lexicon.morphology import Morphology
from ..lexicon.spelling import plain_spelling

Inflect = Callable[[str, Iterable[str]], set[str]]

MAX_ABBREVIATION = 5  # a longer word in capitals is more likely a heading


def learn_terms(
    lexicon: Lexicon,
    seen: Iterable[tuple[Form, int, str]],
    spellings: Iterable[str],
    split: Callable[[str], Form],
    inflect: Inflect,
    morphology: Morphology | None,
    rest: Iterable[str],
) -> Terms:
    """seen: the form, lemma and part of speech ("" if unknown) of each example.

    spellings: the examples as they were written, which tell the abbreviations.
    rest: the lemmas whose unlisted uses get WordNet's senses.
    """
    inventory = lexicon.inventory
    told = [lexicon.describe(sense) for sense in range(len(inventory.senses))]
    listed = [(at, form) for at in range(len(inventory.lemmas)) for form in lexicon.forms(at)]
    capitals = _abbreviations([*spellings, *(form for _, form in listed)])
    counts: dict[Form, Counter[int]] = defaultdict(Counter)
    classes = [_allowed(told[inventory.frames.row(at)]) for at in range(len(inventory.lemmas))]
    for form, lemma, pos in (*seen, *((split(form), lemma, "") for lemma, form in listed)):
        counts[form][lemma] += 1
        classes[lemma] |= {word_class(pos)} - {""}
    open_lemmas = sorted(inventory.index[name] for name in rest if name in inventory.index)
    for lemma in open_lemmas:  # WordNet has senses for the other parts of speech
        classes[lemma] = set()
    forms = {
        form: [one for one, _ in tally.most_common()] for form, tally in counts.items() if form
    }
    bases = [split(plain_spelling(name).replace("_", " ")) or (name,) for name in inventory.lemmas]
    for lemma, base in enumerate(bases):
        forms.setdefault(base, [lemma])
    for lemma, base in enumerate(bases):
        short = capitals.get("".join(base))
        if short and morphology is None:  # the plural of an abbreviation, however short
            plural = split(f"{short}s")
            if plural not in forms:
                forms[plural], capitals["".join(plural)] = [lemma], short + "s" * (len(short) < 3)
        for place in {0, len(base) - 1}:
            for word in inflect(base[place], classes[lemma]):
                if short and len(base) == 1 and (word,) not in forms:
                    capitals[word] = short
                forms.setdefault((*base[:place], word, *base[place + 1 :]), [lemma])
    state = {
        "forms": sorted(forms.items()),
        "bases": bases,
        "classes": list(map(sorted, classes)),
        "capitals": dict(sorted(capitals.items())),
        "stems": _stems(bases, capitals, morphology),
        "definitions": [one.definition for one in told],
        "extras": {},
        "rest": open_lemmas,
    }
    return Terms(inventory, state | _limits(lexicon, told, bases, inflect), {})


def _abbreviations(spellings: Iterable[str]) -> dict[str, str]:
    """The short words that are only ever spelt in capitals, by their lower case."""
    by_word = defaultdict(set)
    for spelling in map(plain_spelling, spellings):
        by_word[spelling.lower()].add(spelling)
    return {
        word: word.upper()
        for word, seen in by_word.items()
        if 1 < len(word) <= MAX_ABBREVIATION and word != word.upper() and seen == {word.upper()}
    }


def _allowed(senses: Sequence[Description]) -> set[str]:
    """The parts of speech of a lemma whose senses are all limited to some."""
    limited = all(sense.pos for sense in senses)
    return {word_class(pos) for sense in senses for pos in sense.pos} if limited else set()


def _stems(
    bases: Sequence[Form], capitals: dict[str, str], morphology: Morphology | None
) -> dict[str, str]:
    """The inflections of each word of the terms, with one name for them all."""
    if morphology is None:
        return {}
    stems: dict[str, str] = {}
    for word in sorted({word for base in bases for word in key_of(base)} - capitals.keys()):
        stem = stems.setdefault(word, word)
        for form in morphology.forms(word):
            stems.setdefault(plain_spelling(form), stem)
    return {form: stem for form, stem in sorted(stems.items()) if form != stem}


def _limits(
    lexicon: Lexicon, told: Sequence[Description], bases: Sequence[Form], inflect: Inflect
) -> dict[str, Any]:
    limits = {
        sense: {"case": list(one.case), "pos": sorted(set(map(word_class, one.pos)))}
        for sense, one in enumerate(told)
        if one.case or one.pos
    }
    words = {word for sense in limits for word in bases[lexicon.inventory.frames.rows[sense]]}
    verb_forms = {
        form for word in words for form in inflect(word, ["VERB"]) - inflect(word, ["NOUN"])
    }
    return {
        "limits": {str(at): one for at, one in limits.items()},
        "verb_forms": sorted(verb_forms - words),
    }
