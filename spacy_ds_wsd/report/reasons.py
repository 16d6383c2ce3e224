"""An explanation in plain words: which sources back the best sense, and how strongly."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..evidence.masses import IGNORANCE, Masses
from ..evidence.ragged import Ragged
from ..finders.base import TAGGER
from ..lexicon.keys import PARTS, split_entry
from ..model.combiners import Combiner
from ..model.explanation import Explanation
from ..predictors.base import ELSEWHERE
from .source_names import plain_source

# A source that changes the odds by less than this has no preference.
MIN_ODDS = 1.02
SLIGHT_DISAGREEMENT = 0.1
MIN_READING_CHANCE = 0.95
_PARTS = dict(zip(PARTS, ("noun", "verb", "adjective", "adverb")))
_PLACED = re.compile(r"(.+) \(([+-])(\d+)\)")


@dataclass(frozen=True)
class Opinion:
    """One source's, once the combiner has weighed it.

    pull: the log odds that it gives the model's best sense against its own favourite among the
    others. It is positive if the source agrees, and negative if it prefers `favourite`.
    clues: each a word or phrase, and where it stands, if that matters.
    """

    source: str
    favourite: str
    pull: float
    clues: list[tuple[str, str]]


def opinions(explanation: Explanation, combiner: Combiner) -> list[Opinion]:
    """Of the sources that have one, from the strongest for the best sense to the most against."""
    sources, best = explanation.sources, next(iter(explanation.probs))
    senses = _frame(explanation)
    if len(senses) < 2:
        return []
    # Each source goes through the combiner alone, as if it were a target of its own.
    alone = Masses(
        Ragged(np.full(len(sources), len(senses))),
        np.array([[source.masses[sense] for source in sources for sense in senses]]),
        np.array([[source.masses[IGNORANCE] for source in sources]]),
    )
    probs = combiner(alone, np.array([[source.trust for source in sources]])).probs
    scores = np.log(np.maximum(probs, 1e-12)).reshape(len(sources), len(senses))
    slot = senses.index(best)
    pulls = scores[:, slot] - np.delete(scores, slot, axis=1).max(axis=1)
    found = [
        Opinion(source.name, senses[top], pull, [_clue(text) for text, _ in source.features])
        for source, top, pull in zip(sources, scores.argmax(axis=1), pulls.tolist())
        if abs(pull) >= np.log(MIN_ODDS)
    ]
    return sorted(found, key=lambda opinion: -opinion.pull)


def disagreement(heard: Sequence[Opinion]) -> float:
    """The share of the sources' pull that is against the best sense. It is 0 if all agree.

    Dempster's conflict is not used, since it is high even then, if each source has some doubt.
    """
    total = sum(abs(opinion.pull) for opinion in heard)
    return sum(-opinion.pull for opinion in heard if opinion.pull < 0) / total if total else 0.0


def why(explanation: Explanation, heard: Sequence[Opinion], lemma: str) -> str:
    """One sentence on why the best sense leads."""
    asked, best = explanation.asked, next(iter(explanation.probs))
    if asked and asked.answer == best and asked.reliability:
        return f"The model was in doubt, so {asked.name} was asked, and chose this sense."
    frame, word = _frame(explanation), _quoted(lemma.replace("_", " "))
    clause = "it has only this sense" if len(frame) == 1 else _among_senses(heard)
    # The rest of the probability is that of other readings, as when a noun could be a verb.
    if (chance := sum(explanation.probs.get(sense, 0.0) for sense in frame)) < MIN_READING_CHANCE:
        entry = explanation.lemma or lemma
        part = "term" if entry == lemma else _PARTS.get(split_entry(entry)[1], "term")
        signs = [_in_words(*_clue(text)) for text, _ in explanation.candidate_clues[:2]]
        cause = f", going by {' and '.join(signs)}" if signs else ""
        return f"Read as the {part} {word} ({chance:.0%} likely{cause}), {clause}."
    return (
        f"{word} has only this sense." if len(frame) == 1 else f"{clause[0].upper()}{clause[1:]}."
    )


def why_no_answer(explanation: Explanation, min_confidence: float) -> str:
    best, chance = next(iter(explanation.probs)), explanation.confidence
    if explanation.reason:
        return f"There is no answer, as {explanation.reason}. The nearest is {_quoted(best)}."
    if chance >= min_confidence:
        return f"There is no answer, for lack of evidence. Its best guess is {_quoted(best)}."
    return (
        f"There is no answer, as the best sense, {_quoted(best)}, is {chance:.1%} likely and the "
        f"model needs {100 * min_confidence:g}%."
    )


def _among_senses(heard: Sequence[Opinion]) -> str:
    backers = [opinion for opinion in heard if opinion.pull > 0]
    dissenters = [opinion for opinion in reversed(heard) if opinion.pull < 0]
    rivals = list(dict.fromkeys(_quoted(opinion.favourite) for opinion in dissenters))
    split = ", ".join(rivals[:-1]) + " and " * (len(rivals) > 1) + "".join(rivals[-1:])
    if not heard:
        return "no source prefers any one sense here, so this is little more than a guess"
    if not backers:
        return (
            "no single source puts this sense first, but added up they give it more support than "
            f"their own choice of {split}"
        )
    # The strongest source may have no words to show, as overall frequency has none.
    worded = next((one for one in backers if _words(one)), backers[0])
    named = [backers[0], worded][: 1 + (worded is not backers[0])]
    lead = " and ".join(_title(one) + (f" ({_words(one)})" if _words(one) else "") for one in named)
    cause = f"this sense leads {'mainly ' * (len(backers) > len(named))}because of {lead}"
    if not dissenters:
        return f"{cause}, and no source prefers another"
    if disagreement(heard) < SLIGHT_DISAGREEMENT:
        return f"{cause}, and little speaks against it"
    if len(rivals) > 1 and disagreement(heard) > 0.5:
        return f"{cause}, while the sources against it are split between {split}"
    return f"{cause}, though going by {_title(dissenters[0])} it would be {rivals[0]}"


def _words(opinion: Opinion) -> str:
    words = (text for text, where in opinion.clues if text != ELSEWHERE and where != "itself")
    return ", ".join(list(dict.fromkeys(map(_quoted, words)))[:2])


def _in_words(text: str, where: str) -> str:
    return text if text == TAGGER else f"{_quoted(text)} {where}".strip()


def _frame(explanation: Explanation) -> list[str]:
    """The senses of the reading that won, which are those that the sources speak of."""
    return [sense for sense in explanation.sources[0].masses if sense != IGNORANCE]


def _title(opinion: Opinion) -> str:
    title = plain_source(opinion.source)["title"]
    return title[:1].lower() + title[1:]


def _quoted(text: str) -> str:
    """Between Unicode's isolates, so that right-to-left words do not reorder the sentence."""
    return f"“{text}”" if text.isascii() else f"“\u2068{text}\u2069”"


def _clue(text: str) -> tuple[str, str]:
    if (placed := _PLACED.fullmatch(text)) is None:
        return text, ""
    word, sign, distance = placed.groups()
    if distance == "0":
        return word, "itself"
    return word, f"{'just' if distance == '1' else distance} {'after' if sign == '+' else 'before'}"
