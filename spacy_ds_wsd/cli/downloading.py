"""`ds-wsd download` and `ds-wsd export-encoder`: fetching what tagging will never fetch."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import ConfigError
from ..lexicon.languages import LANGUAGES
from ..outputs import OutputFolder
from .options import Overwrite, say

CORPORA = ("wordnet", "semcor", "senseval")


def download(
    name: Annotated[
        str,
        Argument(
            help="A language's code, such as it; wordnet, semcor or senseval; encoder, "
            "multilingual, or an encoder's Hugging Face name."
        ),
    ],
    file: Annotated[str, Option(help="An encoder's ONNX file.")] = "onnx/model.onnx",
    revision: Annotated[str | None, Option(help="An encoder's Hugging Face revision.")] = None,
    lexicon: Annotated[
        str | None, Option(help="The language's WN-LMF file, or a lexicon that wn has installed.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Save the language as a pipeline in this folder."),
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Install WordNet senses for a language, WordNet's definitions, a corpus or an encoder."""
    if name.lower() in (*LANGUAGES, "en") or lexicon is not None:
        from .languages import set_up_language

        set_up_language(name.lower(), lexicon, output, overwrite)
    elif output is not None:
        raise ConfigError(f"--output is for a language, and {name!r} has no word list (--lexicon).")
    elif name.lower() in CORPORA:
        from ..corpora.nltk_data import fetch_corpus

        say(f"{name} is at {fetch_corpus(name.lower())}")
    elif name in ("encoder", "multilingual") or "/" in name:
        from ..views.encoder import OnnxEncoder

        encoder = OnnxEncoder(
            OnnxEncoder.name if name == "encoder" else name, file, revision=revision
        )
        encoder.download()
        say(f"{encoder.name} is ready.")
    else:
        raise ConfigError(
            f"Cannot download {name!r}. Name {', '.join(CORPORA)}, an encoder, or one of these "
            f"languages: {', '.join(LANGUAGES)}."
        )


def export_encoder(
    name: Annotated[str, Argument(help="A transformer's Hugging Face name or folder.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    layers: Annotated[int, Option(min=1, help="Average this many of the last hidden layers.")] = 1,
    overwrite: Overwrite = False,
) -> None:
    """Export a transformer to ONNX, for use as an encoder."""
    from ..views.export import export_encoder as export
    from .inputs import files_under

    with OutputFolder(output, files_under(name), overwrite).draft() as draft:
        export(name, draft, range(-layers, 0))
    say(f"Saved {output}")


COMMANDS = (download, export_encoder)
