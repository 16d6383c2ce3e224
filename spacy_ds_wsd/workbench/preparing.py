"""From the user's files and terms to an advisor over their pool."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from spacy.language import Language

from ..corpora.records import Record
from ..errors import ConfigError, DataError, ModelError, WsdWarning
from ..finders.terms import Terms
from ..lexicon.glossary import SenseEntry, Term
from ..loading import component_of
from ..sources.base import attrs_of
from ..training.inheriting import terms_of
from ..training.labelled import Labelled
from ..training.trainer import Trainer
from ..training.upstream import Upstream
from .advisor import Advisor, variety_views
from .base_advice import base_advice
from .pool import PENDING, Pool, find_occurrences, pending

SHOWN_TERMS = 10


def prepare(
    nlp: Language,
    texts: Iterable[Record],
    labelled: Iterable[Record] = (),
    terms: Sequence[Term] = (),
    only: Sequence[str] = (),
) -> tuple[Advisor, dict[int, tuple[str, ...]]]:
    """An advisor, and the labels so far. The marks of `labelled` are the pool's first rows.

    The terms are those of the pipeline's model, of `terms` and of `labelled`. With `only`,
    the texts are searched for just those, which may be new.
    """
    wsd = component_of(nlp)
    if wsd.trained is not None and not (terms := terms_of([wsd.trained])):
        raise ModelError("That model has no terms of its own. Name some with --term instead.")
    trainer = wsd.settings.trainer(nlp, terms)
    marked = [record for record in labelled if record.marks]
    if not (marked or only or trainer.terms):
        raise ConfigError("Say which terms to look for, with --term, --inventory or --labelled.")
    if blank := [word for word in only if not trainer.split(word)]:
        raise ConfigError(f"--term needs a word, and has {blank[0]!r}.")
    attrs = (*Terms.attrs, *trainer.attrs, *attrs_of(variety_views()))
    upstream = Upstream(nlp, wsd.name, attrs)
    marked = list(upstream.prepare(marked, retag=True))

    listed = [(trainer.split(form), term.lemma) for term in trainer.terms for form in term.forms]
    known = Labelled.gather(map(pending, marked)).with_lemmas(
        trainer.inflect, listed, trainer.morphology
    )
    finder = _finder(trainer, known)
    new = {trainer.split(word): word.strip() for word in only if not _lemmas(finder, trainer, word)}
    added = [Term(word, (word,), ()) for word in new.values()]
    # An abbreviation asked for in lower case matches any case, whatever the labels so far show.
    for word in only:
        if word in finder.capitals:
            added += [Term(lemma, (word,), ()) for lemma in _lemmas(finder, trainer, word)]
    if added:
        trainer = replace(trainer, terms=[*trainer.terms, *added])
        finder = _finder(trainer, known)
    elif wsd.trained is not None and isinstance(wsd.trained.finder, Terms):
        finder = wsd.trained.finder  # it also knows each term's parts of speech
    names = finder.inventory.lemmas
    wanted = {lemma for word in only for lemma in _lemmas(finder, trainer, word)} or set(names)
    texts = iter(texts)
    first = list(islice(texts, 100))
    advice = base_advice(nlp.lang or "", "".join(one.text[:500] for one in first), "".join(wanted))
    texts = chain(first, texts)
    found = find_occurrences(texts, upstream, finder, [n if n in wanted else None for n in names])
    missing = sorted(wanted - {mark.lemma for record in found for mark in record.marks})
    more = f" and {len(missing) - SHOWN_TERMS:,} more" * (len(missing) > SHOWN_TERMS)
    absent = f"The text has no occurrence of {', '.join(map(repr, missing[:SHOWN_TERMS]))}{more}."
    if not found:
        raise DataError(f"{absent} {advice}".strip())
    if missing or advice:
        warnings.warn(f"{absent if missing else ''} {advice}".strip(), WsdWarning, stacklevel=2)

    labels = dict(enumerate(mark.labels for record in marked for mark in record.marks))
    named = iter(known.marks)
    marked = [replace(record, marks=[next(named) for _ in record.marks]) for record in marked]
    encoder = trainer.encoder if wsd.trained is None else wsd.trained.encoder
    pool = Pool.of([*marked, *found], len(labels), attrs, encoder)
    return Advisor(pool, trainer, wsd.policy, missing), labels


def _finder(trainer: Trainer, known: Labelled) -> Terms:
    """A finder that also has the terms with no sense yet."""
    terms = [replace(term, senses=term.senses or (SenseEntry(PENDING),)) for term in trainer.terms]
    return replace(trainer, terms=terms).finder(known, np.arange(len(known)))


def _lemmas(finder: Terms, trainer: Trainer, word: str) -> list[str]:
    form = trainer.split(word)
    indices = next((lemmas for known, lemmas in finder.forms if tuple(known) == form), ())
    return [finder.inventory.lemmas[index] for index in indices]
