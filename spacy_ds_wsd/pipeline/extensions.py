"""The extensions of tokens and spans. A token stores plain values, and the rest are derived."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..evidence.masses import IGNORANCE
from ..lexicon.taxonomy import node
from .lazy_values import STORED, key_of
from .sense_spans import set_sense, settle

DERIVED = ("sense_", "supersense_", "supersense_bpa")
# On a span of one component whose tokens a later one took: the values that they had.
OVERRULED = "sense_overruled"


def register_extensions() -> None:
    if Span.has_extension(OVERRULED) and Token.has_extension("sense"):
        return

    def add(owner: Any, name: str, **how: Any) -> None:
        if not owner.has_extension(name):
            owner.set_extension(name, **how)

    for name in STORED:
        add(Token, name, getter=partial(_of_token, name), setter=partial(_set_on_token, name))
        add(Span, name, getter=partial(_of_span, name), setter=partial(_set_on_tokens, name))
    for owner in (Token, Span):
        add(owner, "supersense_bpa", getter=supersense_bpa)
        for name in ("sense", "supersense"):
            add(
                owner,
                f"{name}_",
                getter=partial(_as_string, name),
                setter=partial(_set_string, name),
            )
    # `to_json` refuses a name that no token has a value for, unless the Doc has that extension.
    for name in (*STORED, *DERIVED):
        add(Doc, name, getter=_nothing, setter=_nothing)
    add(Span, OVERRULED, default=None)


def supersense_bpa(target: Token | Span) -> dict[str, float] | None:
    """The masses of WordNet senses, summed by supersense."""
    bpa = target._.sense_bpa
    if bpa is None:
        return None
    totals: dict[str, float] = {}
    parents = (target._.sense_target or {}).get("is_a", {})
    for sense, mass in bpa.items():
        if sense != IGNORANCE:
            if (synset := node(parents.get(sense, sense))) is None:
                return None
            totals[synset.supersense] = totals.get(synset.supersense, 0.0) + mass
    if len(totals) == 1:  # the whole frame lies within it
        return {**dict.fromkeys(totals, 1.0), IGNORANCE: 0.0}
    return {**dict(sorted(totals.items(), key=lambda item: -item[1])), IGNORANCE: bpa[IGNORANCE]}


def targets_of(doc: Doc) -> Iterator[Span]:
    """Every target in order, decided or not, and every other token that was given a sense."""
    end = 0
    for token in doc:
        if token.i >= end and (token._.sense_bpa or token._.sense) is not None:
            end = token.i + 1
            while end < len(doc) and _continues(token, doc[end]):
                end += 1
            yield doc[token.i : end]


def _continues(first: Token, token: Token) -> bool:
    if (target := first._.sense_target) is None:  # a Doc of version 0.1.0, or spans alone
        names = "sense", "sense_bpa", "sense_conflict"
        return all(token._.get(name) == first._.get(name) for name in names)
    return token.idx < first.idx - target["before"] + target["length"]


def _of_token(name: str, token: Token) -> Any:
    """It is stored where spaCy would store it, so every way of saving a Doc keeps it."""
    settle(token)
    return token.doc.user_data.get(key_of(name, token.idx))


def _set_on_token(name: str, token: Token, value: Any) -> None:
    if name == "sense":
        set_sense(token, value)
    else:
        settle(token)
        token.doc.user_data[key_of(name, token.idx)] = value


def _of_span(name: str, span: Span) -> Any:
    """The value of the one target that the span is, or is a part of."""
    if not len(span):
        return None
    earlier = span._.get(OVERRULED)
    if earlier and earlier["sense"] == span.label_ != span[0]._.sense:
        return earlier.get(name)
    return span[0]._.get(name) if len(span) == 1 or _continues(span[0], span[-1]) else None


def _set_on_tokens(name: str, span: Span, value: Any) -> None:
    for token in span:
        token._.set(name, value)
    if name == "sense" and span.label:
        span.label_ = value or ""


def _as_string(name: str, target: Token | Span) -> str:
    return target._.get(name) or ""


def _set_string(name: str, target: Token | Span, value: str) -> None:
    target._.set(name, value or None)


def _nothing(*_: Any) -> None:
    return None
