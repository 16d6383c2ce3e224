"""Glossaries in HTML and Markdown: as tables, definition lists, plain lists or headings."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...errors import DataError
from ...lexicon.glossary import SenseEntry
from ..tables import Grid
from .entries import Entry

# "PR: pull request", or the same with a dash or an equals sign.
_LINE = re.compile(r"([^:\n]{1,80}?)(?::\s+|\s+[-–—=]\s+|—)(\S.*)", re.DOTALL)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BODIES = ("p", "blockquote", "ul", "ol")
_ANCHOR = re.compile(r"\s*\{[#:][^{}]*}$")
_BREAK = "\u2028"  # white space, unlike the source's own line ends, that stands for a new line
LEAST_ENTRIES = 2  # in a layout that any page might have by chance


def markdown_page(text: str, name: str) -> Any:
    """Each element is marked with its line in the Markdown."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.deflist import deflist_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin

    markdown = MarkdownIt().enable("table").use(deflist_plugin).use(front_matter_plugin)
    tokens = markdown.parse(text)
    for token in tokens:
        if token.map and token.nesting == 1:
            token.attrSet("data-line", token.map[0] + 1)
    return html_page(markdown.renderer.render(tokens, markdown.options, {}), name)


def html_page(text: str, name: str) -> Any:
    from lxml import etree, html

    try:
        page = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8"))
    except etree.ParserError:
        raise DataError(f"{name}:1: the inventory lists no terms") from None
    for extra in page.xpath("//script|//style|//nav|//a[contains(@class, 'headerlink')]"):
        extra.drop_tree()
    for gap in page.iter("br", "p", "li"):
        gap.tail = _BREAK + (gap.tail or "")
    return page


def grids(page: Any) -> Iterator[Grid]:
    for table in page.iter("table"):
        rows = table.xpath("tr|*/tr")
        yield [
            (_line(row), [_numbered(cell, _lines(cell)) for cell in row.xpath("th|td")])
            for row in rows
        ]


def defined_entries(page: Any, name: str) -> Iterator[Entry]:
    """Several terms before one definition are aliases, and several definitions are senses."""
    for definitions in page.xpath("//dl[not(ancestor::dd)]"):
        terms: list[Any] = []
        defined = False
        for item in definitions.xpath("dt|dd|div/dt|div/dd"):
            if item.tag == "dt":
                terms, defined = [item] if defined else [*terms, item], False
            elif terms and not item.xpath("dl[not(preceding-sibling::*)]"):
                heading, *aliases = map(_text, terms)
                first = next(filter(None, map(_text, item.iter("p"))), _lines(item))
                if (listed := _numbered(item, _text(item))) != _text(item):
                    first = listed
                if first and not (defined and first.lower().startswith("see also")):
                    yield Entry(
                        f"{name}:{_line(terms[0])}",
                        heading,
                        SenseEntry("", first),
                        (),
                        tuple(aliases),
                    )
                defined = True


def listed_entries(page: Any, name: str) -> list[Entry]:
    """Items or paragraphs that each start with a term, or else headings with a paragraph each."""
    items = []
    for item in page.xpath("//li[not(ancestor::li)]|//p[not(ancestor::li)]"):
        text = _text(item)
        bold = item.xpath("(.|p[1])/*[1][self::strong or self::b]")
        if bold and text.startswith(term := _text(bold[0])):
            rest = _numbered(item, text[len(term) :].lstrip(" :-–—="))
            items.append((item, term.rstrip(":"), rest))
        elif item.tag == "li" and (found := _LINE.fullmatch(text)):
            items.append((item, found[1], _numbered(item, found[2])))
    headed = [
        (heading, _ANCHOR.sub("", _text(heading)), _numbered(body, _text(body)))
        for heading in page.iter(*_HEADINGS)
        if (body := heading.getnext()) is not None and body.tag in _BODIES and not _is_links(body)
    ]
    levels = Counter(heading.tag for heading, *_ in headed)
    headed = [one for one in headed if one[0].tag == levels.most_common(1)[0][0]]
    best = max([one for one in items if one[1] and one[2]], headed, key=len)
    entries = [
        Entry(f"{name}:{_line(one)}", term, SenseEntry("", text)) for one, term, text in best
    ]
    return entries if len(entries) >= LEAST_ENTRIES else []


def line_entries(text: str, name: str) -> list[Entry]:
    """Of plain text, if nearly every line is a term and its meaning."""
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line.lstrip("-*• ")) for number, line in lines if len(line) > 1]
    entries = [
        Entry(f"{name}:{number}", found[1], SenseEntry("", found[2]))
        for number, line in lines
        if (found := _LINE.fullmatch(line))
    ]
    return entries if 5 * len(entries) >= 4 * (len(lines) - 1) else []


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())


def _is_links(element: Any) -> bool:
    """As a table of contents or of further reading is."""
    return element.tag in ("ul", "ol") and not element.xpath("li[not(.//a)]")


def _lines(element: Any) -> str:
    lines = (" ".join(line.split()) for line in element.text_content().split(_BREAK))
    return "\n".join(filter(None, lines))


def _numbered(element: Any, text: str) -> str:
    """Where the text is just the items of a list in the element, they are numbered as senses."""
    items = list(map(_text, element.xpath("(descendant-or-self::ul|descendant-or-self::ol)[1]/li")))
    if len(items) < 2 or " ".join(items).split() != text.split():
        return text
    return " ".join(f"{number}. {item}" for number, item in enumerate(items, 1))


def _line(element: Any) -> int:
    marked = element.get("data-line", "")
    return int(marked) if marked.isdecimal() and len(marked) < 10 else element.sourceline
