"""A target with the text around it."""

import re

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
