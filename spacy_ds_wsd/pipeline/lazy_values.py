"""A Doc's `user_data`, in which our values are built only when something reads them.

Building a few dicts for every target would take longer than deciding on it. Whatever walks
`user_data`, as saving and copying a Doc do, meets the plain values that `token._` would store.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..finders.base import Finder
from ..model.answers import answer_of

# `sense_target` says whose answer a token holds, and how far its target reaches: its `component`,
# `lemma` and `length`, and how many of its characters lie `before` the token. It may also have the
# sense's `definition` and `synonyms`, or the `reason` why there is no answer. Its `is_a` has the
# nearest broader synset of each candidate sense that WordNet lacks, and its `broader` the labels
# above each in its own glossary.
STORED = (
    "sense",
    "sense_bpa",
    "sense_probs",
    "sense_confidence",
    "sense_set",
    "sense_conflict",
    "sense_key",
    "supersense",
    "sense_target",
)
_NAMES = frozenset(STORED)

Key = Any  # a tuple, though spaCy's annotations say that keys are strings


def key_of(name: str, at: int) -> Key:
    """Where spaCy stores an extension of the token that starts at this character."""
    return "._.", name, at, None


class Part(NamedTuple):
    """One model's targets in one Doc. They are copies, so that the Doc does not keep its batch.

    targets: the bytes of rows of `Packed.targets`, each after its first and end token and its first
        and end character.
    cells: those of their `Packed.cells`.
    """

    finder: Finder
    names: Sequence[str]
    targets: bytes
    cells: bytes


class Pending:
    """The answers of one Doc.

    inner: for the targets of several tokens, the first character of each token but the first.
    """

    def __init__(self, component: str, min_confidence: float) -> None:
        self.component, self.min_confidence = component, min_confidence
        self.parts: list[Part] = []
        self.inner: dict[int, list[int]] = {}
        self._places: dict[int, tuple[Part, list[float], int]] | None = None

    @property
    def places(self) -> dict[int, tuple[Part, list[float], int]]:
        """By each token's first character: its target, and where that one's cells start."""
        if self._places is None:
            places = {
                int(row[2]): (part, row, int(row[-2] - rows[0][-2]))
                for part in self.parts
                for rows in [_rows(part)]
                for row in rows
            }
            inner = {at: places[first] for first in self.inner for at in self.inner[first]}
            self._places = places | inner
        return self._places

    def spans(self) -> Iterator[tuple[int, int, str, str]]:
        """Each decided target's first and end character, sense and lemma."""
        for part in self.parts:
            for _, _, first, last, best, confidence, doubt, *_ in _rows(part):
                if not doubt and confidence >= self.min_confidence:
                    sense = int(best)
                    yield int(first), int(last), part.names[sense], part.finder.facts(sense).lemma

    def values(self, at: int) -> dict[Key, Any]:
        """Of the token that starts at this character."""
        if (place := self.places.get(at)) is None:
            return {}
        part, (_, _, first, last, *target), start = place
        cells = np.frombuffer(part.cells).reshape(-1, 4)[
            start : start + int(target[-1] - target[-2])
        ]
        answer, finder = answer_of(target, cells.tolist(), part.names), part.finder
        facts = finder.facts(answer.sense_id)
        extent = {"before": at - int(first), "length": int(last - first)}
        about: dict[str, Any] = {"component": self.component, "lemma": facts.lemma, **extent}
        senses = cells[:, 0].astype(int).tolist()
        for name, above in (("is_a", finder.parents), ("broader", finder.broader)):
            if own := {part.names[one]: above[one] for one in senses if one in above}:
                about[name] = own
        values: dict[str, Any] = {
            "sense_bpa": answer.bpa,
            "sense_probs": answer.probs,
            "sense_confidence": answer.confidence,
            "sense_set": answer.sense_set,
            "sense_conflict": answer.conflict,
            "sense_target": about,
        }
        if reason := answer.reason(self.min_confidence):
            about["reason"] = reason
        else:
            values |= {"sense": answer.best, **facts.extensions}
            if facts.synonyms is not None:
                about["synonyms"] = list(facts.synonyms)
            if facts.definition:
                about["definition"] = facts.definition
        return {key_of(name, at): value for name, value in values.items()}


def _rows(part: Part) -> list[list[float]]:
    return np.frombuffer(part.targets).reshape(-1, 11).tolist()


class LazyValues(dict):
    """Looking a key up builds that token's values alone. Anything else builds them all first."""

    pending: Pending | None = None

    def build_all(self) -> None:
        if (pending := self.pending) is not None:
            for at in pending.places:
                self._build(key_of("sense", at))
            self.pending = None

    def __contains__(self, key: Any) -> bool:
        return dict.__contains__(self, key) or self._build(key)

    def __missing__(self, key: Any) -> Any:
        if self._build(key):
            return self[key]
        raise KeyError(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __setitem__(self, key: Any, value: Any) -> None:
        self._build(key)  # or building it later would undo this
        dict.__setitem__(self, key, value)

    def __bool__(self) -> bool:
        return self.pending is not None or dict.__len__(self) > 0

    def __reduce_ex__(self, protocol: Any) -> tuple[type, tuple[dict]]:
        return dict, (self.copy(),)

    def _build(self, key: Any) -> bool:
        pending = self.pending
        if pending is None or type(key) is not tuple or len(key) != 4 or key[1] not in _NAMES:
            return False
        if key[3] is None and not dict.__contains__(self, key_of("sense_target", key[2])):
            dict.update(self, pending.values(key[2]))
        return dict.__contains__(self, key)


def _building_first(method: Callable[..., Any]) -> Callable[..., Any]:
    def wrapped(*arguments: Any) -> Any:
        for one in arguments:
            if isinstance(one, LazyValues):
                one.build_all()
        return method(*arguments)

    return wrapped


for _name in (
    *("__iter__", "__reversed__", "__len__", "__eq__", "__ne__", "__or__", "__ror__", "__repr__"),
    *("__delitem__", "clear", "copy", "items", "keys", "pop", "popitem", "setdefault", "values"),
    "update",
):
    setattr(LazyValues, _name, _building_first(vars(dict)[_name]))
