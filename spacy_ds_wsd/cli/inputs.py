"""The files that a command reads, which its output must not replace."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from spacy.util import get_package_path, is_package

from ..config.presets import SOURCES
from ..corpora.options import ReadOptions
from ..corpora.reading import files_read
from ..errors import ConfigError
from ..loading import component_settings

# With its subfolders, all that spaCy reads of a pipeline. A report may be saved beside them.
_PIPELINE_FILES = ("config.cfg", "meta.json", "tokenizer")


def input_files(
    *data: Path | None,
    options: ReadOptions,
    labelled: bool = True,
    model: Path | None = None,
    base: str | None = None,
    config: str = "default",
    encoder: str | None = None,
) -> Iterator[Path]:
    """data: files and folders of labels or text, and the inventory."""
    for path in filter(None, data):
        yield from files_read(path, options, labelled)
    for name in map(str, filter(None, (model, base))):
        folder = get_package_path(name) if is_package(name) else Path(name)
        yield from (folder / file for file in _PIPELINE_FILES)
        yield from folder.glob("*/**/*")
        yield from _config_files(folder / "config.cfg")
    if config not in SOURCES:
        yield from _config_files(Path(config))
    if encoder:
        yield from files_under(encoder)


def files_under(name: str) -> list[Path]:
    """name: a file or folder, or the name of something that is installed elsewhere."""
    return [Path(name), *Path(name).rglob("*")]


def _config_files(config: Path) -> Iterator[Path]:
    """A config file, and the encoder's folder that it names."""
    yield config
    with suppress(ConfigError):  # reported when the config is used
        encoder = component_settings(config).get("encoder")
        if isinstance(encoder, dict) and encoder.get("name"):
            yield from files_under(str(encoder["name"]))
