"""Fetch the four Senseval words, and write nine tenths for training and the rest for testing."""

import random
from pathlib import Path

from spacy_ds_wsd.corpora.writing import write_jsonl
from spacy_ds_wsd.report.formats import text_output

from ..common import four_words, run


def main(folder: Path) -> None:
    records = four_words()
    texts = sorted({record.text for record in records})
    held_out = set(random.Random(0).sample(texts, len(texts) // 10))
    for name, is_test in {"train": False, "test": True}.items():
        chosen = [record for record in records if (record.text in held_out) == is_test]
        with text_output(folder / f"{name}.jsonl") as stream:
            write_jsonl(chosen, stream)
        print(f"{len(chosen)} examples in {folder / name}.jsonl")


if __name__ == "__main__":
    run(main)
