"""Tagged documents as plain JSON values."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..corpora.records import Record
from ..finders.base import SenseFacts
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
            decided, facts = answer.decided(wsd.min_confidence), finder.facts(answer.sense_id)
            span = {
                "start": first,
                "end": last,
                "label": answer.best if decided else None,
                "lemma": facts.lemma,
                "confidence": answer.confidence,
                "bpa": answer.bpa,
                "set": answer.sense_set,
                "conflict": answer.conflict,
            }
            if not decided:
                span["reason"] = answer.reason(wsd.min_confidence)
            else:
                span |= facts.extensions
                exact = finder.is_exact(answer.sense_id)
                span |= {} if exact else {"exact": False}
                if definitions or not exact:
                    span |= _meaning(
                        facts, facts.key and look_up(wordnet, answer.best, facts.lemma)
                    )
            spans[index].append(span)
    return [
        {**record.fields, "text": record.text, "spans": sorted(found, key=lambda s: s["start"])}
        for record, found in zip(records, spans)
    ]


def _meaning(facts: SenseFacts, listed: Any) -> dict[str, Any]:
    """listed: WordNet's `Meaning`, if the sense is one of its own."""
    meaning = listed._asdict() if listed else {"definition": facts.definition}
    return meaning if facts.synonyms is None else meaning | {"synonyms": facts.synonyms}
