"""Print what `fast` makes of the commonest words of some text, for a reader to look for errors.

Each of a word's frequent answers comes with its count, its definition and a few random uses.
"""

import random
from collections import defaultdict
from itertools import islice
from math import log2
from pathlib import Path

import spacy

from benchmarks.common import run
from spacy_ds_wsd import meaning
from spacy_ds_wsd.pipeline.extensions import targets_of

from .evidence import LEAST_USES, in_context, passages_of
from .held_out import read_documents

# An answer is shown if it has this share of its word's uses.
LEAST_SHARE = 0.08
NEWS_ARTICLES = 2500


def main(folder: Path, text: Path, kind: str, words: int = 2000) -> None:
    """kind: technical, business, informal, or news for the Wikinews in `text`."""
    nlp = spacy.blank("en")
    nlp.add_pipe("ds_wsd")
    news = islice(read_documents(text / "wikinews.jsonl.gz", held_out=False), NEWS_ARTICLES)
    passages = (one for _, one in news) if kind == "news" else passages_of(folder, kind)
    uses: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for span in (span for doc in nlp.pipe(passages) for span in targets_of(doc)):
        answer = "no answer"
        if found := meaning(span):
            answer = f"{'' if found.exact else '+'}{span._.sense} {found.definition[:70]}"
        uses[span._.sense_target["lemma"]][answer].append(in_context(span))
    totals = {word: sum(map(len, answers.values())) for word, answers in uses.items()}
    for word in sorted(totals, key=totals.__getitem__, reverse=True)[:words]:
        print("#", word)
        for answer, some in sorted(uses[word].items(), key=lambda pair: -len(pair[1])):
            if len(some) >= max(LEAST_SHARE * totals[word], LEAST_USES):
                shown = random.Random(0).sample(some, int(log2(len(some)) / 2.5) + 1)
                print(f"{len(some)} {answer}", *shown, sep="\n  ")


if __name__ == "__main__":
    run(main)
