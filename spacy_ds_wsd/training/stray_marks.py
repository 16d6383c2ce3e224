"""Labels on a word that plainly is not their term. Training on one would make it a target."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from difflib import SequenceMatcher

from spacy.tokens import Span

from ..corpora.locate import fold
from ..lexicon.base import Form
from .labelled import Labelled

# A content word that is marked this often was meant, as a synonym may be.
OFTEN = 5


def stray_marks(
    labelled: Labelled, listed: Iterable[tuple[Form, str]], forms_of: Callable[[str], Iterable[str]]
) -> Iterator[tuple[int, str]]:
    """Each such row, with what is wrong. listed: the inventory's forms, each with its lemma."""
    pairs = [(form, str(mark.lemma)) for form, mark in zip(labelled.forms, labelled.marks)]
    counts, known = Counter(pairs), set(listed)
    alike = {
        pair: pair in known or _resembles(span, pair[1], forms_of)
        for pair, span in dict(zip(pairs, labelled.spans)).items()
    }
    # A lemma that no mark resembles is a code, such as C0026764, or a name for several synonyms.
    real = {lemma for (_, lemma), same in alike.items() if same} | {lemma for _, lemma in known}
    owners = defaultdict(set)
    for mark, span in zip(labelled.marks, labelled.spans):
        for label in mark.labels if not _is_empty(span) else ():
            owners[label].add(str(mark.lemma))
    for row, (pair, span, mark) in enumerate(zip(pairs, labelled.spans, labelled.marks)):
        lemma, rare, empty = pair[1], counts[pair] < OFTEN, _is_empty(span)
        if alike[pair]:
            # With no lemma in the data, the word became a term of its own.
            others = (
                owners[mark.labels[0]] - {lemma} if empty and rare and pair not in known else ()
            )
            meant = next((one for one in sorted(others) if _occurs(one, span)), None)
        elif lemma in real:
            meant = lemma if rare or empty else None
        else:
            meant = lemma if rare and _occurs(lemma, span) else None
        if meant is not None:
            advice = "Check its offsets or brackets, or list it among the inventory's forms."
            yield row, f"the label is on {span.text!r}, which is not a form of {meant!r}. {advice}"


def _resembles(span: Span, lemma: str, forms_of: Callable[[str], Iterable[str]]) -> bool:
    """As an inflection, a spelling, a compound or an abbreviation does."""
    text, name = fold(span.text), fold(lemma.replace("_", " "))
    words, names = text.split(), name.split() or [name]
    inflected = {fold(form) for one in names for form in (one, *forms_of(one))}
    if not inflected.isdisjoint([*words, *(fold(token.lemma_) for token in span)]):
        return True
    letters = ["".join(filter(str.isalnum, one)) for one in (text, name)]
    if _is_empty(span):
        return letters[0] == letters[1] or (not span[0].is_stop and text == name)
    short, long = sorted(letters, key=len)
    rest = iter(long)
    abbreviates = short[:1] == long[:1] and all(letter in rest for letter in short)
    related = (
        text[:2] == name[:2] or short in long or SequenceMatcher(None, text, name).ratio() >= 0.5
    )
    return abbreviates or related


def _is_empty(span: Span) -> bool:
    """Whether it has only function words, numbers and punctuation. "IT" is no function word."""
    return all(
        (token.is_stop and not (token.is_upper and len(token) > 1))
        or not any(map(str.isalpha, token.text))
        for token in span
    )


def _occurs(lemma: str, span: Span) -> bool:
    return fold(lemma.replace("_", " ")) in fold(span.doc.text)
