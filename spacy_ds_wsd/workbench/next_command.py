"""The `train` command that follows a run of `label`."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from ..corpora.options import ReadOptions
from ..corpora.shared_options import options_for_each

_PLAIN = ReadOptions()


def train_command(
    answers: Path,
    texts: Path,
    labelled: Sequence[Path],
    inventory: Path | None,
    base: str,
    config: str,
    options: ReadOptions,
) -> str:
    """With absolute paths, so that it works in any folder."""
    words: list[object] = ["ds-wsd", "train", *(path.absolute() for path in (*labelled, answers))]
    words += ["--base", _located(base)]
    if config != "default":
        words += ["--config", _located(config)]
    if inventory:
        words += ["--inventory", inventory.absolute()]
    # The options of the --labelled files. The answers are in UTF-8, whatever the text was in.
    given = {
        field.name: value
        for own in options_for_each([texts, *labelled], options)[1:]
        for field in fields(own)
        if (value := vars(own)[field.name]) != vars(_PLAIN)[field.name] and field.name != "encoding"
    }
    for name in ("term_column", "sense_column", "definition_column"):
        given |= {name: value} if (value := vars(options)[name]) else {}
    for name, value in given.items():
        words += [f"--{name.replace('_', '-')}", value.absolute() if name == "key" else value]
    if given.keys() & {"text_column", "group_column"} and str(texts) != "-":
        # With raw text, `train` gives these only to the files that have such a column.
        words += ["--unlabelled", texts.absolute()]
    words += ["--output", answers.absolute().with_name(f"{answers.stem}-model")]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([str(word) for word in words])


def _located(name: str) -> str:
    return str(Path(name).absolute()) if os.path.exists(name) else name
