"""The `ds_wsd` factory, which spaCy finds by entry point."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

from ..config.presets import block
from . import registered  # noqa: F401
from .component import SenseDisambiguator
from .extensions import register_extensions
from .lazy_values import STORED
from .unsaved import keep_ask_out

register_extensions()


@Language.factory(
    "ds_wsd",
    assigns=["doc.spans", *(f"token._.{name}" for name in STORED)],
    default_config={
        # A name, since spaCy would merge a user's sources into a default dict of them.
        "sources": "default",
        "combiner": block("Learned"),
        "encoder": None,
        "coverage": 0.95,
        "min_confidence": 0.0,
        "cascade": None,
        "closed": False,
        "ask": None,
        "ask_below": 0.7,
        "model": "fast",
        "wordnet": False,
        "spans_key": "senses",
        "folds": 5,
        "seed": 0,
    },
    default_score_weights={"sense_acc": 1.0},
)
def make_ds_wsd(
    nlp: Language,
    name: str,
    sources: str | dict[str, Any],
    combiner: Callable,
    encoder: Callable | None,
    coverage: float,
    min_confidence: float,
    cascade: float | None,
    closed: bool,
    ask: Callable | None,
    ask_below: float,
    model: str,
    wordnet: bool,
    spans_key: str,
    folds: int,
    seed: int,
) -> SenseDisambiguator:
    if ask is not None:
        keep_ask_out(nlp)
    return SenseDisambiguator(
        nlp.vocab,
        name,
        sources=sources,
        combiner=combiner,  # type: ignore[arg-type]
        encoder=encoder,  # type: ignore[arg-type]
        coverage=coverage,
        min_confidence=min_confidence,
        cascade=cascade,
        closed=closed,
        ask=ask,
        ask_below=ask_below,
        model=model,
        wordnet=wordnet,
        spans_key=spans_key,
        folds=folds,
        seed=seed,
    )
