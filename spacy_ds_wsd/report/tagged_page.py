"""`tag --format html`: the text with its senses, and the evidence for each."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.language import Language

from ..bulk.documents import tag_documents
from ..corpora.records import Record
from ..errors import WsdWarning
from ..evidence.masses import IGNORANCE
from ..loading import component_of
from ..model.explanation import Explanation
from ..training.upstream import Upstream
from .pages import render

# A page stops at either limit. Explaining a target takes far longer than tagging it.
MAX_TARGETS = 2000
MAX_CHARS = 1_000_000
# Further senses of a target are shown as one.
MAX_SENSES = 5
# The least confidence of each level.
LEVELS = {"sure": 0.85, "unsure": 0.6, "doubtful": 0.0}
# With fewer characters than this to a target, labels would bury the text, so they start hidden.
DENSE_CHARS = 20


@dataclass(frozen=True)
class Shown:
    """A document. Each target has `start`, `end`, and what the page's script reads."""

    place: str
    text: str
    targets: list[dict[str, Any]]
    is_cut: bool = False

    def within(self, n_targets: int, n_chars: int) -> "Shown":
        if len(self.targets) > n_targets:
            n_chars = min(n_chars, self.targets[n_targets]["start"])
        if len(self.text) <= n_chars:
            return self
        targets = [target for target in self.targets if target["end"] <= n_chars]
        return Shown(self.place, self.text[:n_chars], targets, is_cut=True)

    def pieces(self) -> Iterator[tuple[str, dict[str, Any] | None]]:
        """Runs of plain text, each with the target that follows it."""
        at = 0
        for target in self.targets:
            yield self.text[at : target["start"]], target
            at = target["end"]
        yield self.text[at:], None


def explained_documents(nlp: Language, records: Sequence[Record]) -> list[Shown]:
    """As much of a batch as could fit on a page."""
    wsd, tagged = component_of(nlp), tag_documents(nlp, records, definitions=True)
    shown = list(_limited(Shown(r.place, r.text, d["spans"]) for r, d in zip(records, tagged)))
    docs = Upstream(nlp, wsd.name, wsd.attrs).read(record.text for record in records)
    for one, doc in zip(shown, docs):
        spans = [doc.char_span(target["start"], target["end"]) for target in one.targets]
        explanations = wsd.explain_all(spans)  # type: ignore[arg-type]
        one.targets[:] = map(_target, one.targets, explanations)
    return shown


def tagged_page(batches: Iterable[list[Shown]]) -> str:
    documents = list(_limited(one for batch in batches for one in batch))
    targets = [target for one in documents for target in one.targets]
    notice = None
    if documents and documents[-1].is_cut:
        notice = (
            f"The page stops at {documents[-1].place}, as it holds at most {MAX_TARGETS:,} "
            f"targets and {MAX_CHARS:,} characters. The other formats have no limit."
        )
        warnings.warn(notice, WsdWarning, stacklevel=2)
    return render(
        "tagged.html",
        documents=[one for one in documents if one.text.strip()],
        targets=targets,
        levels=LEVELS,
        dense=sum(len(one.text) for one in documents) < DENSE_CHARS * len(targets),
        notice=notice,
    )


def _limited(documents: Iterable[Shown]) -> Iterator[Shown]:
    n_targets, n_chars = MAX_TARGETS, MAX_CHARS
    for document in documents:
        yield (shown := document.within(n_targets, n_chars))
        if shown.is_cut:
            return
        n_targets, n_chars = n_targets - len(shown.targets), n_chars - len(shown.text)


def _target(span: dict[str, Any], explanation: Explanation) -> dict[str, Any]:
    senses = list(explanation.probs)[:MAX_SENSES]

    def masses(bpa: dict[str, float]) -> list[float]:
        """Of each sense shown, of the rest, and of ignorance."""
        named = [bpa.get(sense, 0.0) for sense in senses]
        rest = max(1 - sum(named) - bpa[IGNORANCE], 0)
        return [round(mass, 3) for mass in (*named, rest, bpa[IGNORANCE])]

    confidence = span["confidence"] if span["label"] is not None else 0
    return {
        **{name: span[name] for name in ("start", "end", "label", "lemma")},
        "word": explanation.text,
        "level": next(level for level, least in LEVELS.items() if confidence >= least),
        "definition": span.get("definition") or explanation.definition,
        "synonyms": span.get("synonyms") or [],
        "senses": senses,
        "probs": [round(explanation.probs[sense], 3) for sense in senses],
        "conflict": round(span["conflict"], 3),
        "masses": masses(span["bpa"]),
        "sources": [
            {
                "name": source.name,
                "best": next(iter(source.masses)),
                "masses": masses(source.masses),
                "reliability": round(source.reliability, 3),
                "trust": round(source.trust, 3),
                "features": [(text, round(odds, 1)) for text, odds in source.features],
            }
            for source in explanation.sources
        ],
    }
