"""Training on a glossary of many terms, and on one term of many senses."""

import csv
import json
import random
from itertools import islice, product
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory

from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.lexicon.database import Synset, WordNet
from spacy_ds_wsd.report.scores import print_table

from ..common import four_words, run, save_metrics
from ..speed.scale import measure

# Terms, senses a term, and labels a sense.
SIZES = (5000, 3, 0), (5000, 3, 1), (1, 1000, 5)


def write_files(
    folder: Path, size: tuple[int, int, int], synsets: list[Synset], texts: list[str]
) -> list:
    """Made-up abbreviations, with WordNet's definitions, inside real sentences."""
    n_terms, n_senses, n_labels = size
    draw = random.Random(0)
    terms = map("".join, islice(product("QXZ", *[ascii_uppercase] * 3), n_terms))
    senses = iter(draw.sample(synsets, n_terms * n_senses))
    rows = [(term, one.name, one.definition) for term in terms for one in islice(senses, n_senses)]
    with (folder / "terms.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("term", "sense", "definition"), *rows])
    with (folder / "labels.jsonl").open("w", encoding="utf-8") as stream:
        for term, sense, definition in rows * n_labels:
            span = {"start": 0, "end": len(term), "label": sense}
            text = f"{term} {draw.choice(definition.split() or ['is'])} {draw.choice(texts)}"
            print(json.dumps({"text": text, "spans": [span]}), file=stream)
    return [folder / "labels.jsonl"] * bool(n_labels) + ["--inventory", folder / "terms.csv"]


def main() -> None:
    synsets = WordNet(open_corpus(fetch_corpus("wordnet"))).synsets
    texts, rows = [record.text for record in four_words()], []
    for size in SIZES:
        with TemporaryDirectory() as name:
            model = Path(name, "model")
            cost = measure(
                "train", *write_files(Path(name), size, synsets, texts), "--output", model
            )
            stored = sum(path.stat().st_size for path in model.rglob("*")) / 1e6
        rows.append([*size, round(cost.seconds), round(cost.megabytes), round(stored, 1)])
    header = ["terms", "senses", "labels a sense", "seconds", "peak MB", "model MB"]
    print_table("Training `default`", header, rows)
    save_metrics("glossary-scale", [dict(zip(header, row)) for row in rows])


if __name__ == "__main__":
    run(main)
