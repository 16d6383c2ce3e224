"""`ds-wsd tag` and `ds-wsd explain`."""

from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..corpora.options import ReadOptions
from ..errors import ConfigError, DataError
from ..outputs import OutputFile
from .asking import Asking, asks
from .options import (
    AddWordNet,
    AskBelow,
    Cascade,
    Closed,
    MinConfidence,
    Model,
    OtherBase,
    Overwrite,
    Texts,
    chosen_base,
    given,
    reads_texts,
    say,
)


class OutputFormat(str, Enum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"
    docbin = "docbin"
    key = "key"
    xml = "xml"


_BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".spacy": "docbin",
    ".key": "key",
    ".xml": "xml",
    **dict.fromkeys((".csv", ".tsv", ".xlsx"), "csv"),
}


def _format_of(output: Path | None, asked: OutputFormat | None) -> str:
    suffix = output.suffix.lower() if output else ""
    if suffix == ".gz":
        raise ConfigError(f"{output}: `tag` does not compress. Pipe its output into gzip.")
    if asked is None and suffix in (".json", ".parquet", ".xls"):
        raise ConfigError(
            f"{output}: `tag` does not write {suffix}. Choose from {', '.join(_BY_SUFFIX)}, or "
            "give --format."
        )
    return asked.value if asked else _BY_SUFFIX.get(suffix, "table")


@asks
@reads_texts
def tag(
    file: Texts = Path("-"),
    *,
    model: Model = None,
    base: OtherBase = None,
    output_format: Annotated[
        OutputFormat | None, Option("--format", help="By default, the output's suffix decides.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="A file to write.")] = None,
    overwrite: Overwrite = False,
    processes: Annotated[int, Option(min=1, max=256, help="How many processes tag.")] = 1,
    wordnet: AddWordNet = False,
    min_confidence: MinConfidence = None,
    cascade: Cascade = None,
    closed: Closed = False,
    ask_below: AskBelow = None,
    consultant: Asking,
    options: ReadOptions,
) -> None:
    """Tag text: one document a line, JSONL, a table or a folder."""
    from ..bulk.streaming import PipelineSpec, stream
    from ..corpora.reading import read_texts
    from ..pipeline.meanings import HOW_TO_GET_DEFINITIONS, installed_wordnet
    from ..report.formats import FORMATS
    from .inputs import input_files

    name, base = _format_of(output, output_format), base and chosen_base(base)
    inputs = input_files(file, options=options, labelled=False, model=model, base=base)
    target = OutputFile(output, inputs, overwrite) if output else None
    chosen = FORMATS[name]
    settings = given(wordnet=wordnet, min_confidence=min_confidence, cascade=cascade, closed=closed)
    spec = PipelineSpec(model, base, settings | given(ask_below=ask_below), consultant)
    # The server is the bottleneck then, and one process keeps one count of the questions.
    processes = 1 if consultant else processes
    records = read_texts(file, options)
    chosen.write(stream(spec, chosen.job, records, processes, chosen.sections), target)
    is_wordnet = wordnet or model is None or not model.is_dir()
    if is_wordnet and name in ("table", "csv", "html") and installed_wordnet() is None:
        say(HOW_TO_GET_DEFINITIONS)


@asks
@reads_texts
def explain(
    text: Annotated[str, Argument(help="A text, a file of texts, or - for standard input.")] = "-",
    *,
    word: Annotated[str | None, Option(help="Only this word, even if it is skipped.")] = None,
    model: Model = None,
    base: OtherBase = None,
    wordnet: AddWordNet = False,
    closed: Closed = False,
    ask_below: AskBelow = None,
    consultant: Asking,
    options: ReadOptions,
) -> None:
    """Show what each source said about each target, and which words drove it."""
    import os

    from ..corpora.reading import read_texts
    from ..corpora.streams import without_surrogates
    from ..loading import component_of, open_pipeline
    from ..training.upstream import Upstream

    settings = given(wordnet=wordnet, closed=closed, ask_below=ask_below)
    nlp = open_pipeline(model, base and chosen_base(base), **settings)
    wsd = component_of(nlp)
    is_file = text == "-" or os.path.exists(text)
    texts = (r.text for r in read_texts(text, options)) if is_file else [without_surrogates(text)]
    shown = False
    for doc in Upstream(nlp, wsd.name, wsd.attrs).read(texts):
        wsd.consultant = None  # finding the targets needs no question
        if word is None:
            starts = sorted(
                hit[1] for prediction in wsd.predict([doc]) for hit in prediction.hits()
            )
            tokens = [doc[start] for start in starts]
        else:
            tokens = [token for token in doc if word.lower() in (token.lower_, token.lemma_)]
        wsd.consultant = consultant
        for explanation in wsd.explain_all(tokens):
            print(explanation, end="\n\n")
            shown = True
    if not shown and word is not None:
        raise DataError(f"The text has no token {word!r}.")
    if not shown:
        print("No targets. With --word, this command says why a word was skipped.")


COMMANDS = (tag, explain)
