"""Tagged documents as plain JSON values."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..corpora.records import Record
from ..loading import component_of
from ..pipeline.meanings import installed_wordnet, look_up
from ..training.upstream import Upstream


def tag_documents(
    nlp: Language, records: Sequence[Record], *, definitions: bool = False
) -> list[dict[str, Any]]:
    """Each record's fields and text, with one span per target. An abstention's label is None.

    definitions: also give WordNet senses their meanings, if WordNet is installed.
    """
    wsd = component_of(nlp)
    wordnet = installed_wordnet() if definitions else None
    docs = list(Upstream(nlp, wsd.name, wsd.attrs).read(record.text for record in records))
    spans: list[list[dict[str, Any]]] = [[] for _ in docs]
    for prediction in wsd.predict(docs):
        finder = prediction.model.finder
        for index, _, end, idx, answer in prediction.hits():
            last, decided = docs[index][end - 1], answer.decided(wsd.min_confidence)
            span = {
                "start": idx,
                "end": last.idx + len(last),
                "label": answer.best if decided else None,
                "lemma": finder.lemma_name(answer.sense_id),
                "confidence": answer.confidence,
                "bpa": answer.bpa,
                "set": answer.sense_set,
                "conflict": answer.conflict,
            }
            if decided:
                span.update(finder.extras(answer.sense_id))
            if wordnet and (meaning := look_up(wordnet, str(span.get("sense_key", "")))):
                span.update(meaning._asdict())
            spans[index].append(span)
    return [
        {**record.fields, "text": record.text, "spans": sorted(found, key=lambda s: s["start"])}
        for record, found in zip(records, spans)
    ]
