"""Fetch the four Senseval words, and write nine tenths for training and the rest for testing."""

import random
from pathlib import Path

from spacy_ds_wsd.corpora.writing import write_jsonl
from spacy_ds_wsd.files import atomic_file

from ..common import four_words, run


def main(folder: Path) -> None:
    records = four_words()
    texts = sorted({record.text for record in records})
    held_out = set(random.Random(0).sample(texts, len(texts) // 10))
    for name, is_test in {"train": False, "test": True}.items():
        chosen = [record for record in records if (record.text in held_out) == is_test]
        path = folder / f"{name}.jsonl"
        with atomic_file(path) as draft, draft.open("w", encoding="utf-8", newline="") as stream:
            write_jsonl(chosen, stream)
        print(f"{len(chosen)} examples in {path}")


if __name__ == "__main__":
    run(main)
