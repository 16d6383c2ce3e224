"""Draw ambiguous words at random from the held-out documents, and print them as JSON lines."""

import argparse
import json
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Token

from .held_out import read_documents
from .senses import POS_OF_TAG, Entry, sense_index

FILES = ("wikinews.jsonl.gz", "wikipedia.jsonl.gz")
DOCUMENTS = 250  # from each file
TARGETS = 3  # from each document
MIN_CANDIDATES = 20  # Fewer means a stub or a list of names.
SEED = 0


def entry_of(token: Token) -> Entry:
    """Proper nouns count as nouns, so that names come up in their natural share."""
    pos = "n" if token.pos_ == "PROPN" else POS_OF_TAG.get(token.pos_, "")
    return token.lemma_.lower(), pos


def is_candidate(token: Token) -> bool:
    entry = entry_of(token)
    return entry[0] != "be" and len(sense_index().get(entry, ())) > 1


def draw(path: Path, nlp: Language) -> Iterator[dict[str, Any]]:
    """The targets of one file. Documents go to `dev` and `test` in turn."""
    rng = random.Random(SEED)
    documents = list(read_documents(path, held_out=True))
    rng.shuffle(documents)
    tagged = ((url, list(filter(is_candidate, nlp(text)))) for url, text in documents)
    usable = ((url, tokens) for url, tokens in tagged if len(tokens) >= MIN_CANDIDATES)
    for number, (url, tokens) in enumerate(islice(usable, DOCUMENTS)):
        for token in sorted(rng.sample(tokens, TARGETS)):
            lemma, pos = entry_of(token)
            yield {
                "file": path.name,
                "url": url,
                "start": token.idx,
                "end": token.idx + len(token),
                "lemma": lemma,
                "pos": pos,
                "split": "test" if number % 2 else "dev",
            }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help=f"folder that holds {' and '.join(FILES)}")
    folder = parser.parse_args().text
    # The parser stays: the pipeline needs it to tell auxiliaries from main verbs.
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    for name in FILES:
        for target in draw(folder / name, nlp):
            print(json.dumps(target))


if __name__ == "__main__":
    main()
