"""One pass over a corpus, and then a draft glossary from what it kept."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.attrs import LOWER
from spacy.language import Language
from spacy.tokens import Doc

from ..asking.chat import ChatModel
from ..corpora.options import ReadOptions
from ..corpora.reading import read_texts
from ..corpora.streams import without_surrogates
from ..corpora.values import texts_from
from ..errors import ConfigError
from ..lexicon.glossary import SenseEntry, Term
from ..lexicon.spelling import term_identity
from ..loading import BLANK_ENGLISH, component_of, new_pipeline
from ..progress import track
from ..sources.base import rows_by_lemma
from ..training.labelled import Labelled
from ..training.upstream import pieces_of
from ..views.contexts import Contexts
from .definitions import Abbreviations
from .excerpts import Sample
from .jargon import MOST_KEYNESS, ranked_terms
from .naming import named
from .senses import Draft, DraftSense, senses_of
from .survey import Survey

# A definition holds within a document, and a very long one is read as several.
DOCUMENT_CHARS, PASSAGE_CHARS = 100_000, 1500
# What is kept of a corpus: about 700,000 words, or for each term that is asked for, far fewer.
SAMPLE_CHARS, TERM_CHARS = 4_000_000, 200_000
MOST_JARGON, MOST_USES = 300, 400
_INVENTORY_FIELDS = ("count", "examples", "cues", "definition", "is_a")


def discover(
    texts: str | Path | Iterable[str | Doc],
    *,
    terms: Iterable[str] | None = None,
    base: str | Path = BLANK_ENGLISH,
    ask: ChatModel | None = None,
) -> dict[str, Any]:
    """A draft glossary, most useful terms first, as `train(inventory=...)` takes it.

    texts: a file or folder, or the texts themselves. terms: cover only these.
    ask: it names and defines the senses.
    """
    if isinstance(texts, str | Path):
        texts = (record.text for record in read_texts(texts))
    asked = [terms] if isinstance(terms, str) else list(terms or ())
    draft = draft_glossary(new_pipeline(base), texts_from(texts, ReadOptions()), asked)
    draft = named(draft, ask) if ask else draft
    return {
        term: {
            "senses": {
                one.label: {k: v for k, v in vars(one).items() if v and k in _INVENTORY_FIELDS}
                for one in senses
            }
        }
        for term, senses in draft.items()
    }


def draft_glossary(nlp: Language, texts: Iterable[str], terms: Sequence[str] = ()) -> Draft:
    if any(not term.strip() for term in terms):
        raise ConfigError("A term needs a word.")
    terms = list({term_identity(one): one for one in map(str.strip, terms)}.values())
    component_of(nlp).inherited = []
    abbreviations, samples = _read(texts, terms)
    survey = Survey.of(
        nlp, list(dict.fromkeys(one for kept in samples.values() for one in kept.passages))
    )
    scores = dict.fromkeys(terms, 0.0) or dict(list(ranked_terms(survey).items())[:MOST_JARGON])
    draft: Draft = {}
    for short, forms in abbreviations.found.items():
        if not terms or short in terms:
            ranked = sorted(forms.values(), key=lambda one: (-one.uses, one.name))
            draft[short] = [
                DraftSense(one.name, one.uses, sorted(one.examples), is_long_form=True)
                for one in ranked
            ]
            # As jargon that nobody knows would score, were these uses in as many passages.
            scores[short] = max(
                MOST_KEYNESS * math.log(sum(one.uses for one in ranked) * samples[""].share + 1)
                if not terms
                else 0,
                scores.get(short, 0),
            )
    rates = Counter(survey.tokens.column(LOWER).tolist())
    uses = _uses(nlp, survey, [term for term in scores if term not in draft])
    chosen, weights = _chosen(uses, samples, survey)
    for lemma, rows in track(list(rows_by_lemma(chosen)), "Finding senses"):
        term = uses.inventory.lemmas[lemma]
        draft[term] = senses_of(survey, chosen.take(rows), weights[term], rates, bool(terms))
    order = terms or sorted(draft, key=lambda term: (-scores[term], term))
    return {term: draft[term] for term in order if term in draft}


def _read(texts: Iterable[str], terms: Sequence[str]) -> tuple[Abbreviations, dict[str, Sample]]:
    """The samples are by term, or else one under ""."""
    abbreviations = Abbreviations()
    samples = {term: Sample(TERM_CHARS) for term in terms} or {"": Sample(SAMPLE_CHARS)}
    # A passage may have a term if it has the start of the term's first word, whatever its ending.
    firsts = {term: re.split(r"[\s-]", term.casefold())[0] for term in samples}
    stems = {term: word[: max(len(word) - 2, 3)] for term, word in firsts.items()}
    for text in track(texts, "Reading"):
        if not isinstance(text, str):
            raise ConfigError(f"`discover` takes a path or strings, not {type(text).__name__}.")
        for part in pieces_of(without_surrogates(text), DOCUMENT_CHARS):
            abbreviations.add(part)
            for passage in filter(str.strip, pieces_of(part, PASSAGE_CHARS)):
                folded = passage.casefold()
                for term in (term for term, stem in stems.items() if stem in folded):
                    samples[term].add(passage)
    return abbreviations, samples


def _chosen(
    uses: Contexts, samples: dict[str, Sample], survey: Survey
) -> tuple[Contexts, dict[str, float]]:
    """Some uses of each term, and for how many in the corpus each of them stands."""
    chosen, weights = [np.zeros(0, dtype=np.intp)], {}
    for lemma, rows in rows_by_lemma(uses):
        term = uses.inventory.lemmas[lemma]
        sample = samples.get(term) or samples[""]
        if term in samples and sample.share < 1:  # other terms' passages are no sample of this one
            own = set(sample.passages)
            rows = rows[[survey.tokens.docs[at].text in own for at in uses.docs[rows].tolist()]]
        if len(rows):
            chosen.append(rows[np.unique(np.linspace(0, len(rows) - 1, MOST_USES).astype(int))])
            weights[term] = len(rows) / len(chosen[-1]) / sample.share
    return uses.part(np.sort(np.concatenate(chosen))), weights


def _uses(nlp: Language, survey: Survey, terms: Sequence[str]) -> Contexts:
    """As a model that is trained on these terms would find them."""
    listed = [Term(term, (term,), (SenseEntry(term),)) for term in terms]
    trainer = replace(component_of(nlp).settings.trainer(nlp), terms=listed)
    finder = trainer.finder(Labelled.gather([]), np.zeros(0, dtype=np.intp))
    found = finder.find(survey.tokens)
    return Contexts(survey.tokens, found.starts, found.ends, found.lemmas, finder.inventory)
