"""Take the pictures of the labelling page and the tagged page that the docs show."""

import io
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.files import atomic_file

from ..common import run
from .browser import Browser
from .label_page import DS_WSD, answer, label_page, line_shown, wait_for_refit

SAMPLE, INVENTORY, NOTES = "assets/sample.jsonl", "assets/inventory.yml", "assets/notes.txt"


def save(page: Browser, path: Path) -> None:
    picture = Image.open(io.BytesIO(page.driver.get_screenshot_as_png())).convert("RGB")
    with atomic_file(path) as draft:
        picture.save(draft, optimize=True)


def main(folder: Path = Path("docs/images"), answers: int = 9) -> None:
    """The sample's own labels stand in for the user."""
    gold = [record.marks[0].labels[0] for record in read_labelled(SAMPLE)]
    with tempfile.TemporaryDirectory() as name:
        labels, model, tagged = (Path(name, one) for one in ("labels.jsonl", "model", "notes.html"))
        options = "--inventory", INVENTORY, "--output"
        with label_page(SAMPLE, *options, labels, size=(1200, 620)) as page:
            for _ in range(answers):
                answer(page, gold[line_shown(page) - 1])
                wait_for_refit(page)
            save(page, folder / "label.png")

            subprocess.run([*DS_WSD, "train", SAMPLE, *options, model], check=True)
            subprocess.run([*DS_WSD, "tag", NOTES, "--model", model, "-o", tagged], check=True)
            page.open(tagged, (1200, 720))
            page.click(".target", "bank")
            save(page, folder / "tagged.png")


if __name__ == "__main__":
    run(main)
