"""The time and memory of `ds-wsd discover`, beside those of `ds-wsd tag` on the same text."""

from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from spacy_ds_wsd.corpora.reading import read_texts
from spacy_ds_wsd.report.scores import print_table

from ..common import run, save_metrics
from ..speed.scale import lines, measure, write


def main(text: Path, words: int = 10_000_000) -> None:
    texts = [record.text for record in read_texts(text / "wikipedia.jsonl.gz")]
    with TemporaryDirectory() as name:
        path = write(Path(name, "texts.jsonl"), lines(texts, words))
        costs = {
            "discover": measure("discover", path, "--output", Path(name, "draft.csv")),
            "tag": measure("tag", path, "--format", "jsonl"),
        }
    rows = ([name, f"{one.seconds:.0f}", f"{one.megabytes:.0f}"] for name, one in costs.items())
    print_table(f"{words:,} words", ["", "seconds", "MB"], rows)
    save_metrics("discover-scale", {name: asdict(one) for name, one in costs.items()})


if __name__ == "__main__":
    run(main)
