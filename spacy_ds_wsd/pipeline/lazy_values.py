"""A Doc's `user_data`, in which our values are built only when something reads them.

Building a few dicts for every target would take longer than deciding on it. Whatever walks
`user_data`, as saving and copying a Doc do, meets the plain values that `token._` would store.
"""

from collections.abc import Callable
from typing import Any

from ..model.answer_table import AnswerTable
from .extensions import STORED

_NAMES = frozenset(STORED)


class Pending:
    """The `rows` of some tables that belong to one Doc.

    inner: for the targets of several tokens, the first character of each token but the first.
    """

    def __init__(self, component: str, min_confidence: float) -> None:
        self.component, self.min_confidence = component, min_confidence
        self.parts: list[tuple[AnswerTable, range]] = []
        self.inner: dict[int, list[int]] = {}
        self._places: dict[int, tuple[AnswerTable, int]] | None = None

    @property
    def places(self) -> dict[int, tuple[AnswerTable, int]]:
        """By each token's first character."""
        if self._places is None:
            places = {table.firsts[row]: (table, row) for table, rows in self.parts for row in rows}
            self._places = places | {
                at: places[first] for first in self.inner for at in self.inner[first]
            }
        return self._places

    def value(self, name: str, at: int) -> Any:
        """None where nothing is stored."""
        if (place := self.places.get(at)) is None:
            return None
        table, row = place
        if name in _OF_ANSWER:
            return _OF_ANSWER[name](table.answer(row))
        sense, finder, decided = (
            table.best[row],
            table.finder,
            table.decided(self.min_confidence)[row],
        )
        if name == "sense_target":
            first, definition = table.firsts[row], decided and finder.definition(sense)
            extent = {"before": at - first, "length": table.lasts[row] - first}
            named = {"component": self.component, "lemma": finder.lemma_name(sense), **extent}
            if decided and (synonyms := finder.synonyms(sense)) is not None:
                named["synonyms"] = list(synonyms)
            return {**named, "definition": definition} if definition else named
        if not decided:
            return None
        return table.names[sense] if name == "sense" else dict(finder.extras(sense)).get(name)


_OF_ANSWER: dict[str, Callable[[Any], Any]] = {
    "sense_bpa": lambda answer: answer.bpa,
    "sense_probs": lambda answer: answer.probs,
    "sense_set": lambda answer: answer.sense_set,
    "sense_conflict": lambda answer: answer.conflict,
}


class LazyValues(dict):
    """Looking a key up builds that value alone. Anything else builds them all first."""

    pending: Pending | None = None

    def build_all(self) -> None:
        if (pending := self.pending) is not None:
            for at in pending.places:
                for name in STORED:
                    if (value := pending.value(name, at)) is not None:
                        dict.setdefault(self, ("._.", name, at, None), value)
            self.pending = None

    def __contains__(self, key: Any) -> bool:
        return dict.__contains__(self, key) or self._build(key)

    def __missing__(self, key: Any) -> Any:
        if self._build(key):
            return self[key]
        raise KeyError(key)

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def __bool__(self) -> bool:
        return self.pending is not None or dict.__len__(self) > 0

    def __reduce_ex__(self, protocol: Any) -> tuple[type, tuple[dict]]:
        return dict, (self.copy(),)

    def _build(self, key: Any) -> bool:
        pending = self.pending
        if pending is None or type(key) is not tuple or len(key) != 4:
            return False
        prefix, name, at, end = key
        value = (
            pending.value(name, at) if name in _NAMES and (prefix, end) == ("._.", None) else None
        )
        if value is not None:
            self[key] = value
        return value is not None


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
):
    setattr(LazyValues, _name, _building_first(vars(dict)[_name]))
