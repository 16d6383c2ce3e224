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
TOPICAL_VIEWS = {"topical_words": DEFAULT_VIEWS["topical_words"]}
LOCAL_VIEWS = {name: view for name, view in DEFAULT_VIEWS.items() if name not in TOPICAL_VIEWS}
_PROPAGATION = block(
    "Propagation", topical_views=TOPICAL_VIEWS, local_views=LOCAL_VIEWS, min_examples=30
)
PAPER_PROPAGATION = block(
    "Propagation",
    topical_views={"words": block("TopicalWords", window=100, attr="STEM", content_only=True)},
    local_views={
        "tags": block("PositionalTags", window=3, target=True),
        "collocations": block("LocalCollocations"),
    },
    distance="auto",
    min_count=3,
    idf=False,
    latent=0.0,
    balance=0.0,
)
_SHARED_SOURCES = {
    "prior": block("Prior", smoothing=None),
    "definitions": block("Definitions"),
    "overlap": block("Overlap"),
    "cues": {"@misc": "ds_wsd.Cues.v2"},
    "linear": block("Linear", views=DEFAULT_VIEWS),
    **{
        name: block("NaiveBayes", view=DEFAULT_VIEWS[name], smoothing=10.0)
        for name in ("near_words", "positional_words", "word_collocations")
    },
}
# These rest on the fused answers of the others.
_LATER_SOURCES = {
    "shares": block("Shares"),
    "raw_prior": block("RawPrior"),
    "mentions": block("Mentions"),
    "field": block("Field"),
    "abbreviations": block("Abbreviations"),
}
SOURCES: dict[str, dict[str, Block]] = {
    "paper": {
        **{name: block("NaiveBayes", view=view) for name, view in PAPER_VIEWS.items()},
        "propagation": PAPER_PROPAGATION,
    },
    "default": {
        **_SHARED_SOURCES,
        "topical_words": block("NaiveBayes", view=DEFAULT_VIEWS["topical_words"], smoothing=None),
        "dependencies": block("NaiveBayes", view=DEFAULT_VIEWS["dependencies"], smoothing=10.0),
        "propagation": _PROPAGATION,
        **_LATER_SOURCES,
    },
    "encoder": {
        **_SHARED_SOURCES,
        "encoder_definitions": block("Definitions", vectors="encoder", target=0.7),
        "encoder": block("EncoderRidge"),
        "encoder_centroids": block("EncoderCentroids"),
        "propagation": {**_PROPAGATION, "latent": 0.0, "vectors": 0.5},
        **_LATER_SOURCES,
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
