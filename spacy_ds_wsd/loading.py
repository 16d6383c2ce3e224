"""Building and opening pipelines from the names and paths that users give."""

import json
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import get_package_path, is_package, load_config

from .config.presets import SOURCES, named_config
from .errors import ConfigError, ModelError, WsdError, WsdWarning
from .outputs import OutputFolder
from .pipeline import bundled
from .pipeline.component import SenseDisambiguator
from .pipeline.factory import make_ds_wsd  # noqa: F401

BLANK_ENGLISH = "blank:en"
SMALL_ENGLISH = "en_core_web_sm"


def best_english_base() -> str:
    return SMALL_ENGLISH if is_package(SMALL_ENGLISH) else BLANK_ENGLISH


def load_pipeline(name: str | Path) -> Language:
    """Open a package, a folder, `blank:xx`, or `auto` for the best English base installed."""
    name = best_english_base() if name == "auto" else str(name)
    if not (name.startswith("blank:") or is_package(name) or Path(name).exists()):
        raise ModelError(
            f"{name!r} is neither a folder nor an installed pipeline. Use blank:xx for a bare "
            f"tokenizer, or install it: python -m spacy download {name}"
        )
    try:
        return spacy.load(name)
    except WsdError:
        raise
    except Exception as error:  # each of spaCy's files fails in its own way
        raise ModelError(f"Cannot load the pipeline {name!r}: {str(error).strip()}") from error


def language_of(name: str) -> str:
    """A pipeline's language, without loading it. One that cannot be read is reported later."""
    folder = get_package_path(name) if is_package(name) else Path(name)
    with suppress(OSError, ValueError, KeyError):
        return str(json.loads((folder / "meta.json").read_bytes())["lang"])
    return name.removeprefix("blank:")


def component_settings(config: str | Path | Mapping[str, Any]) -> dict[str, Any]:
    """The component's settings from a config's name, a spaCy config file, or a dict of them."""
    if isinstance(config, Mapping):
        return dict(config)
    if str(config) in SOURCES or not Path(config).is_file():
        return named_config(str(config))
    try:
        components = load_config(config, interpolate=True).get("components", {})
    except Exception as error:  # configparser's errors, confection's, and decoding errors
        raise ConfigError(f"{config}: {str(error).strip()}") from error
    for settings in components.values():
        if isinstance(settings, dict) and settings.get("factory") == "ds_wsd":
            return {key: value for key, value in settings.items() if key != "factory"}
    raise ConfigError(f'{config}: no section under [components] has factory = "ds_wsd".')


def new_pipeline(
    base: str | Path, config: str | Path | Mapping[str, Any] = "default", **overrides: Any
) -> Language:
    """The base pipeline with an untrained component last, in place of any that it had.

    Their models are `inherited`: once it is trained, they keep the terms that it lacks.
    """
    settings = component_settings(config) | overrides
    nlp = load_pipeline(base)
    earlier = [name for name, one in nlp.components if isinstance(one, SenseDisambiguator)]
    removed: list[Any] = [nlp.remove_pipe(name)[1] for name in reversed(earlier)]
    try:
        nlp.add_pipe("ds_wsd", config=settings)
    except (ValueError, TypeError) as error:
        origin = "" if isinstance(config, Mapping) or config in SOURCES else f"{config}: "
        raise ConfigError(f"{origin}{str(error).strip()}") from error
    component_of(nlp).inherited = [model for component in removed for model in component.own]
    return nlp


def open_pipeline(
    model: str | Path | None, base: str | Path | None = None, **overrides: Any
) -> Language:
    """A saved pipeline, on another `base` if one is given; without `model`, WordNet senses.

    model: also a bundled model's name, unless a folder has it.
    overrides: settings of the component that need no training.
    """
    if str(model) in bundled.NAMES and not Path(str(model)).is_dir():
        return new_pipeline(base or BLANK_ENGLISH, {"model": str(model)}, **overrides)
    if isinstance(model, Path) and not (model.exists() or is_package(str(model))):
        raise ModelError(f"{model}: no such model. Make one with `ds-wsd train`.")
    nlp = load_pipeline(model or base or BLANK_ENGLISH)
    if model is None and not any(isinstance(one, SenseDisambiguator) for _, one in nlp.pipeline):
        nlp.add_pipe("ds_wsd")
    wsd = component_of(nlp)
    if model is not None and base is not None:
        language = nlp.lang
        nlp = new_pipeline(base, component_settings_of(nlp))
        if nlp.lang != language:
            message = f"{model} was trained in the language {language}, and {base} is {nlp.lang}."
            warnings.warn(message, WsdWarning, stacklevel=2)
    if overrides:
        settings = component_settings_of(nlp) | overrides
        nlp.replace_pipe(component_of(nlp).name, "ds_wsd", config=settings)
    component_of(nlp).trained, component_of(nlp).inherited = wsd.trained, wsd.inherited
    return nlp


def component_of(nlp: Language) -> SenseDisambiguator:
    for _, component in nlp.pipeline:
        if isinstance(component, SenseDisambiguator):
            return component
    raise ModelError("That pipeline has no ds_wsd component. Make one with `ds-wsd train`.")


def component_settings_of(nlp: Language) -> dict[str, Any]:
    settings = nlp.config.interpolate()["components"][component_of(nlp).name]
    return {key: value for key, value in settings.items() if key not in ("factory", "ask")}


def save_pipeline(nlp: Language, folder: OutputFolder | str | Path) -> None:
    """Save so that an interruption or a full disk leaves any previous model whole."""
    output = folder if isinstance(folder, OutputFolder) else OutputFolder(Path(folder))
    with output.draft() as draft:
        nlp.to_disk(draft)
