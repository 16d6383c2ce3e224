"""List the words of real text that most likely have a sense which the model lacks.

A word ranks high if it is frequent, and its listed senses suit it badly, or it is far more common
here than in Wikipedia. Words and pairs of words that have no sense at all are listed too.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import spacy
from spacy.tokens import Span

from benchmarks.common import run
from spacy_ds_wsd.pipeline.extensions import targets_of

from .held_out import read_documents
from .real_text import SOURCES, read_passages

CHARS_A_SOURCE, GENERAL_DOCUMENTS, LEAST_USES = 2_000_000, 3000, 4


def in_context(span: Span) -> str:
    doc = span.doc
    before, after = doc[max(span.start - 6, 0) : span.start], doc[span.end : span.end + 5]
    return " ".join(f"{before} [{span}] {after}".split())


def passages_of(folder: Path, kind: str) -> Iterator[str]:
    """A random sample of each source of that kind, from outside `dev` and `test`."""
    for name in (name for name, source in SOURCES.items() if source.kind == kind):
        passages = [one for _, one in read_passages(folder, name, "evidence")]
        random.Random(0).shuffle(passages)
        share = CHARS_A_SOURCE / max(sum(map(len, passages)), CHARS_A_SOURCE)
        yield from passages[: int(share * len(passages))]


def main(folder: Path, text: Path, kind: str, rows: int = 1500) -> None:
    """kind: technical, business or informal. text: the folder of Wikipedia's text."""
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd", config={"closed": True})
    documents = islice(
        read_documents(text / "wikipedia.jsonl.gz", held_out=False), GENERAL_DOCUMENTS
    )
    general = Counter(word for _, one in documents for word in one.lower().split())
    uses: dict[str, list[tuple[float, str, str]]] = defaultdict(list)
    words = Counter[str]()
    for doc in nlp.pipe(passages_of(folder, kind)):
        words.update(token.lower_ for token in doc)
        for span in targets_of(doc):
            use = span._.sense_bpa["*"], span._.sense, in_context(span)
            uses[span._.sense_target["lemma"]].append(use)
        plain = [one.is_alpha and not one.is_stop and len(one) > 1 for one in doc] + [False]
        for at in (at for at in range(len(doc)) if plain[at]):
            if doc[at]._.sense_bpa is None and not doc[at].is_title:
                uses[doc[at].lower_].append((1, "no sense", in_context(doc[at : at + 1])))
            if plain[at + 1] and (pair := doc[at : at + 2])._.sense is None:
                uses[pair.text.lower()].append((0.2, "no expression", ""))

    def need(word: str) -> float:
        surplus = words[word] / words.total() / ((general[word] + 2) / general.total())
        doubt = sum(use[0] for use in uses[word]) / len(uses[word])
        return math.sqrt(len(uses[word])) * (doubt + 0.1 * math.log(max(surplus, 1)))

    frequent = (word for word in uses if len(uses[word]) >= LEAST_USES)
    for word in sorted(frequent, key=need, reverse=True)[:rows]:
        commonest = Counter(use[1] for use in uses[word]).most_common(1)[0][0]
        print(word, len(uses[word]), commonest, random.Random(0).choice(uses[word])[2], sep="\t")


if __name__ == "__main__":
    run(main)
