"""Take the picture of the labelling page that the docs show."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.files import atomic_file

from ..common import run
from .label_page import answer, label_page, line_shown, wait_for_refit

SAMPLE = Path("assets/sample.jsonl")


def main(output: Path = Path("docs/images/label.png"), answers: int = 45) -> None:
    """The sample's own labels stand in for the user."""
    gold = [record.marks[0].labels[0] for record in read_labelled(SAMPLE)]
    with tempfile.TemporaryDirectory() as folder:
        options = "--inventory", "assets/inventory.yml", "--output", Path(folder, "labels.jsonl")
        with label_page(SAMPLE, *options) as page:
            for number in range(1, answers + 1):
                answer(page, gold[line_shown(page) - 1])
                if number % 15 == 14:
                    wait_for_refit(page)
            wait_for_refit(page)
            picture = Image.open(io.BytesIO(page.screenshot(full_page=True)))
    with atomic_file(output) as draft:
        picture.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(draft, optimize=True)


if __name__ == "__main__":
    run(main)
