"""Real glossaries of one field, with mentions of their terms in their manuals and in the news."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from lxml import html

from recipes.present_day.held_out import read_documents
from spacy_ds_wsd.corpora.records import Mark, Record

# Each glossary's page, under the `usr/share/doc` of its Debian package.
GLOSSARIES = {
    "postgresql": "postgresql-doc-15/html/glossary.html",
    "python": "python3.11/html/glossary.html",
    "git": "git-doc/gitglossary.html",
    "gnucash": "gnucash-docs/gnucash-guide-en/gnc-gloss.html",
}
MAX_PARAGRAPHS = 60  # a longer page counts as several documents
MIN_WORDS = 8  # of a paragraph in which a mention is drawn
SNIPPET = 5  # words

Document = Sequence[str]  # its paragraphs
Glossary = dict[str, dict[str, dict[str, str]]]  # as `train(inventory=...)` takes it


class Mention(NamedTuple):
    term: str
    document: Document
    paragraph: int
    start: int
    end: int

    def alone(self) -> tuple[str, int, int]:
        """Its paragraph, and its offsets there."""
        return self.document[self.paragraph], self.start, self.end

    def in_document(self) -> tuple[str, int, int]:
        before = sum(len(one) + 1 for one in self.document[: self.paragraph])
        return "\n".join(self.document), before + self.start, before + self.end

    def in_snippet(self) -> tuple[str, int, int]:
        """With a few words on each side, as in a title or a message."""
        text = self.document[self.paragraph]
        before = " ".join(text[: self.start].split(" ")[-SNIPPET - 1 :])
        after = " ".join(text[self.end :].split(" ")[: SNIPPET + 1])
        term = text[self.start : self.end]
        return before + term + after, len(before), len(before + term)

    def record(self, place: "Callable[[Mention], tuple[str, int, int]]", label: str) -> Record:
        text, start, end = place(self)
        return Record(text, [Mark(start, end, (label,), self.term)])


@dataclass(frozen=True)
class Manual:
    glossary: Glossary
    pages: list[Document]


def read_manual(name: str, docs: Path) -> Manual:
    page = docs / GLOSSARIES[name]
    others = sorted({path.resolve() for path in page.parent.rglob("*.html")} - {page.resolve()})
    pages = [part for path in others for part in _parts(map(_text, html.parse(path).iter("p")))]
    return Manual(_glossary(page), pages)


def read_news(text: Path, *, held_out: bool) -> list[Document]:
    articles = read_documents(text / "wikinews.jsonl.gz", held_out=held_out)
    return [part for _, article in articles for part in _parts(article.split("\n"))]


def mentions_of(glossary: Glossary, documents: Sequence[Document]) -> dict[str, list[Mention]]:
    """By term, in the singular or plural. The longest term wins."""
    terms = {term.lower(): term for term in sorted(glossary, key=len, reverse=True)}
    pattern = re.compile(rf"(?<![\w./-])({'|'.join(map(re.escape, terms))})(e?s)?(?![\w(/-])")
    found = defaultdict(list)
    for document in documents:
        for number, paragraph in enumerate(document):
            for match in pattern.finditer(paragraph) if paragraph.count(" ") >= MIN_WORDS else ():
                term = terms[match[1]]
                found[term].append(Mention(term, document, number, *match.span()))
    return found


def draw(manual: Manual, news: Sequence[Document], count: int) -> list[list[Mention]]:
    """So many mentions in the manual, and of the same terms in the news. Terms take turns."""
    sides = [mentions_of(manual.glossary, documents) for documents in (manual.pages, news)]
    random = np.random.default_rng(0)
    terms = random.permutation(sorted(sides[0].keys() & sides[1].keys()))
    drawn = []
    for side in sides:
        turns = [
            (turn, at, side[term][row])
            for at, term in enumerate(terms)
            for turn, row in enumerate(random.permutation(len(side[term]))[:count])
        ]
        drawn.append([mention for *_, mention in sorted(turns, key=lambda one: one[:2])[:count]])
    return drawn


def _glossary(page: Path) -> Glossary:
    """A heading's note in brackets, as in "Index (relation)", names one sense of the term."""
    glossary: Glossary = defaultdict(lambda: {"senses": {}})
    for heading in html.parse(page).iter("dt"):
        name, body = _text(heading).removesuffix("¶"), heading.getnext()
        term, definition = name.partition(" (")[0], "" if body is None else _text(body)
        if re.fullmatch(r"[A-Za-z][\w -]+", term) and definition[:4] not in ("", "See "):
            first = next(body.iter("p"), body)
            glossary[term if term.isupper() else term.lower()]["senses"][name] = _text(first)
    return dict(glossary)


def _text(element: html.HtmlElement) -> str:
    return " ".join(element.text_content().split())


def _parts(paragraphs: Iterator[str] | Sequence[str]) -> Iterator[Document]:
    kept = [one.strip() for one in paragraphs if one.strip()]
    return (kept[at : at + MAX_PARAGRAPHS] for at in range(0, len(kept), MAX_PARAGRAPHS))
