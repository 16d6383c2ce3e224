"""Changing the values that tokens store, so that they agree with the Doc's spans and tokens."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from spacy.tokens import Doc, Span

from ..lexicon.keys import PARTS, entry_name
from ..lexicon.taxonomy import node
from .bundled import bundled_model
from .lazy_values import STORED, key_of

DEFAULT_KEY = "senses"

Values = dict[str, Any]  # one token's, by extension


def spans_key_of(target: Mapping[str, Any] | None) -> str:
    """Of the component that a `sense_target` names."""
    return target["component"].partition("/")[2] if target else DEFAULT_KEY


def stored_values(doc: Doc) -> dict[int, Values]:
    """By each token's first character."""
    found: dict[int, Values] = defaultdict(dict)
    for key, value in doc.user_data.items():
        if type(key) is tuple and len(key) == 4 and key[1] in STORED and key[3] is None:
            found[key[2]][key[1]] = value
    return dict(found)


def store(doc: Doc, at: int, values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        doc.user_data[key_of(name, at)] = value


def relabel(doc: Doc, at: int, label: str | None) -> None:
    """Give a token another sense. The model's masses stay, but not what it said of its own."""
    if doc.user_data.get(key_of("sense", at)) == label:
        return
    target = doc.user_data.get(key_of("sense_target", at))
    synset = node(label) if label and label[-1].isdigit() else None
    key = _sense_key(target["lemma"], str(label)) if synset and target else None
    store(doc, at, {"sense": label, "sense_key": key, "supersense": synset and synset.supersense})
    if target:
        kept = {name: target[name] for name in ("component", "lemma", "before", "length")}
        # A synset that the user names is meant as it is. Their own senses keep their parents.
        if parents := {one: kind for one, kind in target.get("is_a", {}).items() if one != kind}:
            kept["is_a"] = parents
        if parent := node(parents.get(label, "")) if parents else None:
            store(doc, at, {"supersense": parent.supersense})
        store(doc, at, {"sense_target": kept, "sense_confidence": None})


def follow_labels(doc: Doc, spans_key: str, spans: Iterable[Span]) -> None:
    """Give the tokens their spans' labels, and no sense to those that have lost their span."""
    labels = {token.idx: span.label_ or None for span in spans for token in span}
    stored = stored_values(doc)
    for at in labels.keys() | stored.keys():
        target = stored.get(at, {}).get("sense_target")
        if spans_key_of(target) == spans_key or (target is None and at in labels):
            relabel(doc, at, labels.get(at))


def follow_tokens(doc: Doc) -> None:
    """Move the targets onto new tokens. Of several in one, the last with an answer keeps it."""
    stored, targets = stored_values(doc), {}
    owned = {at: values for at, values in stored.items() if values.get("sense_target")}
    for at, values in owned.items():
        targets[at - values["sense_target"]["before"], values["sense_target"]["length"]] = values
    spans = [doc.char_span(first, first + length) for first, length in targets]
    if all(spans) and {token.idx for span in spans for token in span or ()} == owned.keys():
        return
    for at, values in owned.items():
        for name in values:
            del doc.user_data[key_of(name, at)]
    ranked = sorted(targets, key=lambda one: (targets[one].get("sense") is not None, one))
    places = [(first, first + length) for first, length in ranked]
    for index, span in on_whole_tokens(doc, places).items():
        values, length = targets[ranked[index]], span.end_char - span.start_char
        for token in span:
            extent = {"before": token.idx - span.start_char, "length": length}
            store(doc, token.idx, values | {"sense_target": values["sense_target"] | extent})


def on_whole_tokens(doc: Doc, places: list[tuple[int, int]]) -> dict[int, Span]:
    """Each range of characters, by its index, widened to tokens. Later ones take them first."""
    spans, taken = {}, set[int]()
    for index, (first, last) in reversed(list(enumerate(places))):
        span = doc.char_span(first, last, alignment_mode="expand")
        if span and taken.isdisjoint(tokens := range(span.start, span.end)):
            taken.update(tokens)
            spans[index] = span
    return spans


def _sense_key(lemma: str, synset: str) -> str | None:
    model = bundled_model()
    inventory = model.ensemble.inventory
    entries = (inventory.index.get(entry_name(lemma, part)) for part in PARTS)
    for frame in (inventory.frames.row(entry) for entry in entries if entry is not None):
        if synset in (senses := inventory.senses[frame]):
            return model.finder.facts(frame.start + senses.index(synset)).key
    return None
