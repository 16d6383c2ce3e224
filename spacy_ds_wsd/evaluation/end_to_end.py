"""What a pipeline makes of the raw text, where it must find the marked targets for itself."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..corpora.records import Record
from ..evidence.masses import IGNORANCE
from ..loading import component_of
from ..training.upstream import Upstream, batches
from .thresholds import Outcome, Thresholds


def end_to_end(nlp: Language, records: Sequence[Record]) -> dict[str, Any]:
    """The shares of the labelled marks that are `found`, and that are also answered rightly.

    Its thresholds are those that hold in tagging, where no lemma or part of speech is given.
    """
    wsd = component_of(nlp)
    upstream = Upstream(nlp, wsd.name, wsd.attrs)
    marked = [record for record in records if any(mark.labels for mark in record.marks)]
    found = right = 0
    outcomes: list[Outcome | None] = []
    for batch in batches(marked, lambda record: len(record.text)):
        docs = list(upstream.read(record.text for record in batch))
        marks = [{at for one in r.marks for at in range(one.start, one.end)} for r in batch]
        chain = replace(wsd.chain, asked_about=marks)
        # By document and token: the answer, and how its model names a label.
        answers = {
            (index, token): (answer, one.model.finder)
            for one in chain.tag(docs, wsd.attrs, wsd.policy)
            for index, start, end, _, answer in one.hits()
            for token in range(start, end)
        }
        for index, record in enumerate(batch):
            for mark in (mark for mark in record.marks if mark.labels):
                span = docs[index].char_span(mark.start, mark.end, alignment_mode="expand") or ()
                given = [answers[index, one.i] for one in span if (index, one.i) in answers]
                found += bool(given)
                answer, finder = given[0] if given else (None, wsd.models[0].finder)
                labels = set(map(finder.sense_name, mark.labels))
                unlisted, outcome = IGNORANCE in labels, None
                if answer and answer.decided(0):
                    # WordNet's sense of a word says that none of the user's own is meant.
                    general = bool(wsd.own) and all(finder is not m.finder for m in wsd.own)
                    outcome = answer.confidence, answer.best in labels or (general and unlisted)
                outcomes.append(outcome)
                right += outcome[1] if outcome and outcome[0] >= wsd.min_confidence else unlisted
    shares = {"found": found / len(outcomes), "end_to_end": right / len(outcomes)}
    return shares | Thresholds(outcomes).summary()
