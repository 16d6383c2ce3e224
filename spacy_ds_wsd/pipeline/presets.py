"""The named configs."""

from copy import deepcopy
from typing import Any

from ..errors import ConfigError

Block = dict[str, Any]


def block(name: str, /, **settings: Any) -> Block:
    return {"@misc": f"ds_wsd.{name}.v1", **settings}


PAPER_VIEWS = {
    "topical_words": block("TopicalWords", window=50),
    "positional_words": block("PositionalWords", window=3),
    "positional_tags": block("PositionalTags", window=3),
    "word_collocations": block("WordCollocations", window=3),
    "tag_collocations": block("TagCollocations", window=3),
}
DEFAULT_VIEWS = {
    "topical_words": block("TopicalWords", window=50, attr="STEM", content_only=True),
    "near_words": block("TopicalWords", window=5),
    "positional_words": block("PositionalWords", window=3, target=True),
    "positional_tags": block("PositionalTags", window=3, target=True),
    "word_collocations": block("WordCollocations", window=3),
    "dependencies": block("Dependencies"),
}
_DEFAULT_SOURCES = {
    "prior": block("Prior"),
    "linear": block("Linear", views=DEFAULT_VIEWS),
    **{
        name: block("NaiveBayes", view=view, smoothing=None if name == "topical_words" else 10.0)
        for name, view in DEFAULT_VIEWS.items()
    },
}
SOURCES: dict[str, dict[str, Block]] = {
    "paper": {name: block("NaiveBayes", view=view) for name, view in PAPER_VIEWS.items()},
    "default": _DEFAULT_SOURCES,
    "encoder": {
        **_DEFAULT_SOURCES,
        "encoder": block("EncoderRidge"),
        "encoder_centroids": block("EncoderCentroids"),
    },
}


def source_blocks(name: str) -> dict[str, Block]:
    if name not in SOURCES:
        raise ConfigError(
            f"There is no config named {name!r}. The names are: {', '.join(SOURCES)}."
        )
    return deepcopy(SOURCES[name])


def named_config(name: str) -> Block:
    """Settings for `nlp.add_pipe("ds_wsd", config=...)`: `paper`, `default` or `encoder`."""
    source_blocks(name)
    if name == "paper":
        return {"sources": name, "combiner": block("Dempster"), "folds": 10}
    return {"sources": name}
