"""Keeping `ask` out of saved pipelines, so that loading one cannot send text anywhere."""

from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import load_config


def keep_ask_out(nlp: Language) -> None:
    """spaCy builds `nlp.config`, and so all that it saves, from `get_pipe_config`."""
    vars(nlp)["get_pipe_config"] = partial(_without_ask, nlp)


def was_saved_with_ask(folder: Path, name: str) -> bool:
    """Whether the config beside a component's folder has `ask`, which we never write there."""
    path = Path(str(folder).removesuffix(str(Path(name))), "config.cfg")
    parts = load_config(path, interpolate=True).get("components", {}) if path.is_file() else {}
    return any(isinstance(one, dict) and one.get("ask") for one in parts.values())


def _without_ask(nlp: Language, name: str) -> Any:
    config = type(nlp).get_pipe_config(nlp, name)
    return {**config, "ask": None} if config.get("factory") == "ds_wsd" else config
