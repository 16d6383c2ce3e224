"""Options and helpers that several commands share."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

from ..corpora.options import ReadOptions
from ..errors import ConfigError
from ..files import is_uri

if TYPE_CHECKING:
    from ..lexicon.glossary import Term

T = TypeVar("T")

Data = Annotated[list[Path], Argument(help="Labelled files or folders.", metavar="DATA...")]
Texts = Annotated[Path, Argument(help="A file or folder of text, or - for standard input.")]
Config = Annotated[str, Option(help="paper, default, encoder, or a spaCy config file.")]
_BASE = "A spaCy pipeline's name or path, blank:xx, or auto (en_core_web_sm if installed)."
Base = Annotated[str, Option(help=_BASE)]
OtherBase = Annotated[str | None, Option(help=f"{_BASE} It replaces a saved model's own.")]
Model = Annotated[
    Path | None,
    Option(help="A trained pipeline's folder; or fast (the default) or accurate, for WordNet."),
]
Inventory = Annotated[
    Path | None, Option(help="A file of terms and senses, with definitions and cue words.")
]
Terms = Annotated[
    list[str] | None, Option("--term", help="Look for this term only. Repeat it for several.")
]
Seed = Annotated[int, Option(min=0, max=2**31, help="The random seed.")]
MinConfidence = Annotated[float | None, Option(min=0, max=1, help="Abstain below this.")]
Cascade = Annotated[
    float | None, Option(min=0, max=1, help="Skip the encoder where already this confident.")
]
Encoder = Annotated[
    str | None, Option(help="An ONNX encoder's folder or Hugging Face name, in place of MiniLM.")
]
Closed = Annotated[
    bool, Option("--closed", help="Every use has a listed sense, so never say none of these.")
]
AddWordNet = Annotated[
    bool, Option("--wordnet", help="Give WordNet senses to the words that the model leaves.")
]
Overwrite = Annotated[
    bool,
    Option("--overwrite", help="Replace an output that was changed, or not written by ds-wsd."),
]

AskBelow = Annotated[
    float | None, Option(min=0, max=1, help="Ask only below this confidence; 0.7 by default.")
]

_READ_FLAGS = {
    "encoding": (str, "The text encoding of all the input."),
    "text_column": (str | None, "The column or field with the text."),
    "sheet": (str | None, "The sheet of an xlsx file."),
    "key": (Path | None, "The answers to an XML file."),
    "label_column": (str | None, "The column with the sense."),
    "word_column": (str | None, "The column with the target word."),
    "start_column": (str | None, "The column with the target's first character."),
    "end_column": (str | None, "The column with the target's end."),
    "lemma_column": (str | None, "The column with the lemma."),
    "group_column": (str | None, "The column that names the document."),
    "term_column": (str | None, "The inventory's column with the terms."),
    "sense_column": (str | None, "The inventory's column with the senses' names."),
    "definition_column": (str | None, "The inventory's column with the definitions."),
}


def show_as_flags(
    command: Callable[..., Any], parameter: str, flags: Iterable[inspect.Parameter]
) -> None:
    """Put the flags in place of one parameter, in the signature that Typer reads."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != parameter]
    own += flags
    command.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
    command.__annotations__ = {p.name: p.annotation for p in own}


def _with_read_options(names: Iterable[str]) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Show a command's `options: ReadOptions` as one flag for each of these fields."""
    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=getattr(ReadOptions, name),
            annotation=Annotated[_READ_FLAGS[name][0], Option(help=_READ_FLAGS[name][1])],
        )
        for name in names
    ]

    def decorate(command: Callable[..., T]) -> Callable[..., T]:
        @functools.wraps(command)
        def with_flags(**given: Any) -> T:
            options = ReadOptions(**{flag.name: given.pop(flag.name) for flag in flags})
            return command(**given, options=options)

        show_as_flags(with_flags, "options", flags)
        return with_flags

    return decorate


reads_labels = _with_read_options(_READ_FLAGS)
reads_texts = _with_read_options(["encoding", "text_column", "sheet"])


def refusing_uris(command: Callable[..., T]) -> Callable[..., T]:
    """As a path, `s3://bucket/x` would be a local folder named `s3:`."""

    @functools.wraps(command)
    def checked(**given: Any) -> T:
        for value in given.values():
            for path in value if isinstance(value, list) else [value]:
                if isinstance(path, Path) and is_uri(path):
                    raise ConfigError(
                        f"{path.parts[0]}//… is a URI, and a local path is needed. Only the "
                        "inputs and output of `ds-wsd bulk` can be URIs."
                    )
        return command(**given)

    return checked


def given(**settings: Any) -> dict[str, Any]:
    """The component settings that the user changed."""
    return {name: one for name, one in settings.items() if one is not None and one is not False}


def with_encoder(config: str, encoder: str | None) -> dict[str, Any]:
    """The settings that `--encoder` stands for. It turns the default sources into `encoder`."""
    if encoder is None:
        return {}
    # The model is opened from other working folders too.
    name = str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder
    if config == "paper":
        raise ConfigError("The `paper` config uses no encoder. Leave out --config or --encoder.")
    sources = {"sources": "encoder"} if config == "default" else {}
    return {"encoder": {"@misc": "ds_wsd.OnnxEncoder.v1", "name": name}, **sources}


def say(message: str) -> None:
    print(message, file=sys.stderr)


def chosen_base(base: str) -> str:
    """Resolve `auto`, and say what it chose."""
    from ..loading import best_english_base

    if base == "auto":
        base = best_english_base()
        say(f"Base pipeline: {base}")
    return base


def glossary(path: Path | None, options: ReadOptions, language: str | None) -> list["Term"]:
    """Read an inventory, and say what it held."""
    from ..corpora.inventory import read_glossary

    if path is None:
        return []
    terms, origin = read_glossary(path, options, language or "en")
    senses = sum(len(term.senses) for term in terms)
    say(f"Read {len(terms):,} term(s) and {senses:,} sense(s) in {path.name}: {origin}.")
    return terms
