"""Draw content words at random from the real text, and print them as JSON lines."""

import json
import random
from pathlib import Path

import spacy
from spacy.tokens import Token

from benchmarks.common import run

from .draw_targets import entry_of
from .real_text import SOURCES, read_passages
from .senses import sense_index

# Targets from each source. A passage gives at most one for every so many of its words.
TARGETS = {"test": 50, "dev": 160}
WORDS_A_TARGET = 40


def is_candidate(token: Token) -> bool:
    """Also a word that WordNet lacks, unless it is a name."""
    lemma, pos = entry_of(token)
    listed = (lemma, pos) in sense_index() or token.pos_ != "PROPN"
    return bool(pos) and token.is_alpha and len(token) > 1 and lemma != "be" and listed


def main(folder: Path, split: str) -> None:
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    for name in SOURCES:
        rng, left = random.Random(0), TARGETS[split]
        passages = list(read_passages(folder, name, split))
        rng.shuffle(passages)
        for reference, text in passages:
            doc = nlp(text)
            tokens = list(filter(is_candidate, doc))
            count = min(left, len(tokens), len(doc) // WORDS_A_TARGET + 1)
            for token in sorted(rng.sample(tokens, count)):
                place = {"start": token.idx, "end": token.idx + len(token)}
                entry = dict(zip(("lemma", "pos"), entry_of(token)))
                print(
                    json.dumps({"file": name, "url": reference, **place, **entry, "split": split})
                )
            if not (left := left - count):
                break


if __name__ == "__main__":
    run(main)
