"""`ds-wsd suggest`, `ds-wsd label` and `ds-wsd check`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from ..corpora.options import ReadOptions
from ..errors import ConfigError, DataError
from ..outputs import OutputFile
from .asking import Asking, asks
from .options import (
    Base,
    Config,
    Data,
    Inventory,
    OtherBase,
    Overwrite,
    Terms,
    Texts,
    chosen_base,
    glossary,
    reads_labels,
    say,
)
from .scoring import AsJson

if TYPE_CHECKING:
    from ..corpora.records import Record

Labelled = Annotated[
    list[Path] | None,
    Option("--labelled", help="A file or folder of the labels so far. Repeat it for several."),
]


class BatchFormat(str, Enum):
    jsonl = "jsonl"
    csv = "csv"


@asks
@reads_labels
def suggest(
    file: Texts = Path("-"),
    *,
    term: Terms = None,
    inventory: Inventory = None,
    labelled: Labelled = None,
    model: Annotated[
        Path | None, Option(help="Ask this trained pipeline, in place of fitting on --labelled.")
    ] = None,
    number: Annotated[int, Option("--number", "-n", min=1, help="How many examples.")] = 20,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .jsonl, .csv, .tsv or .xlsx file to write.")
    ] = None,
    overwrite: Overwrite = False,
    output_format: Annotated[
        BatchFormat | None, Option("--format", help="By default, the output's suffix decides.")
    ] = None,
    config: Config = "default",
    base: OtherBase = None,
    consultant: Asking,
    options: ReadOptions,
) -> None:
    """Pick the examples most worth labelling next, as a file to fill in, or for --ask to."""
    from itertools import islice

    from ..loading import BLANK_ENGLISH, component_of, new_pipeline, open_pipeline
    from ..workbench.preparing import prepare
    from ..workbench.suggestions import asked_labels, check_no_label_is_lost, write_suggestions
    from .inputs import input_files

    if model and inventory:
        raise ConfigError("A model brings its own terms. Give --model or --inventory, not both.")
    table = output is not None and output.suffix.lower() in (".csv", ".tsv", ".xlsx")
    if output and output_format is None and not table and output.suffix.lower() != ".jsonl":
        raise ConfigError(f"{output}: name a .jsonl, .csv, .tsv or .xlsx file, or give --format.")
    base, read = base and chosen_base(base), (file, *(labelled or ()), inventory)
    inputs = input_files(*read, options=options, model=model, base=base, config=config)
    target = OutputFile(output, inputs, overwrite) if output else None
    nlp = open_pipeline(model, base) if model else new_pipeline(base or BLANK_ENGLISH, config)
    terms = glossary(inventory, options, nlp.lang)
    texts, earlier = _read_inputs(file, labelled or (), options)
    advisor, labels = prepare(nlp, texts, earlier, terms, term or ())
    trained = component_of(nlp).trained
    assessment = advisor.assess(trained) if trained else advisor.taught(labels)
    rows = list(islice(advisor.rank(assessment, labels), number))
    table = table if output_format is None else output_format is BatchFormat.csv
    said = asked_labels(consultant, assessment.model, advisor.pool, rows) if consultant else {}
    name = consultant.name if consultant else ""
    if target:
        check_no_label_is_lost(target, advisor.pool, said, name)
    write_suggestions(
        advisor.pool, assessment, rows, target, table=table, labels=said, labeller=name
    )
    left = int(advisor.pool.still_open(labels).sum())
    say(f"Suggested {len(rows)} of {left:,} distinct unlabelled occurrence(s).")
    if consultant:
        say(f"{name} labelled {len(said):,} of them.")


@reads_labels
def label(
    file: Texts,
    *,
    output: Annotated[
        Path, Option("--output", "-o", help="The JSONL file of answers. It is resumed.")
    ] = Path("labels.jsonl"),
    term: Terms = None,
    inventory: Inventory = None,
    labelled: Labelled = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8765,
    config: Config = "default",
    base: Base = "blank:en",
    options: ReadOptions,
) -> None:
    """Label the most useful examples in a local web page."""
    from contextlib import ExitStack, closing

    from ..loading import new_pipeline
    from ..workbench.journal import Journal
    from ..workbench.labelling import Labelling
    from ..workbench.next_command import train_command
    from ..workbench.preparing import prepare
    from ..workbench.server import listen, make_app, make_server, serve

    if output.resolve() == file.resolve():
        raise ConfigError(f"{output} is the text to label. Name another file with --output.")
    with ExitStack() as stack:
        # These two can fail, which should not wait until a large corpus has been read.
        listener = stack.enter_context(listen(port))
        journal = stack.enter_context(closing(Journal(output)))
        nlp = new_pipeline(base := chosen_base(base), config)
        terms = glossary(inventory, options, nlp.lang)
        others = [path for path in labelled or () if path.resolve() != output.resolve()]
        texts, earlier = _read_inputs(file, others, options)
        earlier += [*journal.proposals, *journal.records]
        advisor, labels = prepare(nlp, texts, earlier, terms, term or ())
        labelling = stack.enter_context(closing(Labelling(advisor, labels, journal)))
        command = train_command(output, file, others, inventory, base, config, options)
        caveat = _encoding_caveat([*others, inventory], options)
        server = make_server(make_app(labelling, command, caveat), listener)
        say(f"Open http://{server.host}:{server.port}/ to label. Ctrl-C stops; nothing is lost.")
        serve(server)
    if journal.missing:
        say(
            f"Warning: an edit removed or changed {len(journal.missing)} answer(s). Run this again "
            f"to put them back. They are also in {journal.rescue}."
        )
    if any(entry.mark.labels for entry in journal.entries.values()):
        say(f"The answers are in {output}. To train on them:\n{command}\n{caveat}".strip())
    else:
        say("Nothing was labelled.")


@reads_labels
def check(
    data: Data,
    *,
    inventory: Inventory = None,
    disputes: Annotated[
        int, Option(min=0, help="How many disputed labels to list. 0 skips cross-validation.")
    ] = 10,
    strict: Annotated[bool, Option("--strict", help="Fail on warnings too.")] = False,
    config: Config = "default",
    base: Base = "blank:en",
    as_json: AsJson = False,
    options: ReadOptions,
) -> None:
    """Find what would spoil training, and labels that look wrong. Exits with 1 on errors."""
    from ..loading import new_pipeline
    from ..workbench.audit import ERROR, audit
    from ..workbench.findings import audit_lines, audit_object

    nlp = new_pipeline(chosen_base(base), config)
    terms = glossary(inventory, options, nlp.lang)
    result = audit(nlp, data, options, terms, dispute=disputes > 0)
    if as_json:
        print(json.dumps(audit_object(result, disputes), ensure_ascii=False))
    else:
        for line in audit_lines(result, disputes):
            # Control characters in the text must not reach the terminal.
            print("".join(char if char.isprintable() else " " for char in line))
    if any(strict or finding.severity == ERROR for finding in result.findings):
        raise Exit(1)


def _read_inputs(
    file: Path, labelled: Sequence[Path], options: ReadOptions
) -> tuple[Iterator["Record"], list["Record"]]:
    """The raw text, and the labels so far."""
    from ..corpora.reading import read_labelled, read_texts
    from ..corpora.records import reviewed
    from ..corpora.shared_options import options_for_each
    from ..corpora.streams import Undecodable

    for_text, *each = options_for_each([file, *labelled], options)
    earlier: list[Record] = []
    for path, own in zip(labelled, each):
        try:
            # Our own batches are in UTF-8, whatever the text that they came from was in.
            earlier += read_labelled(path, replace(own, encoding="utf-8"))
        except Undecodable as error:
            raise DataError(
                f"{str(error).rpartition('. ')[0]}. Save a --labelled file as xlsx or in UTF-8: "
                "--encoding is for the raw text and the inventory."
            ) from None
    return read_texts(file, for_text), reviewed(earlier)


def _encoding_caveat(paths: Sequence[Path | None], options: ReadOptions) -> str:
    """`train` reads all its files in one encoding, and the answers are in UTF-8."""
    names = ", ".join(path.name for path in paths if path)
    if options.encoding == ReadOptions.encoding or not names:
        return ""
    return f"First make sure that these are in UTF-8, as the answers are: {names}."


COMMANDS = (suggest, label, check)
