"""What each view is worth: `default` without it, or with it, in Senseval-3's training folds."""

from pathlib import Path

import numpy as np
from spacy import registry

from spacy_ds_wsd.config.presets import DEFAULT_VIEWS, PAPER_VIEWS, Block, block, source_blocks
from spacy_ds_wsd.evaluation.metrics import summarise
from spacy_ds_wsd.evaluation.protocols import CrossValidation
from spacy_ds_wsd.loading import new_pipeline
from spacy_ds_wsd.report.scores import percent, print_table
from spacy_ds_wsd.training.upstream import Upstream
from spacy_ds_wsd.views.contexts import Contexts

from ..common import run, save_metrics, senseval3

CANDIDATES = {
    "positional lemmas": block("PositionalWords", attr="STEM"),
    "word shapes": block("PositionalWords", attr="SHAPE", target=True),
    "tag collocations": PAPER_VIEWS["tag_collocations"],
}


def pipeline_vectors(contexts: Contexts) -> np.ndarray:
    """The tagger's own activations, as an encoder."""
    tokens = map(contexts.tokens.token, contexts.starts.tolist())
    return np.array([[one.doc.tensor[one.i], one.doc.tensor.mean(axis=0)] for one in tokens])


registry.misc("benchmarks.PipelineVectors.v1", func=lambda: pipeline_vectors)


def sources_with(views: dict[str, Block]) -> dict[str, Block]:
    usual = source_blocks("default")
    bayes = {
        name: usual.get(name) or block("NaiveBayes", view=view, smoothing=10.0)
        for name, view in views.items()
    }
    return {"prior": usual["prior"], "linear": block("Linear", views=views), **bayes}


def main(folder: Path) -> None:
    variants = {"default": {"sources": sources_with(DEFAULT_VIEWS)}}
    for name in ("dependencies", "near_words"):
        others = {other: view for other, view in DEFAULT_VIEWS.items() if other != name}
        variants[f"without {name}"] = {"sources": sources_with(others)}
    for name, view in CANDIDATES.items():
        variants[f"with {name}"] = {"sources": sources_with({**DEFAULT_VIEWS, "extra": view})}
    variants["with the pipeline's vectors"] = {
        "sources": {**sources_with(DEFAULT_VIEWS), "tensor": block("EncoderRidge")},
        "encoder": {"@misc": "benchmarks.PipelineVectors.v1"},
    }
    tagger = new_pipeline("en_core_web_sm")
    records = list(Upstream(tagger, "ds_wsd", ()).prepare(senseval3(folder, "train"), retag=True))
    figures = {}
    for name, config in variants.items():
        grades = CrossValidation(new_pipeline("blank:en", config), records).run(5)
        figures[name] = summarise(grades)["accuracy"]
    print_table("Five folds", ["", "accuracy"], [[k, percent(v)] for k, v in figures.items()])
    save_metrics("views", figures)


if __name__ == "__main__":
    run(main)
