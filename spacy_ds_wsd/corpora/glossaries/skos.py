"""SKOS vocabularies, through rdflib. Each concept is a sense of its preferred label."""

from collections.abc import Iterator
from typing import Any

from ...errors import ConfigError, DataError
from ...lexicon.glossary import SenseEntry
from .entries import Entry

# JSON-LD is left out, since reading it may fetch its context.
FORMATS = {".ttl": "turtle", ".nt": "nt", **dict.fromkeys((".rdf", ".owl", ".xml", ".skos"), "xml")}


def skos_entries(text: str, suffix: str, name: str, language: str) -> Iterator[Entry]:
    try:
        from rdflib import Graph
        from rdflib.namespace import SKOS
    except ImportError:
        raise ConfigError(f'{name}: SKOS needs the skos extra: pip install ".[skos]"') from None
    try:
        graph = Graph().parse(data=text, format=FORMATS[suffix])
    except Exception as error:  # each of rdflib's parsers fails in its own way
        raise DataError(f"{name}: not valid RDF: {' '.join(str(error).split())[:200]}") from None

    def texts(concept: Any, predicate: Any) -> tuple[str, ...]:
        """In the language, or else in none."""
        by_language: dict[str, list[str]] = {}
        for value in graph.objects(concept, predicate):
            code = (getattr(value, "language", "") or "").partition("-")[0]
            by_language.setdefault(code, []).append(" ".join(str(value).split()))
        return tuple(sorted(filter(None, by_language.get(language) or by_language.get("", []))))

    def above(concept: Any) -> list[Any]:
        found = [concept]
        for one in found:  # nearest first
            parents = {*graph.objects(one, SKOS.broader), *graph.subjects(SKOS.narrower, one)}
            found += sorted(parents - set(found))
        return found[1:]

    schemes = set(graph.subjects(None, SKOS.ConceptScheme)) - set(
        graph.subjects(None, SKOS.Concept)
    )
    schemes |= set(graph.subjects(SKOS.member, None))
    labels = {
        one: texts(one, SKOS.prefLabel) for one in set(graph.subjects(SKOS.prefLabel)) - schemes
    }
    if not (
        concepts := sorted(
            (one for one in labels if labels[one]), key=lambda one: (labels[one], one)
        )
    ):
        raise DataError(
            f"{name}: no concept has a skos:prefLabel in the base's language, {language}"
        )
    seen: dict[str, int] = {}
    for concept in concepts:
        term = labels[concept][0]
        seen[term] = seen.get(term, 0) + 1
        parents = tuple(labels[one][0] for one in above(concept) if labels.get(one))
        sense = SenseEntry(
            term + f" ({seen[term]})" * (seen[term] > 1),
            " ".join(texts(concept, SKOS.definition) or texts(concept, SKOS.scopeNote)),
            parents[:2],
            texts(concept, SKOS.example),
            broader=parents,
        )
        aliases = (
            *labels[concept][1:],
            *texts(concept, SKOS.altLabel),
            *texts(concept, SKOS.hiddenLabel),
        )
        yield Entry(f"{name}, {concept}", term, sense, (), aliases, whole=True)
