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

    definitions: also give the senses' meanings. WordNet's definitions need WordNet installed.
    """
    wsd = component_of(nlp)
    wordnet = installed_wordnet() if definitions else None
    docs = list(Upstream(nlp, wsd.name, wsd.attrs).read(record.text for record in records))
    spans: list[list[dict[str, Any]]] = [[] for _ in docs]
    for prediction in wsd.predict(docs):
        finder = prediction.model.finder
        lasts = prediction.places.lasts.tolist()
        for (index, _, _, first, answer), last in zip(prediction.hits(), lasts):
            decided = answer.decided(wsd.min_confidence)
            span = {
                "start": first,
                "end": last,
                "label": answer.best if decided else None,
                "lemma": finder.lemma_name(answer.sense_id),
                "confidence": answer.confidence,
                "bpa": answer.bpa,
                "set": answer.sense_set,
                "conflict": answer.conflict,
            }
            if not decided:
                span["reason"] = answer.reason(wsd.min_confidence)
            else:
                span.update(finder.extras(answer.sense_id))
            if definitions and decided:
                found = span.get("supersense") and look_up(wordnet, answer.best, span["lemma"])
                span.update(
                    found._asdict() if found else {"definition": finder.definition(answer.sense_id)}
                )
                if (synonyms := finder.synonyms(answer.sense_id)) is not None:
                    span["synonyms"] = synonyms
            spans[index].append(span)
    return [
        {**record.fields, "text": record.text, "spans": sorted(found, key=lambda s: s["start"])}
        for record, found in zip(records, spans)
    ]
