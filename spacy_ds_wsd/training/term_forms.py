"""Gathering the forms of a user's terms, from their labels, their lexicon and the language."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..finders.atoms import key_of, letters_of
from ..finders.limits import word_class
from ..finders.terms import Terms
from ..lexicon.base import Description, Form, Lexicon
from ..lexicon.morphology import Morphology
from ..lexicon.spelling import MAX_ABBREVIATION, is_abbreviation, plain_spelling

Inflect = Callable[[str, Iterable[str]], set[str]]


def learn_terms(
    lexicon: Lexicon,
    seen: Iterable[tuple[Form, int, str]],
    spellings: Iterable[tuple[str, int]],
    split: Callable[[str], Form],
    inflect: Inflect,
    morphology: Morphology | None,
    rest: Iterable[str],
) -> Terms:
    """seen: the form, lemma and part of speech ("" if unknown) of each example.

    spellings: each example as it was written, and its lemma. They tell the abbreviations.
    rest: the lemmas whose unlisted uses get WordNet's senses.
    """
    inventory = lexicon.inventory
    told = [lexicon.describe(sense) for sense in range(len(inventory.senses))]
    listed = [
        (at, form)
        for at, lemma in enumerate(inventory.lemmas)
        for form in lexicon.forms(at)
        # "MM." is "MM", unless the tokenizer would leave the full stop on it.
        if form != f"{lemma}." or len(split(form)) == len(split(lemma))
    ]
    capitals = _abbreviations(spellings, listed)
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
    if morphology is None:
        _add_plurals(forms, capitals)
    for lemma, base in enumerate(bases):
        for place in {0, len(base) - 1} if ("".join(key_of(base)), lemma) not in capitals else ():
            for word in inflect(base[place], classes[lemma]):
                owners = forms.setdefault(form := (*base[:place], word, *base[place + 1 :]), [])
                if all(("".join(key_of(form)), one) in capitals for one in owners):
                    owners.append(lemma)
    state = {
        "forms": sorted(forms.items()),
        "bases": bases,
        "classes": list(map(sorted, classes)),
        "capitals": sorted((*key, one) for key in capitals for one in capitals[key]),
        "stems": _stems(bases, {letters for letters, _ in capitals}, morphology),
        "definitions": [one.definition for one in told],
        "cues": {str(at): list(one.cues) for at, one in enumerate(told) if one.cues},
        "parents": {
            str(at): one.is_a
            for at, one in enumerate(told)
            if one.is_a not in ("", lexicon.inventory.senses[at])
        },
        "broader": {str(at): list(one.broader) for at, one in enumerate(told) if one.broader},
        "keys": {},
        "rest": open_lemmas,
    }
    return Terms(inventory, state | _limits(lexicon, told, bases, inflect), {})


def _abbreviations(
    spellings: Iterable[tuple[str, int]], listed: Sequence[tuple[int, str]]
) -> dict[tuple[str, int], set[str]]:
    """The forms that are only ever written as abbreviations: by their letters and their lemma.

    In labelled text, a capital may be a sentence's, and a long word in capitals a heading. So may
    the long words of a glossary that is all in capitals.
    """
    forms = [form for _, form in listed]
    long = sum(len(form) > MAX_ABBREVIATION for form in forms)
    headings = len(forms) > 2 and all(map(str.isupper, forms)) and 2 * long > len(forms)

    def is_short(text: str) -> bool:
        return len(text) <= MAX_ABBREVIATION or not text.isupper()

    verdicts = [
        *((text, at, is_short(text) and text[1:] != text[1:].lower()) for text, at in spellings),
        *((text, at, is_short(text) or not headings) for at, text in listed),
    ]
    found, plain = defaultdict(set), set()
    for text, lemma, trusted in verdicts:
        key = letters_of(text).lower(), lemma
        found[key].add(letters_of(text))
        if not (trusted and is_abbreviation(plain_spelling(text))):
            plain.add(key)
    return {key: written for key, written in found.items() if key not in plain}


def _add_plurals(forms: dict[Form, list[int]], capitals: dict[tuple[str, int], set[str]]) -> None:
    """Of English abbreviations: "ATMs", but not "ATMS". That of one letter would be a word."""
    for form, lemmas in list(forms.items()):
        letters, plural = "".join(key_of(form)), (*form[:-1], f"{form[-1]}s")
        for lemma in lemmas if len(letters) > 1 and letters[-1].isalnum() else ():
            if (letters, lemma) in capitals and lemma not in forms.get(plural, ()):
                forms[plural] = [*forms.get(plural, ()), lemma]
                capitals[f"{letters}s", lemma] = {f"{one}s" for one in capitals[letters, lemma]}


def _allowed(senses: Sequence[Description]) -> set[str]:
    """The parts of speech of a lemma whose senses are all limited to some."""
    limited = all(sense.pos for sense in senses)
    return {word_class(pos) for sense in senses for pos in sense.pos} if limited else set()


def _stems(
    bases: Sequence[Form], abbreviations: set[str], morphology: Morphology | None
) -> dict[str, str]:
    """The inflections of each word of the terms, with one name for them all."""
    if morphology is None:
        return {}
    stems: dict[str, str] = {}
    for word in sorted({word for base in bases for word in key_of(base)} - abbreviations):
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
