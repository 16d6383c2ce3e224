"""Training on top of a pipeline that has terms of its own already."""

from collections.abc import Iterable, Sequence

from ..evidence.masses import IGNORANCE
from ..finders.terms import Terms
from ..lexicon.glossary import SenseEntry, Term
from ..lexicon.spelling import term_key
from ..model.model import Model


def terms_of(models: Iterable[Model]) -> list[Term]:
    """The inventory that some models hold. Of a term that several have, the first one's counts."""
    terms: dict[str, Term] = {}
    for finder in (model.finder for model in models if isinstance(model.finder, Terms)):
        inventory = finder.inventory
        forms = [[lemma] for lemma in inventory.lemmas]
        for form, lemmas in finder.forms:
            forms[lemmas[0]].append(" ".join(form))
        for index, lemma in enumerate(inventory.lemmas):
            first = inventory.frames.starts[index]
            senses = tuple(
                SenseEntry(label, finder.definition(sense))
                for sense, label in enumerate(inventory.senses_of(index), first)
                if label != IGNORANCE
            )
            # An abbreviation's forms are stored in lower case, beside the capitals that they need.
            capitals = ((finder.capitals.get(form, ""), form) for form in forms[index])
            own = [start + form[len(start) :] for start, form in capitals]
            terms.setdefault(term_key(lemma), Term(lemma, tuple(own), senses, index in finder.rest))
    return list(terms.values())


def still_needed(models: Sequence[Model], newest: Model) -> list[Model]:
    """Those with a term that no newer one has."""
    known, needed = set(map(term_key, newest.ensemble.inventory.lemmas)), []
    for model in models:
        if not known.issuperset(terms := set(map(term_key, model.ensemble.inventory.lemmas))):
            known |= terms
            needed.append(model)
    return needed
