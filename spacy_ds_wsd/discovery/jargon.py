"""Ranking a corpus's words and phrases by how likely a reader is to look them up.

A term is a noun or a noun phrase that many passages use. It ranks high if it is far more common
than in general text (keyness), and if WordNet has no sense that fits it here.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.attrs import IS_ALPHA, IS_STOP, LOWER, ORTH

from ..finders.expressions import ADJECTIVE, NOUN
from ..lexicon.keys import PARTS
from ..lexicon.spelling import is_abbreviation
from ..views.casing import Casing
from ..views.static_vectors import vocabulary
from ..views.word_sets import WordSet
from .survey import Survey

LEAST_PASSAGES = 3
UNKNOWN = len(PARTS)  # the part of speech of a word that has no sense
CAPITAL_NOUNS = ("de", "lb")  # languages in which a capital is no sign of a name
# By Zipf's law, the word of rank r has about ZIPF / r of general text.
ZIPF, UNSEEN_RANK = 0.08, 100_000
MOST_KEYNESS = 5.5
# What counts of a word whose WordNet sense plainly fits, beside one that has none.
ORDINARY = 0.3
# A term is a thing, so it follows these more often than a keyword or a product's name does.
_DETERMINERS = frozenset({"a", "an", "the", "each", "every", "any", "this", "its", "one", "all"})

_NOT = WordSet("n't n’t")


@dataclass
class Candidate:
    spellings: Counter[str] = field(default_factory=Counter)
    passages: set[int] = field(default_factory=set)
    uses: int = 0
    novelty: float = 0.0  # summed over its uses
    determined: int = 0
    whole: int = 0  # its uses as a noun phrase's head
    titled: int = 0  # those whose last word has a capital that no sentence's start explains


def ranked_terms(survey: Survey) -> dict[str, float]:
    """Each term's score, best first."""
    candidates, english = _candidates(survey), survey.model is not None
    scores = {}
    for key, one in candidates.items():
        if len(one.passages) < LEAST_PASSAGES:
            continue
        rate, name = one.uses / len(survey.tokens), _name(key, one)
        keyness = min(math.log(rate / _general_rate(key, english)), MOST_KEYNESS)
        if len(key) > 1:
            # Its words must keep together, as the rarer one's share of uses in it shows.
            rarer = min(
                candidates[word,].uses if (word,) in candidates else math.inf for word in key
            )
            keyness *= min(4 * one.uses / rarer, 1) ** 0.5
        novelty = ORDINARY + (1 - ORDINARY) * one.novelty / one.uses
        thing = min(0.3 + 3 * one.determined / one.uses, 1) if english else 1
        score = (
            math.log(len(one.passages))
            * keyness
            * novelty
            * thing
            * min(2 * one.whole / one.uses, 1) ** 0.5
        )
        language = survey.tokens.docs[0].lang_
        is_name = 2 * one.titled > one.uses and language not in CAPITAL_NOUNS
        if score > 0 and not is_name:
            scores[name] = score
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0])))


def _name(key: tuple[str, ...], candidate: Candidate) -> str:
    """As it is nearly always written, or else in lower case."""
    spelling, count = min(
        candidate.spellings.most_common(), key=lambda one: (-one[1], one[0]), default=("", 0)
    )
    return spelling if 4 * count > 3 * candidate.spellings.total() else " ".join(key)


def _general_rate(key: tuple[str, ...], english: bool) -> float:
    """The package's word vectors are in order of frequency. A phrase counts as unseen."""
    rank = vocabulary().rows.get(key[0], UNSEEN_RANK) if english and len(key) == 1 else UNSEEN_RANK
    return ZIPF / (rank + 1)


def _candidates(survey: Survey) -> dict[tuple[str, ...], Candidate]:
    found: dict[tuple[str, ...], Candidate] = defaultdict(Candidate)
    for passage, determined, words in _noun_phrases(survey):
        for end in range(1, len(words) + 1):
            for start in range(max(end - 3, 0), end):
                texts, bases, parts, novelties = zip(*words[start:end])
                if parts[-1] == ADJECTIVE and len(texts) > 1:
                    continue
                one = found[(*map(str.lower, texts[:-1]), bases[-1])]
                one.passages.add(passage)
                one.uses += 1
                one.novelty += novelties[0] if len(texts) == 1 else max(0.5, *novelties)
                one.determined += determined
                one.titled += texts[-1].istitle() and not is_abbreviation(texts[-1])
                one.whole += end == len(words) and parts[-1] != ADJECTIVE
                if texts[-1].lower() == bases[-1]:
                    one.spellings[" ".join(texts)] += 1
    return found


def _noun_phrases(survey: Survey) -> Iterator[tuple[int, bool, list[tuple[str, str, int, float]]]]:
    """Runs of nouns, adjectives and unknown words: each one's passage, whether a determiner leads
    it, and its words' texts, bases, parts of speech and novelties."""
    tokens, model = survey.tokens, survey.model
    if not len(tokens):
        return
    strings = tokens.docs[0].vocab.strings
    known = {strings[word] for word in set(tokens.column(LOWER).tolist())}
    content = (tokens.column(IS_ALPHA) != 0) & (tokens.column(IS_STOP) == 0)
    content[:-1] &= ~_NOT.holds(tokens.column(LOWER)[1:])  # the "wo" of "won't"
    columns = tokens.column(ORTH), content, tokens.derived(Casing.of).opens, tokens.by_doc.rows
    run: list[tuple[str, str, int, float]] = []
    before, determined, home = "", False, 0
    for orth, is_content, opens, passage, sense, doubt in zip(
        *(column.tolist() for column in (*columns, survey.senses, survey.unlisted))
    ):
        text = strings[orth]
        base, part, novelty = text.lower(), UNKNOWN, 1.0
        if model and sense >= 0:
            inventory, lemma = model.ensemble.inventory, model.finder.facts(sense).lemma
            part = inventory.groups.item(inventory.frames.rows.item(sense))
            head = lemma.rpartition("_")[2]
            if part == NOUN and (lemma.isalpha() or base in (f"{head}s", f"{head}es")):
                base = head
            novelty = 1.0 if sense in model.finder.parents else min(3 * doubt, 1.0)
        if (
            model
            and base == text.lower()
            and base.endswith("s")
            and part == UNKNOWN
            and base[:-1] in known
        ):
            base = base[:-1]
        fits = is_content and len(text) > 1 and part in (NOUN, ADJECTIVE, UNKNOWN)
        if run and (opens or not fits):
            yield home, determined, run
            run = []
        if fits:
            determined, home = determined if run else before in _DETERMINERS, passage
            run.append((text.lower() if opens and text.istitle() else text, base, part, novelty))
        before = text.lower()
    if run:
        yield home, determined, run
