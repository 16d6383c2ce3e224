"""What a pipeline makes of the raw text, where it must find the marked targets for itself."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.language import Language

from ..corpora.records import Record
from ..evidence.masses import IGNORANCE
from ..loading import component_of
from ..training.upstream import Upstream, batches


def end_to_end(nlp: Language, records: Sequence[Record]) -> dict[str, float]:
    """The shares of the labelled marks that are `found`, and that are also answered rightly."""
    wsd = component_of(nlp)
    upstream = Upstream(nlp, wsd.name, wsd.attrs)
    marked = [record for record in records if any(mark.labels for mark in record.marks)]
    total = found = right = 0
    for batch in batches(marked, lambda record: len(record.text)):
        docs = list(upstream.read(record.text for record in batch))
        marks = [{at for one in r.marks for at in range(one.start, one.end)} for r in batch]
        chain = replace(wsd.chain, asked_about=marks)
        # By document and token: the answer, if it is decided, and how its model names a label.
        answers = {
            (index, token): (
                answer.best if answer.decided(wsd.min_confidence) else "",
                one.model.finder,
            )
            for one in chain.tag(docs, wsd.attrs, wsd.policy)
            for index, start, end, _, answer in one.hits()
            for token in range(start, end)
        }
        for index, record in enumerate(batch):
            for mark in (mark for mark in record.marks if mark.labels):
                span = docs[index].char_span(mark.start, mark.end, alignment_mode="expand") or ()
                given = [answers[index, one.i] for one in span if (index, one.i) in answers]
                total, found = total + 1, found + bool(given)
                sense, finder = given[0] if given else ("", wsd.models[0].finder)
                # WordNet's sense of a word says that none of the user's own is meant.
                none = not sense or (bool(wsd.own) and all(finder is not m.finder for m in wsd.own))
                labels = set(map(finder.sense_name, mark.labels))
                right += sense in labels or (none and IGNORANCE in labels)
    return {"found": found / total, "end_to_end": right / total}
