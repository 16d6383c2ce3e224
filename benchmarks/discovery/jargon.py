"""Whether the first rows that `discover` writes for a manual are terms that a reader looks up.

The glossary page is left out. `jargon.json` has model-labelled verdicts on PostgreSQL's terms, and
a term with none counts as wrong. The manual's own index and glossary are a stricter judge.
"""

import json
import re
from collections import Counter
from pathlib import Path

from lxml import html
from spacy.lang.en.stop_words import STOP_WORDS

from spacy_ds_wsd import discover
from spacy_ds_wsd.report.scores import percent, print_table

from ..common import run, save_metrics
from ..unlisted.manuals import GLOSSARIES, read_manual

ROWS = 100
VERDICTS = Path(__file__).with_name("jargon.json")


def _key(term: str) -> str:
    return re.sub(r"[\W_]+", " ", term.lower()).strip().removesuffix("s")


def main(manuals: Path) -> None:
    manual = read_manual("postgresql", manuals)
    texts = ["\n".join(page) for page in manual.pages]
    words = Counter(word for text in texts for word in re.findall(r"[a-z]{3,}", text.lower()))
    drafts = {
        "discover": [term for term, one in discover(texts).items() for _ in one["senses"]],
        "commonest words": [word for word, _ in words.most_common() if word not in STOP_WORDS],
    }
    index = html.parse((manuals / GLOSSARIES["postgresql"]).with_name("bookindex.html"))
    entries = (re.split(r"[,(]", one.text or "")[0] for one in index.iter("dt"))
    listed = set(map(_key, [*entries, *manual.glossary]))
    verdicts = json.loads(VERDICTS.read_bytes())
    figures = {}
    for name, terms in drafts.items():
        top = terms[:ROWS]
        if unjudged := [term for term in top if term not in verdicts]:
            print(f"No verdict on: {'; '.join(unjudged)}")
        figures[name] = {
            "model-labelled": sum(verdicts.get(term, False) for term in top) / ROWS,
            "in the index or glossary": sum(_key(term) in listed for term in top) / ROWS,
        }
    rows = ([name, *map(percent, one.values())] for name, one in figures.items())
    print_table(f"The first {ROWS} rows", ["", *figures["discover"]], rows)
    save_metrics("discover-jargon", figures)


if __name__ == "__main__":
    run(main)
