"""Training on top of a pipeline that has terms of its own already."""

from collections.abc import Iterable, Sequence

from ..evidence.masses import IGNORANCE
from ..finders.atoms import key_of
from ..finders.terms import Terms
from ..lexicon.glossary import SenseEntry, Term
from ..lexicon.spelling import by_spelling, look_up, term_key
from ..model.model import Model


def terms_of(models: Iterable[Model]) -> list[Term]:
    """The inventory that some models hold, which is all of it but its example sentences.

    Of a term that several have, the first one's counts.
    """
    terms: list[Term] = []
    for finder in (model.finder for model in models if isinstance(model.finder, Terms)):
        inventory, newer = finder.inventory, by_spelling({term.lemma: term for term in terms})
        forms: list[list[str]] = [[] for _ in inventory.lemmas]
        for form, lemmas in finder.forms:
            capitals = finder.capitals.get("".join(key_of(form)), {})
            for index in (one for one in lemmas if one in capitals or one == lemmas[0]):
                forms[index] += capitals.get(index, [" ".join(form)])
        for index, lemma in enumerate(inventory.lemmas):
            senses = enumerate(inventory.senses_of(index), inventory.frames.starts.item(index))
            entries = tuple(_entry(finder, at, label) for at, label in senses if label != IGNORANCE)
            if look_up(newer, lemma) is None:
                terms.append(Term(lemma, tuple(forms[index]), entries, index in finder.rest))
    return terms


def _entry(finder: Terms, sense: int, label: str) -> SenseEntry:
    cues, limits = (
        finder.state()[0]["cues"].get(str(sense), ()),
        finder.limits.by_sense.get(sense, {}),
    )
    case, pos = (tuple(limits.get(name, ())) for name in ("case", "pos"))
    definition, parent = finder.facts(sense).definition, finder.parents.get(sense, "")
    return SenseEntry(
        label, definition, tuple(cues), (), case, pos, parent, tuple(finder.broader.get(sense, ()))
    )


def still_needed(models: Sequence[Model], newest: Model) -> list[Model]:
    """Those with a term that no newer one has."""
    known, needed = set(map(term_key, newest.ensemble.inventory.lemmas)), []
    for model in models:
        if not known.issuperset(terms := set(map(term_key, model.ensemble.inventory.lemmas))):
            known |= terms
            needed.append(model)
    return needed
