"""One word of one text, in one call."""

from functools import cache

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..corpora.locate import occurrences
from ..errors import DataError
from ..loading import component_of, open_pipeline
from ..model.explanation import Explanation
from ..pipeline.component import SenseDisambiguator
from ..pipeline.extensions import targets_of


def disambiguate(
    text: str, word: str | tuple[int, int], *, nlp: Language | None = None
) -> Explanation:
    """Explain the first occurrence of a word or lemma, or the characters `start:end`.

    nlp: a pipeline with the component. Without it, English words get WordNet's senses.
    """
    nlp = nlp or _english()
    doc = nlp(text)
    span = _named(doc, word) if isinstance(word, str) else _placed(doc, *word)
    token = next((token for token in span if token._.sense_bpa), span[0])
    owner = (token._.sense_target or {}).get("component")
    components = (one for _, one in nlp.pipeline if isinstance(one, SenseDisambiguator))
    return next((one for one in components if one.identity == owner), component_of(nlp)).explain(
        token
    )


def _named(doc: Doc, word: str) -> Span:
    if word.strip() and (places := occurrences(doc.text, word)):
        return _placed(doc, *places[0])
    for span in targets_of(doc):
        lemma = span[0]._.sense_target["lemma"].replace("_", " ").casefold()
        if word.casefold() in (lemma, *lemma.split()):
            return span
    raise DataError(f"{word!r} is not a word of the text, nor the lemma of one.")


def _placed(doc: Doc, start: int, end: int) -> Span:
    inside = 0 <= start < end <= len(doc.text)
    if not (span := doc.char_span(start, end, alignment_mode="expand") if inside else None):
        raise DataError(
            f"The offsets {start}-{end} cover no word of a text of {len(doc.text)} characters."
        )
    return span


@cache
def _english() -> Language:
    return open_pipeline(None)
