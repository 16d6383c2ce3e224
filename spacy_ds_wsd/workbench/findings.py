"""An audit, for the terminal or as JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ..report.excerpts import excerpt
from .audit import ERROR, WARNING, Audit

CONTEXT_CHARS = 50


def audit_object(audit: Audit, most_disputes: int) -> dict[str, Any]:
    return {
        "n": audit.n_labels,
        "findings": [asdict(finding) for finding in audit.findings],
        "disputed": [
            {
                "place": one.place,
                "lemma": one.lemma,
                "labels": one.gold,
                "model": one.answer and one.answer.best,
                "confidence": one.confidence,
                "context": "{}[{}]{}".format(*excerpt(one.span, CONTEXT_CHARS)),
            }
            for one in audit.disputed[:most_disputes]
        ],
    }


def audit_lines(audit: Audit, most_disputes: int) -> Iterator[str]:
    """As a compiler writes them, so that editors can jump to each place."""
    for finding in audit.findings:
        yield f"{finding.place}: {finding.severity}: {finding.message} [{finding.kind}]"
    for one in audit_object(audit, most_disputes)["disputed"]:
        labels = " or ".join(map(repr, one["labels"]))
        yield (
            f"{one['place']}: disputed: labelled {labels}, but the model says {one['model']!r} "
            f"({one['confidence']:.0%})"
        )
        yield f"    {one['context']}"
    counts = Counter(finding.severity for finding in audit.findings)
    disputed = len(audit.disputed)
    yield (
        f"{audit.n_labels} label(s): {counts[ERROR]} error(s), {counts[WARNING]} warning(s), "
        f"{disputed} disputed" + (f" ({most_disputes} shown)." if disputed > most_disputes else ".")
    )
