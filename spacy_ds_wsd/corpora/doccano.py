"""doccano's sequence-labelling JSONL, in the shapes of its several versions."""

from typing import Any

from .marks import whole_number
from .offsets import Recount

_SPAN_FIELDS = ("label", "labels", "entities", "annotations")


def name_text(fields: dict[str, Any], text_name: str) -> None:
    """Some versions call the text "data"."""
    is_export = any(isinstance(fields.get(name), list) for name in _SPAN_FIELDS)
    if is_export and text_name not in fields and isinstance(fields.get("data"), str):
        fields[text_name] = fields.pop("data")


def take_spans(text: str, fields: dict[str, Any]) -> list[dict[str, Any]]:
    """Remove a document's spans from its fields, and restate them in our shape."""
    names = [name for name in _SPAN_FIELDS if _are_spans(fields.get(name))]
    spans = [_span(item) for name in names for item in fields.pop(name)]
    if not spans:
        return []
    counted = [(whole_number(span, "start"), whole_number(span, "end")) for span in spans]
    return [
        {"start": start, "end": end, "label": span["label"]}
        for span, (start, end) in zip(spans, Recount(text).unquoted(counted))
    ]


def _are_spans(value: Any) -> bool:
    return isinstance(value, list) and any(map(_is_span, value))


def _is_span(item: Any) -> bool:
    if isinstance(item, dict):
        return "start_offset" in item
    return isinstance(item, list) and len(item) == 3 and not isinstance(item[0], list | dict)


def _span(item: Any) -> dict[str, Any]:
    """Of a malformed item among the spans, the offsets are missing, and so are reported."""
    if isinstance(item, dict):
        item = [item.get("start_offset"), item.get("end_offset"), item.get("label")]
    return dict(zip(("start", "end", "label"), item if _is_span(item) else (item, None, None)))
