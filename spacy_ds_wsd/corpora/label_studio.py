"""Label Studio's span exports (JSON and JSON-MIN), restated in our JSON shape."""

from typing import Any

from ..errors import DataError


def flatten(task: dict[str, Any], text_name: str) -> dict[str, Any]:
    """A copy of the task with its text and "spans" at the top. Other objects are only copied."""
    if "spans" in task:
        return dict(task)
    if text_name not in task and isinstance(task.get("data"), dict):
        fields = dict(task["data"])
        if "id" in task:
            fields.setdefault("id", task["id"])
        regions = _annotated_regions(task.get("annotations") or [])
    else:
        fields = dict(task)
        names = [name for name, value in task.items() if are_regions(value)]
        regions = [region for name in names for region in fields.pop(name)]
    if regions and isinstance(text := fields.get(text_name), str):
        fields["spans"] = to_spans(text, regions)
    return fields


def are_regions(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(item, dict) and {"start", "labels"} <= item.keys() for item in value)
    )


def to_spans(text: str, regions: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [_span(text, region) for region in regions]


def _annotated_regions(annotations: Any) -> list[dict[str, Any]]:
    try:
        values = [
            result.get("value")
            for annotation in annotations
            if not annotation.get("was_cancelled")
            for result in annotation.get("result") or []
        ]
    except (AttributeError, TypeError):
        raise DataError('"annotations" is not as Label Studio exports it') from None
    return [value for value in values if are_regions([value])]


def _span(text: str, region: dict[str, Any]) -> dict[str, Any]:
    start, end, quoted = region["start"], region.get("end"), region.get("text")
    if type(start) is int and type(end) is int and quoted and text[start:end] != quoted:
        # A browser counts an emoji as two characters.
        units = text.encode("utf-16-le")
        first, last = (len(units[: 2 * at].decode("utf-16-le", "ignore")) for at in (start, end))
        if text[first:last] == quoted:
            start, end = first, last
    return {"start": start, "end": end, "text": quoted, "label": region["labels"]}
