"""From a term's uses to its senses, each with a name, cue words, a count and examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from spacy.attrs import IS_ALPHA, IS_STOP, LOWER

from ..evidence.arrays import Floats, Ints
from ..finders.base import Finder
from ..finders.expressions import NOUN
from ..learn.linear import unit
from ..lexicon.spelling import is_abbreviation
from ..lexicon.taxonomy import node
from ..predictors.vectors import SenseVectors
from ..sources.definitions import STATIC
from ..views.contexts import Contexts
from .clusters import cluster
from .excerpts import sentence_around
from .survey import Survey

WINDOW, CUES, EXAMPLES, LATENT_WIDTH = 12, 8, 20, 20
# WordNet's sense names a cluster if it has this mean confidence there. Jargon needs more, as
# it was chosen for not being used in the ordinary way.
PLAINLY, PLAINLY_FOR_JARGON = 0.5, 0.8


@dataclass
class DraftSense:
    label: str
    count: int
    examples: list[str]
    cues: list[str] = field(default_factory=list)
    definition: str = ""
    is_a: str = ""
    is_long_form: bool = False
    named_by: str = ""  # a language model


Draft = dict[str, list[DraftSense]]


def senses_of(
    survey: Survey, uses: Contexts, weight: float, rates: Counter[int], asked: bool
) -> list[DraftSense]:
    """uses: of one term. weight: how many uses each stands for. rates: each word's count."""
    term, bags = uses.inventory.lemmas[uses.lemmas[0]], _bags(uses)
    senses, slots = np.unique(survey.senses[uses.starts], return_inverse=True)
    finder = survey.model and survey.model.finder
    own = [
        bool(finder and one >= 0 and _is_about(finder, one, term, asked)) for one in senses.tolist()
    ]
    votes = np.eye(len(senses))[slots] * own * survey.confidence[uses.starts, None]
    topics, queries = _vectors(survey, uses, bags)
    labels = cluster(topics, queries, votes, asked)
    drafts: list[DraftSense] = []
    for number in range(labels.max() + 1):
        rows = np.flatnonzero(labels == number)
        inside = Counter(word for row in rows for word in bags[row])
        outside = Counter(word for row in np.flatnonzero(labels != number) for word in bags[row])
        cues = _cues(uses, inside, outside, len(rows), rates)
        draft = DraftSense(
            ", ".join(cues[:3]) if labels.any() else term,
            round(weight * len(rows)),
            _examples(uses, topics, rows),
            cues,
        )
        taken = {one.label for one in drafts}
        agreement = votes[rows].mean(axis=0)
        sense = senses.item(agreement.argmax())
        is_ordinary = not asked and finder and sense >= 0 and finder.is_exact(sense)
        if finder and agreement.max() >= (PLAINLY_FOR_JARGON if is_ordinary else PLAINLY):
            name, facts = finder.inventory.senses[sense], finder.facts(sense)
            kind = (*(facts.synonyms or ()), *(synset.words if (synset := node(name)) else ()))
            if (label := name if finder.is_exact(sense) else f"{term} ({kind[0]})") not in taken:
                draft.label, draft.definition = label, facts.definition
                draft.is_a = "" if label == name else name
        if not draft.label or draft.label in taken:
            draft.label = f"{term} ({number + 1})"
        drafts.append(draft)
    return drafts


def _is_about(finder: Finder, sense: int, term: str, asked: bool) -> bool:
    """Whether a sense that the model gave can be one of the term's. Jargon is taken for nouns."""
    inventory = finder.inventory
    is_noun = inventory.groups[inventory.frames.rows[sense]] == NOUN
    # WordNet has only a few of an abbreviation's meanings, and gives one with confidence.
    unsure = is_abbreviation(term) and finder.is_exact(sense)
    same_words = finder.facts(sense).lemma.count("_") == term.count(" ")
    return same_words and not unsure and (asked or is_noun)


def _bags(uses: Contexts) -> list[list[int]]:
    """Each use's distinct content words, without the term's own."""
    places, tokens = uses.around(WINDOW), uses.tokens
    words = tokens.column(LOWER)
    kept = (
        (places >= 0)
        & (tokens.column(IS_ALPHA)[places] != 0)
        & (tokens.column(IS_STOP)[places] == 0)
    )
    kept &= ~np.isin(words[places], words[np.append(uses.starts, uses.ends - 1)])
    return [list(dict.fromkeys(words[row[mask]].tolist())) for row, mask in zip(places, kept)]


def _vectors(
    survey: Survey, uses: Contexts, bags: Sequence[Sequence[int]]
) -> tuple[Floats, Floats]:
    """The topics and the queries. Without English vectors, latent semantic analysis serves."""
    if survey.model is not None:
        network = survey.model.ensemble.predictors[-1]
        assert isinstance(network, SenseVectors)
        return STATIC.directions(uses), uses.cached("queries", network.queries)
    from sklearn.feature_extraction.text import TfidfVectorizer

    rows = TfidfVectorizer(analyzer=list).fit_transform([[*bag, 0] for bag in bags])
    values, axes = np.linalg.eigh((rows @ rows.T).toarray())
    topics = (axes * np.sqrt(values.clip(0)))[:, -max(min(len(bags) // 5, LATENT_WIDTH), 2) :]
    return topics, np.zeros((len(bags), 0))


def _cues(
    uses: Contexts, inside: Counter[int], outside: Counter[int], size: int, rates: Counter[int]
) -> list[str]:
    """The words that many of a sense's uses have, and few of its rivals' or of other text."""
    strings, rivals = uses.tokens.docs[0].vocab.strings, max(len(uses) - size, 1)
    chance = 2 * WINDOW / len(uses.tokens)

    def worth(word: int) -> float:
        elsewhere = outside[word] / rivals + chance * rates[word]
        return inside[word] * np.log(inside[word] / size / elsewhere)

    words = (
        word for word, count in inside.items() if count > (size > 5) and len(strings[word]) > 1
    )
    ranked = sorted((-worth(word), strings[word]) for word in words)
    return [word for minus_worth, word in ranked[:CUES] if minus_worth < 0]


def _examples(uses: Contexts, topics: Floats, rows: Ints) -> list[str]:
    """Spread evenly over the more typical uses, the most typical first."""
    order = np.argsort(-unit(topics[rows]) @ topics[rows].mean(axis=0), kind="stable")
    examples = []
    for row in rows[order[:: max(len(rows) * 3 // 4 // EXAMPLES, 1)][:EXAMPLES]].tolist():
        span = uses.tokens.span(uses.starts[row], uses.ends[row])
        around = span.doc[max(span.start - 40, 0) : span.end + 40]
        start = span.start_char - around.start_char
        examples.append(sentence_around(around.text, start, start + len(span.text)))
    return list(dict.fromkeys(examples))
