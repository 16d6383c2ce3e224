"""What senses mean, for the pages: from an inventory, from the model or from WordNet."""

from collections.abc import Collection, Sequence

from ..lexicon.glossary import Term
from ..lexicon.keys import split_key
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
    # A label may itself be a sense key. A synset's name has the same definition for any lemma.
    synsets = {
        name: bundled_model().finder.sense_name(name) for name in names if split_key(name)[1]
    }
    for model in models:
        finder = model.finder
        for index, name in enumerate(model.ensemble.inventory.senses):
            if name in names and (facts := finder.facts(index)).definition:
                found[facts.lemma, name] = facts.definition
    wordnet = installed_wordnet()
    for sense in senses if wordnet else ():
        if not found.get(sense) and (meaning := look_up(wordnet, synsets.get(sense[1], sense[1]))):
            found[sense] = meaning.definition
    return {sense: found[sense] for sense in senses if found.get(sense)}
