"""What a user can tell the readers."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ReadOptions:
    """Columns that are not named here are found by their usual names."""

    encoding: str = "utf-8"
    key: Path | None = None  # the answers to an XML file
    text_column: str | None = None
    label_column: str | None = None
    word_column: str | None = None
    start_column: str | None = None
    end_column: str | None = None
    lemma_column: str | None = None
    group_column: str | None = None
    sheet: str | None = None
    term_column: str | None = None  # this and the next two are an inventory's
    sense_column: str | None = None
    definition_column: str | None = None
