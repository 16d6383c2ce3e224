"""`ds-wsd discover`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora.options import ReadOptions
from ..errors import ConfigError, DataError
from ..outputs import OutputFile
from .asking import Asking, asks
from .options import Base, Overwrite, Terms, chosen_base, reads_texts, say

COLUMNS = ("term", "sense", "count", "definition", "cues", "examples", "is_a")
WIDTHS = (20, 34, 8, 40, 40, 100)


@asks
@reads_texts
def discover(
    texts: Annotated[
        list[Path], Argument(help="Files or folders of text, or -.", metavar="TEXT...")
    ],
    *,
    output: Annotated[Path, Option("--output", "-o", help="A .csv, .tsv or .xlsx file to write.")],
    overwrite: Overwrite = False,
    term: Terms = None,
    base: Base = "blank:en",
    consultant: Asking,
    options: ReadOptions,
) -> None:
    """Draft a glossary from raw text: its abbreviations, its jargon and their senses."""
    from ..asking.chat import ChatModel
    from ..corpora.reading import read_texts
    from ..corpora.writing import write_table
    from ..discovery.draft import draft_glossary
    from ..discovery.naming import named
    from ..lexicon.spelling import by_spelling, look_up
    from ..loading import new_pipeline
    from .inputs import input_files

    if output.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise ConfigError(f"{output}: name a .csv, .tsv or .xlsx file.")
    base = chosen_base(base)
    target = OutputFile(
        output, input_files(*texts, options=options, labelled=False, base=base), overwrite
    )
    corpus = (record.text for path in texts for record in read_texts(path, options))
    draft = draft_glossary(new_pipeline(base), corpus, term or ())
    found = by_spelling(draft)
    if absent := ", ".join(repr(one) for one in term or () if look_up(found, one.strip()) is None):
        say(f"Warning: the text has no occurrence of {absent}.")
    if not draft:
        raise DataError(
            "No terms were found. A term needs a definition, or uses in three passages."
        )
    columns: tuple[str, ...] = COLUMNS
    if consultant and isinstance(consultant.ask, ChatModel):
        draft, columns = named(draft, consultant.ask), (*COLUMNS, "named_by")
    rows = [
        {
            **vars(one),
            "term": name,
            "sense": one.label,
            "cues": ", ".join(one.cues),
            "examples": " | ".join(one.examples),
        }
        for name, senses in draft.items()
        for one in senses
    ]
    write_table(rows, columns, target, WIDTHS)
    say(
        f"Saved {output}: {len(draft):,} term(s) and {len(rows):,} sense(s), the most useful first."
    )


COMMANDS = (discover,)
