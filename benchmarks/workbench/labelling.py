"""How long a person waits: for the next example on the labelling page, and for `--help`.

The four Senseval words are replaced by one made-up word, so that every occurrence belongs to
one term, or by many such words, as in a large glossary. Gold labels come quickly enough to
keep the model refitting.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import Annotated

import numpy as np
from typer import Option

from spacy_ds_wsd.report.scores import print_table

from ..common import four_words, run, save_metrics
from .label_page import DS_WSD, answer, label_page, line_shown

TERM = "zorp"
HELP_RUNS = 5


def write_pool(path: Path, inventory: Path, occurrences: int, terms: int) -> list[str]:
    """Write one occurrence a line, and a glossary of several terms. Returns each line's label."""
    records = random.Random(0).sample(four_words(), occurrences)
    names = [TERM + "".join(chr(ord("a") + int(one)) for one in str(n)) for n in range(terms)]
    rows = (
        f"{names[at % terms]},{record.marks[0].labels[0]}\n" for at, record in enumerate(records)
    )
    inventory.write_text("term,sense\n" + "".join(rows), "utf-8")
    with path.open("w", encoding="utf-8") as stream:
        for at, record in enumerate(records):
            (mark,), name = record.marks, names[at % terms] if terms > 1 else TERM
            print(record.text[: mark.start] + name + record.text[mark.end :], file=stream)
    return [record.marks[0].labels[0] for record in records]


def help_milliseconds(command: Sequence[str]) -> float:
    times = []
    for _ in range(HELP_RUNS):
        started = time.perf_counter()
        subprocess.run([*command, "--help"], check=True, capture_output=True)
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def main(
    occurrences: Annotated[int, Option(min=100, max=15_000)] = 10_000,
    terms: Annotated[int, Option(min=1, help="Share the occurrences among this many.")] = 1,
    answers: Annotated[int, Option(min=1)] = 200,
    pause: Annotated[float, Option(min=0, help="Seconds between answers.")] = 0.1,
) -> None:
    with tempfile.TemporaryDirectory() as name:
        texts, output = Path(name, "texts.txt"), Path(name, "labels.jsonl")
        inventory = Path(name, "glossary.csv")
        gold = write_pool(texts, inventory, occurrences, terms)
        wanted = ("--term", TERM) if terms == 1 else ("--inventory", inventory)
        started = time.perf_counter()
        with label_page(texts, *wanted, "--output", output) as page:
            first = 1000 * (time.perf_counter() - started)
            waits = []
            for _ in range(answers):
                waits.append(answer(page, gold[line_shown(page) - 1]))
                time.sleep(pause)
    figures = {
        "first example, from the command's start": first,
        "next example, median": median(waits),
        "next example, 95th percentile": float(np.percentile(waits, 95)),
        "next example, slowest": max(waits),
        "ds-wsd --help": help_milliseconds(DS_WSD),
        "spacy --help": help_milliseconds([sys.executable, "-m", "spacy"]),
    }
    print_table(
        f"Waits with {occurrences:,} occurrences of {terms:,} term(s), and {answers} answers",
        ["", "ms"],
        ([name, f"{value:.0f}"] for name, value in figures.items()),
    )
    save_metrics(f"labelling-{terms}", figures)


if __name__ == "__main__":
    run(main)
