"""What senses mean, for the pages: from an inventory, from the model or from WordNet."""

from collections.abc import Collection, Sequence

from ..lexicon.glossary import Term
from ..lexicon.keys import split_key
from ..lexicon.taxonomy import name_at
from ..model.model import Model
from ..pipeline.bundled import bundled_model
from ..pipeline.meanings import installed_wordnet, look_up

Sense = tuple[str, str]  # a lemma, and the name of one of its senses


def definitions_of(
    senses: Collection[Sense], models: Sequence[Model], terms: Sequence[Term] = ()
) -> dict[Sense, str]:
    """Senses whose definition is not known are left out."""
    found = {(term.lemma, one.label): one.definition for term in terms for one in term.senses}
    names = {name for _, name in senses}
    for model in models:
        finder = model.finder
        for index, name in enumerate(model.ensemble.inventory.senses):
            if name in names and (facts := finder.facts(index)).definition:
                found[facts.lemma, name] = facts.definition
    wordnet = installed_wordnet()
    for sense in senses if wordnet else ():
        if not found.get(sense) and (meaning := look_up(wordnet, _synset_name(sense[1]))):
            found[sense] = meaning.definition
    return {sense: found[sense] for sense in senses if found.get(sense)}


def in_words(lemma: str, label: str) -> tuple[str, str]:
    """A label's name and meaning. For WordNet's, its synset, with synonyms and a definition."""
    name, (own, is_key, _) = _synset_name(label), split_key(label)
    if (meaning := look_up(installed_wordnet(), name, own if is_key else lemma.lower())) is None:
        return label, ""
    return name, ": ".join(filter(None, [", ".join(meaning.synonyms[:3]), meaning.definition]))


def _synset_name(label: str) -> str:
    """A label may be a sense key or an offset. Any other stays as it is."""
    if split_key(label)[1]:
        return bundled_model().finder.sense_name(label)
    return name_at(label) or label
