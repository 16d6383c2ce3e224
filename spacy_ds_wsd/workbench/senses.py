"""The senses that the labelling page offers for each term."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ..errors import DataError
from ..evidence.masses import IGNORANCE
from ..lexicon.glossary import Term
from .answer_log import AnswerLog
from .entries import Given

MAX_LABEL_CHARS = 100

Answers = Iterable[tuple[str, Given]]  # each with its term


class Senses:
    """New senses join the end of a term's list, so that the others keep their keys. The log
    keeps that order for later runs.

    A sense of the inventory, or of labels from other files, is *fixed*. Any other is offered only
    while an answer has it, so a typo goes when it is put right. The label `*`, for "none of
    these", is no sense, and is not listed.
    """

    def __init__(self, terms: Sequence[Term], elsewhere: Answers, log: AnswerLog) -> None:
        self._definitions = {
            (t.lemma, one.label): one.definition for t in terms for one in t.senses
        }
        self._elsewhere = _tally(elsewhere)
        self._counts: Counter[tuple[str, str]] = Counter()
        self._order: dict[str, list[str]] = defaultdict(list)
        self._log = log
        self._logged = {note["term"]: note["senses"] for note in log.notes if "senses" in note}
        earlier = ((term, label) for term, labels in self._logged.items() for label in labels)
        self._meet([*self._definitions, *earlier, *self._elsewhere])

    def count(self, answers: Answers) -> None:
        self._counts = _tally(answers)
        self._meet(self._counts)
        for term in {term for term, _ in self._counts}:
            own = [one for one in self._order[term] if (term, one) not in self._definitions]
            if len(own) > 1 and own != self._logged.get(term):
                self._logged[term] = own
                self._log.note(term=term, senses=own)

    def of(self, term: str) -> list[dict[str, Any]]:
        listed = [
            {
                "label": label,
                "definition": self._definitions.get((term, label), ""),
                "labels": self._counts[term, label] + self._elsewhere[term, label],
                "fixed": (term, label) in self._definitions or (term, label) in self._elsewhere,
            }
            for label in self._order.get(term, ())
        ]
        return [sense for sense in listed if sense["labels"] or sense["fixed"]]

    def spelling(self, term: str, typed: str, *, besides: str | None = None) -> str:
        """A typed name that differs from a known one by case or spaces is that one."""
        known = [sense["label"] for sense in self.of(term) if sense["label"] != besides]
        if typed in known:
            return typed
        typed = " ".join(typed.split())
        if not 0 < len(typed) <= MAX_LABEL_CHARS:
            raise DataError(f"A sense needs a name of 1 to {MAX_LABEL_CHARS} characters.")
        return next((label for label in known if label.casefold() == typed.casefold()), typed)

    def put_beside(self, term: str, old: str, new: str) -> None:
        """Let a new name take the place of an old one in the list, unless the old one stays."""
        order, fixed = self._order[term], {one["label"]: one["fixed"] for one in self.of(term)}
        if new not in fixed and not fixed.get(old):
            order[:] = [label for label in order if label != new]
            order.insert(order.index(old) + 1, new)

    def _meet(self, senses: Iterable[tuple[str, str]]) -> None:
        for term, label in senses:
            if label != IGNORANCE and label not in self._order[term]:
                self._order[term].append(label)


def _tally(answers: Answers) -> Counter[tuple[str, str]]:
    return Counter((term, label) for term, labels in answers for label in labels)
