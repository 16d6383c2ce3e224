"""How likely a sense is to be of some kind, or the same as another. Neither needs a download."""

from functools import lru_cache
from itertools import chain

from spacy.tokens import Span, Token

from ..errors import ConfigError
from ..evidence.masses import IGNORANCE
from ..lexicon.keys import PARTS, entry_name, split_key
from ..lexicon.taxonomy import lineage, name_at, node, supersenses
from ..model.answers import UNLISTED
from ..pipeline.bundled import bundled_model
from ..pipeline.component import SenseDisambiguator
from ..pipeline.extensions import register_extensions

# Two mentions of a word in one document agree more often than independent ones would. This share
# of the pairs is taken to agree as far as their probabilities allow. `relations` fits it on SemCor.
COUPLING = 0.9
# They also bear each other out, so their probabilities are raised to this power.
SHARPNESS = 1.3


def is_a(target: Token | Span, kind: str) -> float:
    """The probability that the sense is of a kind. 0 for no target.

    kind: the label of one of your own senses; a synset's name, sense key or offset; a supersense,
        such as "noun.animal"; or a word, which stands for its commonest WordNet sense.
    """
    probs, parents = _probs(target), _parents(target)
    synsets = {one: parents.get(one, one) for one in probs}
    broader = (target._.sense_target or {}).get("broader", {})
    if kind in chain(probs, *broader.values()) or SenseDisambiguator.has_label(kind):
        named = {kind}
    elif (sense := _sense_called(target, kind)) is not None:
        named = {sense, *_synsets(kind)}
    elif kind in supersenses():
        return min(
            sum((probs[one] for one in probs if _supersense(synsets[one]) == kind), 0.0), 1.0
        )
    elif not (named := _synsets(kind)) and not _has_label(target, kind):
        raise ConfigError(
            f"{kind!r} is no sense of your models, and WordNet 3.0 has no synset, sense key, "
            "supersense or word of that name."
        )
    kinds = (one for one in probs if named & {one, *broader.get(one, ()), *lineage(synsets[one])})
    return min(sum(map(probs.__getitem__, kinds), 0.0), 1.0)


def same_sense(a: Token | Span, b: Token | Span, coupling: float = COUPLING) -> float:
    """The probability that two targets have one sense.

    Synonyms share WordNet's senses. Any other is one sense only within its term.
    """
    first, second = _probs(a), _probs(b)
    if not (first and second):
        return 0.0
    if a.doc is b.doc and _start(a) == _start(b):
        return 1.0
    one_term = _lemma(a) == _lemma(b)
    if together := one_term and a.doc is b.doc:
        first, second = _sharpened(first), _sharpened(second)
    lacking = _parents(a) | _parents(b)
    shared = (one for one in first if one_term or (node(one) and one not in lacking))
    pairs = [(first[one], second[one]) for one in shared if one in second]
    coupled = coupling * together
    return min(sum((coupled * min(p, q) + (1 - coupled) * p * q for p, q in pairs), 0.0), 1.0)


def _parents(target: Token | Span) -> dict[str, str]:
    return (target._.sense_target or {}).get("is_a", {})


def _sense_called(target: Token | Span, word: str) -> str | None:
    """A sense that WordNet lacks is of the kind that each of its own synonyms names."""
    synonyms = (target._.sense_target or {}).get("synonyms", ())
    return target._.sense if target._.sense in _parents(target) and word in synonyms else None


def _sharpened(probs: dict[str, float]) -> dict[str, float]:
    scale = sum(probs.values()) / max(sum(prob**SHARPNESS for prob in probs.values()), 1e-300)
    return {sense: scale * prob**SHARPNESS for sense, prob in probs.items()}


def _probs(target: Token | Span) -> dict[str, float]:
    """A sense that the user gave is certain. Those of a withheld answer share what "*" leaves."""
    register_extensions()
    probs, sense = target._.sense_probs or {}, target._.sense
    if sense is not None and sense != next(iter(probs), None):
        return {sense: 1.0}
    if (target._.sense_target or {}).get("reason") == UNLISTED:
        return {one: prob * (1 - target._.sense_bpa[IGNORANCE]) for one, prob in probs.items()}
    return probs


@lru_cache(maxsize=1000)
def _synsets(name: str) -> set[str]:
    """Of a word, its first sense as a noun and as a verb, or failing those as any other."""
    if synset := name if node(name) else name_at(name):
        return {synset}
    model = bundled_model()
    if split_key(name)[1]:
        return set(filter(node, [model.finder.sense_name(name)]))
    inventory, lemma = model.ensemble.inventory, name.lower().replace(" ", "_")
    entries = [inventory.index.get(entry_name(lemma, part)) for part in PARTS]
    firsts = [None if entry is None else inventory.senses_of(entry)[0] for entry in entries]
    # "plant" also names the class noun.plant, whose head is its second sense.
    senses = [] if entries[0] is None else inventory.senses_of(entries[0])
    heads = (one for one in senses if _supersense(one) == f"noun.{lemma}")
    return {*filter(None, firsts[:2]), *heads} or set(filter(None, firsts))


def _has_label(target: Token | Span, label: str) -> bool:
    """For a stored Doc, whose model need not be loaded."""
    return any(
        label in (token._.sense_probs or ()) or label == token._.sense for token in target.doc
    )


def _supersense(sense: str) -> str | None:
    return synset.supersense if (synset := node(sense)) else None


def _start(target: Token | Span) -> int:
    start = target.idx if isinstance(target, Token) else target.start_char
    return start - (target._.sense_target or {"before": 0})["before"]


def _lemma(target: Token | Span) -> str:
    return (target._.sense_target or {"lemma": target.text.lower()})["lemma"]
