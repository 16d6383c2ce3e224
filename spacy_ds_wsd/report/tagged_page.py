"""`tag --format html`: the text with its senses, and the evidence for each."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.language import Language

from ..bulk.documents import tag_documents
from ..corpora.records import Record
from ..errors import WsdWarning
from ..evidence.masses import IGNORANCE
from ..loading import component_of
from ..model.explanation import Explanation
from ..model.model import Model
from ..pipeline.component import SenseDisambiguator
from ..training.upstream import Upstream
from .definitions import Sense, definitions_of
from .excerpts import short_places
from .pages import render
from .reasons import disagreement, opinions, why, why_no_answer
from .source_names import plain_source

# A page stops at either limit. Explaining a target takes far longer than tagging it.
MAX_TARGETS = 2000
MAX_CHARS = 1_000_000
# The least confidence of each level.
LEVELS = {"sure": 0.85, "unsure": 0.6, "doubtful": 0.0}
ABSTAINED = "abstained"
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
    senses = {(t["lemma"], sense) for one in shown for t in one.targets for sense in t["bpa"]}
    defined = definitions_of(senses, wsd.models)
    for one, doc in zip(shown, docs):
        spans = [doc.char_span(target["start"], target["end"]) for target in one.targets]
        explanations = wsd.explain_all(spans)  # type: ignore[arg-type]
        one.targets[:] = (
            _target(span, told, wsd, defined) for span, told in zip(one.targets, explanations)
        )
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
        places=short_places(one.place for one in documents),
        targets=targets,
        sources={name: plain_source(name) for target in targets for name in target["sources"]},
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


def _own_senses(explanation: Explanation, models: Sequence[Model]) -> dict[str, tuple[str, bool]]:
    """The definition of each sense that the model itself defines, and whether its name is exact.

    A sense that WordNet lacks goes by its parent's name, so the name alone would give the parent's
    definition. Each reading counts: "streaming" may be a noun, or a form of the verb "stream".
    """
    found: dict[str, tuple[str, bool]] = {}
    for finder in (model.finder for model in models):
        inventory = finder.inventory
        for lemma in (one for one in explanation.candidates if one in inventory.index):
            ids = inventory.frames.row(inventory.index[lemma])
            for sense in range(ids.start, ids.stop):
                told = finder.facts(sense).definition, finder.is_exact(sense)
                found.setdefault(inventory.senses[sense], told)
    return {name: told for name, told in found.items() if told != ("", True)}


def _target(
    span: dict[str, Any],
    explanation: Explanation,
    wsd: SenseDisambiguator,
    defined: Mapping[Sense, str],
) -> dict[str, Any]:
    heard, lemma = opinions(explanation, wsd.policy.combiner), span["lemma"]
    sentences = [why_no_answer(explanation, wsd.min_confidence)] if span["label"] is None else []
    own, asked = _own_senses(explanation, wsd.models), explanation.asked
    reached = (level for level, least in LEVELS.items() if span["confidence"] >= least)
    return {
        **{name: span[name] for name in ("start", "end", "label")},
        "word": explanation.text,
        "exact": explanation.exact,
        "level": ABSTAINED if span["label"] is None else next(reached),
        "synonyms": span.get("synonyms") or [],
        "senses": [
            (sense, round(chance, 3), *own.get(sense, (defined.get((lemma, sense), ""), True)))
            for sense, chance in explanation.probs.items()
        ],
        "asked": asked and (asked.name, asked.answer, round(asked.reliability, 3)),
        "why": " ".join([*sentences, why(explanation, heard, lemma)]),
        "disagreement": round(disagreement(heard), 3),
        "ignorance": round(span["bpa"][IGNORANCE], 3),
        "opinions": [(one.source, one.favourite, round(one.pull, 2), one.clues) for one in heard],
        "sources": [source.name for source in explanation.sources],
    }
