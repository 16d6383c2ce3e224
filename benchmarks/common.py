"""What the benchmarks share."""

import json
import resource
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer

from spacy_ds_wsd.corpora.nltk_data import fetch_corpus, open_corpus
from spacy_ds_wsd.corpora.reading import read_labelled
from spacy_ds_wsd.corpora.records import Record
from spacy_ds_wsd.corpora.streams import open_input
from spacy_ds_wsd.corpora.xml_corpora import read_xml
from spacy_ds_wsd.errors import WsdError
from spacy_ds_wsd.files import atomic_file

FOUR_WORDS = ("interest", "line", "hard", "serve")
METRICS = Path("metrics")


def read_senseval_word(word: str) -> list[Record]:
    """The examples of one of `FOUR_WORDS`, from NLTK's corpus, which is fetched if need be."""
    with open_input(open_corpus(fetch_corpus("senseval")) / f"{word}.pos") as source:
        return [record for record in read_xml(source, None) if isinstance(record, Record)]


def four_words() -> list[Record]:
    return [record for word in FOUR_WORDS for record in read_senseval_word(word)]


def senseval3(folder: Path, part: str) -> list[Record]:
    """The "train" or "test" part of the Senseval-3 English lexical sample."""
    packed = folder / f"EnglishLS.{part}.gz"
    return list(read_labelled(packed if packed.exists() else folder / f"EnglishLS.{part}"))


def wsd_eval(folder: Path, name: str = "ALL") -> list[Record]:
    return list(read_labelled(folder / name / f"{name}.data.xml"))


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def save_metrics(name: str, figures: Any) -> None:
    with atomic_file(METRICS / f"{name}.json") as draft:
        draft.write_text(json.dumps(figures, indent=1), encoding="utf-8")


def run(main: Callable[..., None]) -> None:
    """Run a function as a command, with the package's errors as one line."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    try:
        app()
    except WsdError as error:
        sys.exit(f"Error: {error}")
