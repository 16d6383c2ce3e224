"""A target with the text around it, and where it is from."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from spacy.tokens import Span


def excerpt(span: Span, chars: int) -> tuple[str, str, str]:
    """About `chars` characters of whole tokens before it, the target, and as many after it."""
    doc, first, end = span.doc, span.start, span.end
    while first > 0 and span.start_char - doc[first - 1].idx <= chars:
        first -= 1
    while end < len(doc) and doc[end].idx + len(doc[end]) - span.end_char <= chars:
        end += 1
    before = "…" * (first > 0) + "".join(token.text_with_ws for token in doc[first : span.start])
    after = span[-1].whitespace_ + doc[span.end : end].text + "…" * (end < len(doc))
    before, word, after = (re.sub(r"\s+", " ", part) for part in (before, span.text, after))
    return before, word, after


def short_places(places: Iterable[str]) -> dict[str, str]:
    """Each "folder/file:line" without its folders, but for those that tell two files apart."""
    parts = {place: re.split(r"[\\/]", place) for place in places}
    folders = defaultdict(set)
    for *above, last in parts.values():
        folders[last.partition(":")[0]].add(tuple(above))
    shared = {
        file: len(list(takewhile(lambda level: len(set(level)) == 1, zip(*above))))
        for file, above in folders.items()
    }
    return {
        place: "/".join(own[shared[own[-1].partition(":")[0]] :]) for place, own in parts.items()
    }
